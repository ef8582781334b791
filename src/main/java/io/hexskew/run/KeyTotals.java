package io.hexskew.run;

import io.hexskew.key.OpaqueKey;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.CellCounts;
import io.hexskew.model.KeyLoads;
import io.hexskew.model.TopKey;
import io.hexskew.model.Window;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sums a run's opaque keys. Only windows name them, and only {@code cells/} has them all. */
final class KeyTotals {
  private final Map<String, Total> byId = new HashMap<>();
  private final ShareIntervals intervals = ShareIntervals.ofKeys();
  private long events;

  private static final class Total {
    private TopKey named;
    private long eventsOnTop;
    private long bytesOnTop;
    private long events;
    private long bytes;

    Total(TopKey named) {
      this.named = named;
    }
  }

  /** Takes every window, before any line. */
  void name(Window window) {
    events += window.events();
    intervals.add(window);
    for (TopKey key : window.topKeys() == null ? List.<TopKey>of() : window.topKeys()) {
      Total total = byId.computeIfAbsent(key.id(), unused -> new Total(key));
      total.eventsOnTop += key.events();
      total.bytesOnTop += key.bytes();
      if (!key.key().equals(OpaqueKey.fingerprint(Cells.ofHex(key.id())))) {
        total.named = key;
      }
    }
  }

  boolean isEmpty() {
    return byId.isEmpty();
  }

  void add(CellCounts line) {
    KeyLoads keys = line.keys();
    for (int i = 0; keys != null && i < keys.events().length; i++) {
      Total total = byId.get(keys.ids().get(i));
      if (total != null) {
        total.events += keys.events()[i];
        total.bytes += keys.bytes()[i];
      }
    }
  }

  List<TopKey> busiestFirst() {
    return byId.values().stream()
        .map(this::summed)
        .sorted(Comparator.comparingLong(TopKey::events).reversed().thenComparing(TopKey::id))
        .toList();
  }

  private TopKey summed(Total total) {
    long records = Math.max(total.events, total.eventsOnTop);
    return new TopKey(
        total.named.key(),
        total.named.id(),
        total.named.partition(),
        records,
        (double) records / events,
        Math.max(total.bytes, total.bytesOnTop),
        intervals.of(total.named.id(), (double) records / events));
  }
}
