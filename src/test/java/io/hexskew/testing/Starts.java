package io.hexskew.testing;

import io.hexskew.model.Placing;
import io.hexskew.model.Scope;
import io.hexskew.preflight.TopicStart;
import java.time.Instant;
import java.util.List;

/**
 * Topics that have passed their checks, for tests without a broker. They start at {@link
 * History#START}.
 */
public final class Starts {
  private Starts() {}

  public static TopicStart live(String topic, String topicId, int partitions) {
    return new TopicStart(
        scope(topic, partitions, null),
        topicId,
        new long[partitions],
        10 * 60_000,
        false,
        false,
        null);
  }

  public static TopicStart until(int minute, String topic, int partitions) {
    Scope scope = scope(topic, partitions, Instant.ofEpochMilli(History.minute(minute)));
    return new TopicStart(scope, "id", new long[partitions], 10 * 60_000, false, false, null);
  }

  private static Scope scope(String topic, int partitions, Instant to) {
    List<Scope.Width> widths = List.of(new Scope.Width(History.START, partitions));
    return new Scope(
        topic, History.START, to, false, false, widths, 1, null, Placing.UNKNOWN, 0, List.of());
  }
}
