package io.hexskew.flink;

import io.hexskew.flink.source.Reading;
import io.hexskew.kafka.lag.LagSpec;
import io.hexskew.model.Scope;
import java.time.Duration;
import org.apache.flink.api.connector.source.Source;
import org.jspecify.annotations.Nullable;

/**
 * One topic's input.
 *
 * @param lead how far in event time one reader may run ahead of the slowest, which bounds the
 *     number of windows that stage two holds open
 * @param lag null where no consumer group is watched
 */
public record Feed(
    Scope scope, Source<Reading, ?, ?> source, Duration lead, @Nullable LagSpec lag) {
  public Feed(Scope scope, Source<Reading, ?, ?> source, Duration lead) {
    this(scope, source, lead, null);
  }

  public Feed withLag(LagSpec spec) {
    return new Feed(scope, source, lead, spec);
  }
}
