package io.hexskew.launch.spec;

import io.hexskew.kafka.KafkaAccess;
import io.hexskew.routing.internal.RoutingTable;
import java.io.Serializable;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a job reads from Kafka.
 *
 * @param routing for a shadow run: records count where this table would have put them
 * @param trimsRange a topic that no longer reaches back to {@code from} starts later, and is not
 *     refused
 * @param sampleBytesPerSecond what all readers together may fetch of topics that are not counted by
 *     records
 */
public record KafkaInput(
    KafkaAccess access,
    TopicSubscription topics,
    OptionsByTopic options,
    @Nullable Instant from,
    @Nullable Instant to,
    @Nullable RoutingTable routing,
    int parallelism,
    long sampleBytesPerSecond,
    boolean trimsRange)
    implements Serializable {

  public KafkaInput(
      KafkaAccess access,
      TopicSubscription topics,
      OptionsByTopic options,
      @Nullable Instant from,
      @Nullable Instant to,
      @Nullable RoutingTable routing,
      int parallelism,
      long sampleBytesPerSecond) {
    this(access, topics, options, from, to, routing, parallelism, sampleBytesPerSecond, false);
  }

  public KafkaInput trimmingRange() {
    return new KafkaInput(
        access, topics, options, from, to, routing, parallelism, sampleBytesPerSecond, true);
  }

  public boolean live() {
    return options.live();
  }
}
