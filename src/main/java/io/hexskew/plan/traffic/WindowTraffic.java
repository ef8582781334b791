package io.hexskew.plan.traffic;

import static java.util.Objects.requireNonNull;

import io.hexskew.model.Alert.Basis;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One window's counts, read once for all scenarios, which look at them in parallel. */
public final class WindowTraffic {
  private final int position;
  private final PlanTimeline.Entry entry;
  private final RecordsAndBytes found;
  private final RunRows run;
  private final @Nullable KeyCensus census;
  private final KeyRows rows;
  private final RecordsAndBytes keyed;
  private final RecordsAndBytes fixed;
  private final RecordsAndBytes light;
  private int @Nullable [] numbers;
  private @Nullable KeyRows finer;

  WindowTraffic(
      int position,
      PlanTimeline.Entry entry,
      RecordsAndBytes found,
      RunRows run,
      @Nullable KeyCensus census) {
    this.position = position;
    this.entry = entry;
    this.found = found;
    this.run = run;
    this.census = census;
    rows = withBytes(run.keys(position));
    keyed = RecordsAndBytes.sum(rows, found.partitions());
    RecordsAndBytes rest = found.minus(keyed);
    fixed = run.isOpaque() ? run.unkeyed(position) : rest;
    if (run.isOpaque()) {
      Arrays.setAll(fixed.bytes(), p -> meanBytes(rest, p, fixed.events()[p]));
    }
    light = rest.minus(fixed);
  }

  public int position() {
    return position;
  }

  public PlanTimeline.Entry entry() {
    return entry;
  }

  /** All records, as the run found them. */
  public RecordsAndBytes found() {
    return found;
  }

  public KeyRows rows() {
    return rows;
  }

  /** The sum of {@link #rows}. */
  public RecordsAndBytes keyed() {
    return keyed;
  }

  /** Records without a key or a readable cell, which no option moves. */
  public RecordsAndBytes fixed() {
    return fixed;
  }

  /** Records whose keys are too light for the run to list. */
  public RecordsAndBytes light() {
    return light;
  }

  /** What is in no row, on so many partitions. Light keys spread evenly where they are rehashed. */
  public RecordsAndBytes rest(int partitions, boolean rehashed) {
    return RecordsAndBytes.none(partitions)
        .add(fixed)
        .add(rehashed ? light.evenlyOn(partitions, position) : light);
  }

  /** The census's number for each of the {@link #rows}. */
  public synchronized int[] numbers() {
    if (numbers == null) {
      numbers = Arrays.stream(rows.ids()).mapToInt(requireNonNull(census)::number).toArray();
    }
    return numbers;
  }

  /** The same records as {@link #rows}, or a sample of them, by their finest known cells. */
  public synchronized KeyRows finer() {
    if (finer == null) {
      KeyRows read = run.finer(position);
      for (int i = 0; i < read.size(); i++) {
        if (read.partitions()[i] == RunRows.NO_PARTITION) {
          int parent = requireNonNull(census).numberOfParent(read.ids()[i]);
          read.partitions()[i] = parent < 0 ? 0 : Math.max(0, census.homes()[parent]);
        }
      }
      finer = withBytes(read);
    }
    return finer;
  }

  /** The loads had this field been the key, scaled up where they were sampled. */
  public RecordsAndBytes tried(RunRows.Trial trial) {
    RecordsAndBytes tried = run.tried(trial, position);
    if (tried.total(Basis.RECORDS) == 0) {
      return found;
    }
    for (Basis basis : Basis.values()) {
      double scale = (double) found.total(basis) / Math.max(1, tried.total(basis));
      Arrays.setAll(tried.of(basis), p -> Math.round(tried.of(basis)[p] * scale));
    }
    return tried;
  }

  /** Takes a row of unknown size to have the mean size of its partition's records. */
  private KeyRows withBytes(KeyRows read) {
    for (int i = 0; i < read.size(); i++) {
      if (read.bytes()[i] == KeyRows.UNKNOWN) {
        read.bytes()[i] = meanBytes(found, read.partitions()[i], read.events()[i]);
      }
    }
    return read;
  }

  private static long meanBytes(RecordsAndBytes loads, int partition, long events) {
    return Math.round(
        (double) events * loads.bytes()[partition] / Math.max(1, loads.events()[partition]));
  }
}
