package io.hexskew.source.kafka;

import io.hexskew.model.InputException;
import io.hexskew.model.Words;
import io.hexskew.source.JsonSerializer;
import io.hexskew.source.Reading;
import java.time.Duration;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.runtime.execution.SuppressRestartsException;

/**
 * Counts one Kafka topic. The connector's source would hand over single records, with watermarks
 * that either wait for ever on an empty partition or call a slow one idle; this one hands over
 * packed counts, and closes a window only on proof.
 */
public final class TopicSource implements Source<Reading, Lane, Dealer.State> {
  private static final long serialVersionUID = 1L;

  private final ReadSpec spec;

  public TopicSource(ReadSpec spec) {
    this.spec = spec;
  }

  @Override
  public Boundedness getBoundedness() {
    return spec.bounded() ? Boundedness.BOUNDED : Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<Reading, Lane> createReader(SourceReaderContext context) {
    return new LaneReader(spec);
  }

  @Override
  public SplitEnumerator<Lane, Dealer.State> createEnumerator(
      SplitEnumeratorContext<Lane> context) {
    return new Dealer(context, new Dealer.State(window(), spec.count(), Lane.opening(spec)));
  }

  @Override
  public SplitEnumerator<Lane, Dealer.State> restoreEnumerator(
      SplitEnumeratorContext<Lane> context, Dealer.State saved) {
    if (!saved.window().equals(window())) {
      throw refusal("--window " + Words.span(saved.window()).replace(" ", ""));
    }
    if (saved.count() != spec.count()) {
      throw refusal("--count " + Words.name(saved.count()));
    }
    return new Dealer(context, saved);
  }

  @Override
  public SimpleVersionedSerializer<Lane> getSplitSerializer() {
    return new JsonSerializer<>(Lane.class);
  }

  @Override
  public SimpleVersionedSerializer<Dealer.State> getEnumeratorCheckpointSerializer() {
    return new JsonSerializer<>(Dealer.State.class);
  }

  private Duration window() {
    return Duration.ofMillis(spec.windows().size());
  }

  private RuntimeException refusal(String setting) {
    return new SuppressRestartsException(
        new InputException(
            "The saved state of topic "
                + spec.topic()
                + " was made with "
                + setting
                + " and fits no other. Keep that, or start afresh: without the savepoint, or with another --state-dir."));
  }
}
