package io.hexskew.flink.format1;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The classes that format 1 stored with Flink's POJO serializer, which finds them by their names
 * and those of their fields. Nothing here may change.
 */
public final class Pojos {
  /** The name that each had. */
  static final Map<Class<?>, String> NAMES =
      Map.ofEntries(
          Map.entry(Counts.class, "io.hexskew.model.Counts"),
          Map.entry(Summary.class, "io.hexskew.skew.Summary"),
          Map.entry(Load.class, "io.hexskew.skew.Summary$Load"),
          Map.entry(Busy.class, "io.hexskew.skew.Summary$Busy"),
          Map.entry(Ledger.class, "io.hexskew.job.Ledger"),
          Map.entry(Position.class, "io.hexskew.skew.Calendar$Position"),
          Map.entry(Widths.class, "io.hexskew.skew.Widths"),
          Map.entry(Change.class, "io.hexskew.skew.Widths$Change"),
          Map.entry(RuleState.class, "io.hexskew.skew.AlertRule$State"),
          Map.entry(Rows.class, "io.hexskew.skew.Rows"),
          Map.entry(Incident.class, "io.hexskew.skew.Incident"),
          Map.entry(Cause.class, "io.hexskew.model.Cause"),
          Map.entry(Gap.class, "io.hexskew.model.Notice$Gap"));

  /**
   * Rows of (cell, partition, amount). Cell 0 counts records without a cell, 1 bytes and 2 late
   * records; partition -1 counts records once more, at a finer resolution.
   */
  public record Counts(long window, int bucket, long[] cells, int[] partitions, long[] amounts) {}

  public record Summary(long window, Load[] loads, Busy[] top, long[] sizes, long[] cellsOfSize) {}

  public record Load(
      long events,
      long bytes,
      long unkeyed,
      long late,
      long nullIsland,
      long cells,
      long topCell,
      long topEvents) {}

  public record Busy(long cell, int partition, long events) {}

  /** {@code withheld} holds alerts and {@code lastWindow} a window, in JSON. */
  public record Ledger(
      Position position,
      Widths widths,
      RuleState rule,
      Incident incident,
      Gap[] gaps,
      String[] withheld,
      @Nullable String lastWindow,
      long windows,
      long alerts) {}

  public record Position(long next, long emptySince) {}

  public record Widths(int current, Change[] pending) {}

  public record Change(long since, int partitions) {}

  public record RuleState(Rows rows, boolean firing, boolean critical, long since) {}

  public record Rows(
      long breach, long breachSince, long severe, long clear, long straining, long thinMillis) {}

  public record Incident(int partition, Cause cause) {}

  public enum Cause {
    UNKEYED,
    NULL_ISLAND,
    HOT_CELL,
    FEW_CELLS,
    PARTITIONER,
    COLLISION,
    UNKNOWN
  }

  public record Gap(long from, long to) {}

  private Pojos() {}
}
