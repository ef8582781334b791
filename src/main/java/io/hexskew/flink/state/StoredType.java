package io.hexskew.flink.state;

import io.hexskew.count.PartialCounts;
import io.hexskew.count.WindowSummary;
import io.hexskew.lag.LagState;
import java.io.Serializable;
import java.util.List;

/** Every kind of keyed state, under the name by which savepoints know it. */
public record StoredType<T>(String name, JsonSerializer<T> json) implements Serializable {
  public static final StoredType<PartialCounts> COUNTS = of("counts", PartialCounts.class);
  public static final StoredType<WindowSummary> SUMMARIES = of("summaries", WindowSummary.class);
  public static final StoredType<TopicState> TOPIC = of("topic", TopicState.class);
  public static final StoredType<WindowLag> WINDOW_LAG = of("window-lag", WindowLag.class);
  public static final StoredType<LagState> LAG = of("lag", LagState.class);

  static StoredType<?> named(String name) {
    return List.of(COUNTS, SUMMARIES, TOPIC, WINDOW_LAG, LAG).stream()
        .filter(type -> type.name.equals(name))
        .findFirst()
        .orElseThrow(
            () -> new IllegalStateException("This state was saved by a newer release of hexskew."));
  }

  private static <T> StoredType<T> of(String name, Class<T> type) {
    return new StoredType<>(name, new JsonSerializer<>(type));
  }
}
