package io.hexskew.flink.state;

import io.hexskew.count.PartialCounts;
import io.hexskew.count.WindowSummary;
import io.hexskew.lag.LagState;
import io.hexskew.model.Alert;
import java.io.Serializable;
import java.util.List;

/** Every kind of state outside the source, under the name by which savepoints know it. */
public record StoredType<T>(String name, Class<T> type) implements Serializable {
  public static final StoredType<PartialCounts> COUNTS =
      new StoredType<>("counts", PartialCounts.class);
  public static final StoredType<WindowSummary> SUMMARIES =
      new StoredType<>("summaries", WindowSummary.class);
  public static final StoredType<TopicState> TOPIC = new StoredType<>("topic", TopicState.class);
  public static final StoredType<WindowLag> WINDOW_LAG =
      new StoredType<>("window-lag", WindowLag.class);
  public static final StoredType<LagState> LAG = new StoredType<>("lag", LagState.class);

  public static final StoredType<Alert> OUTBOX = new StoredType<>("outbox", Alert.class);

  static final List<StoredType<?>> ALL = List.of(COUNTS, SUMMARIES, TOPIC, WINDOW_LAG, LAG, OUTBOX);

  static StoredType<?> named(String name) {
    return ALL.stream()
        .filter(stored -> stored.name.equals(name))
        .findFirst()
        .orElseThrow(
            () -> new IllegalStateException("This state was saved by a newer release of hexskew."));
  }

  public JsonSerializer<T> json() {
    return new JsonSerializer<>(type);
  }
}
