package io.hexskew.launch.spec;

import io.hexskew.kafka.KafkaAccess;
import io.hexskew.routing.RoutingTable;
import java.io.Serializable;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a job reads from Kafka.
 *
 * @param routing for a shadow run: records count where this table would have put them
 */
public record KafkaInput(
    KafkaAccess access,
    TopicSubscription topics,
    OptionsByTopic options,
    @Nullable Instant from,
    @Nullable Instant to,
    @Nullable RoutingTable routing,
    int parallelism)
    implements Serializable {

  public boolean live() {
    return options.live();
  }
}
