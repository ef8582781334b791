package io.hexskew.rollout;

import io.hexskew.diff.Guardrail;
import io.hexskew.model.Tumbling;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a rollout is to go.
 *
 * @param from where the baseline starts; null for a recent time
 * @param groups whose lag is a guardrail
 * @param rollCall how long it reads the topic for producers that do not answer
 * @param maxHold how long a group may hold a partition
 * @param settle how long a fence waits for producers that do not acknowledge; zero where all must
 * @param patience how long clients may make no progress
 */
public record RolloutConfig(
    int stages,
    Guardrail guardrail,
    Duration window,
    Duration grace,
    @Nullable Instant from,
    Set<String> groups,
    Duration lagThreshold,
    String routingTopic,
    Duration rollCall,
    Duration maxHold,
    Duration settle,
    Duration patience,
    boolean allowReorder) {

  /** How often consumers are looked at: often enough to catch their lag just after a commit. */
  Duration tick() {
    return Duration.ofMillis(Math.max(100, Math.min(1000, window.toMillis() / 4)));
  }

  /** The start of the window that holds this time. */
  Instant floor(Instant time) {
    return Instant.ofEpochMilli(Tumbling.of(window).start(time.toEpochMilli()));
  }

  Instant ceiling(Instant time) {
    return Instant.ofEpochMilli(Tumbling.of(window).ceiling(time.toEpochMilli()));
  }
}
