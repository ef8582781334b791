package io.hexskew.run;

import io.hexskew.key.grid.Cells;
import io.hexskew.model.Cause;
import io.hexskew.model.Diagnosis;
import io.hexskew.model.TopCell;
import io.hexskew.model.TopKey;
import io.hexskew.model.Window;
import io.hexskew.place.Places;
import io.hexskew.skew.PartitionLoads;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the busiest key or cell of some windows, among those that the windows name. */
public final class BusiestKey {
  /** A key is not named for a partition's bytes unless it has this part of them. */
  private static final double PART_OF_THE_BYTES = 0.25;

  /**
   * @param key as windows show it
   * @param cell {@link Cells#NONE} where the key is none
   * @param share of the topic's records
   */
  public record Found(String key, long cell, double share) {
    /** Such as "in Lisbon"; null for a key that is no cell. */
    public @Nullable String place() {
      return cell == Cells.NONE ? null : Places.of(cell);
    }
  }

  private record Sum(String key, long cell, int partition, long events, long bytes) {
    Sum plus(Sum later) {
      return new Sum(later.key, cell, later.partition, events + later.events, bytes + later.bytes);
    }
  }

  private final Map<String, Sum> byId = new HashMap<>();
  private long events;
  private long[] bytes = new long[0];

  BusiestKey() {}

  void add(Window window) {
    if (window.bytes() == null) {
      return;
    }
    events += window.events();
    bytes = PartitionLoads.of(bytes, window.bytes());
    Diagnosis diagnosis = window.diagnosis();
    Map<String, Sum> named = new HashMap<>();
    if (window.topKeys() != null) {
      if (diagnosis != null && diagnosis.key() != null) {
        named.put(diagnosis.key().id(), sum(diagnosis.key()));
      }
      window.topKeys().forEach(key -> named.put(key.id(), sum(key)));
    } else if (window.topCells() != null) {
      if (diagnosis != null && diagnosis.cell() != null) {
        named.put(diagnosis.cell().cell(), sum(diagnosis.cell()));
      }
      window.topCells().forEach(cell -> named.put(cell.cell(), sum(cell)));
    }
    named.forEach((id, sum) -> byId.merge(id, sum, Sum::plus));
  }

  /** Null where no key is known, or none is to blame for what makes the partition hot. */
  @Nullable Found on(RankedTopic.@Nullable Hot hot) {
    if (hot != null && (hot.cause() == Cause.UNKEYED || hot.cause() == Cause.NULL_ISLAND)) {
      return null;
    }
    boolean bySize = hot != null && hot.cause() == Cause.LARGE_RECORDS;
    double least =
        hot != null && bySize ? PART_OF_THE_BYTES * PartitionLoads.at(bytes, hot.partition()) : 0;
    return byId.values().stream()
        .filter(sum -> hot == null || sum.partition == hot.partition())
        .filter(sum -> sum.bytes >= least)
        .max(
            Comparator.<Sum>comparingLong(sum -> bySize ? sum.bytes : sum.events)
                .thenComparing(Sum::key))
        .map(sum -> new Found(sum.key, sum.cell, (double) sum.events / events))
        .orElse(null);
  }

  private static Sum sum(TopKey key) {
    return new Sum(key.key(), Cells.NONE, key.partition(), key.events(), key.bytes());
  }

  private static Sum sum(TopCell cell) {
    return new Sum(cell.cell(), Cells.ofHex(cell.hex()), cell.partition(), cell.events(), 0);
  }
}
