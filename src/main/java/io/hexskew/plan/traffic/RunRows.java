package io.hexskew.plan.traffic;

import static java.util.Objects.requireNonNullElse;

import io.hexskew.key.KeySpace;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.CellCounts;
import io.hexskew.model.InputException;
import io.hexskew.model.KeyLoads;
import io.hexskew.model.Scope;
import io.hexskew.model.TriedKey;
import io.hexskew.run.RunFolder;
import io.hexskew.skew.PartitionLoads;
import it.unimi.dsi.fastutil.ints.Int2LongMap;
import it.unimi.dsi.fastutil.ints.Int2LongRBTreeMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a run's {@code cells/} holds of one topic, sorted into series and windows. */
public final class RunRows {
  /** The partition of finer rows in runs that did not keep it. */
  static final int NO_PARTITION = -1;

  private static final String CELLS = "cells";
  private static final String KEYS = "keys";
  private static final String UNKEYED = "unkeyed";
  private static final String FINER = "finer ";

  /** Finer cells are used only where about all records tell theirs. */
  private static final double KNOWN = 0.9;

  /** Beyond so many distinct keys, as with UUIDs, only those that matter to a partition count. */
  private static final int MOST_LIGHT_KEYS = 200_000;

  private static final int HEAVY = 20;

  /** A field that the run tried as the key, with its totals over the whole run. */
  public record Trial(String path, boolean joined, long events, long moved, long missing) {
    public String id() {
      return "key:" + (joined ? "+" : "") + path;
    }

    private Trial plus(Trial more) {
      return new Trial(
          path, joined, events + more.events, moved + more.moved, missing + more.missing);
    }
  }

  private final RunFolder run;
  private final RowSpill spill;
  private final int partitions;
  private final int hottest;
  private final Long2IntOpenHashMap fnv1a = new Long2IntOpenHashMap();
  private final Long2LongMap maskedIds = new Long2LongOpenHashMap();
  private final Map<String, Trial> trials = new TreeMap<>();
  private final Int2LongRBTreeMap byResolution = new Int2LongRBTreeMap();
  private final Int2LongRBTreeMap finerByResolution = new Int2LongRBTreeMap();
  private final Scope.@Nullable Keying keying;
  private long opaque;
  private long cellsOnHottest;
  private long finerOnHottest;
  private boolean bytesEstimated;

  /** Reads the lines of the windows that have a position. */
  RunRows(
      RunFolder run,
      Scope scope,
      Map<Instant, Integer> positions,
      RecordsAndBytes totals,
      RowSpill spill) {
    this.run = run;
    this.spill = spill;
    partitions = totals.partitions();
    keying = scope.keys();
    hottest = PartitionLoads.busiest(totals.events());
    run.forEachCells(
        scope.topic(),
        line -> {
          Integer window = positions.get(line.start());
          if (window != null) {
            add(window, line);
          }
        });
  }

  /** Whether keys that are not cells placed most records. Any cells then only say where. */
  boolean isOpaque() {
    return opaque > 0
        && (keying == null
            ? !KeySpace.areCells(cellEvents(), opaque)
            : keying.form().equals(Scope.Keying.OPAQUE));
  }

  /** The cells or keys that placed a window's records. */
  KeyRows keys(int window) {
    return spill.read(isOpaque() ? KEYS : CELLS, window);
  }

  KeyRows finer(int window) {
    return spill.read(FINER + finerResolution(), window);
  }

  /** Records with a null or empty key, where keys are not cells. */
  RecordsAndBytes unkeyed(int window) {
    return RecordsAndBytes.sum(spill.read(UNKEYED, window), partitions);
  }

  public Collection<Trial> trials() {
    return trials.values();
  }

  RecordsAndBytes tried(Trial trial, int window) {
    return RecordsAndBytes.sum(spill.read(trial.id(), window), partitions);
  }

  /** The one hash of a key that its id does not hold. */
  int fnv1a(long id) {
    return fnv1a.get(id);
  }

  /** The resolution that carries the most records; 0 without cells. */
  public int resolution() {
    return byResolution.int2LongEntrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Int2LongMap.Entry::getIntKey)
        .orElse(0);
  }

  /** Every resolution met, coarsest first. */
  public int[] resolutions() {
    return byResolution.keySet().toIntArray();
  }

  /** The finest resolution at which about all records' cells are known; else the run's own. */
  public int finerResolution() {
    boolean knownWhereHot = 2 * finerOnHottest >= cellsOnHottest || bytesEstimated;
    return finerByResolution.int2LongEntrySet().stream()
        .filter(level -> knownWhereHot && level.getLongValue() >= KNOWN * cellEvents())
        .mapToInt(Int2LongMap.Entry::getIntKey)
        .max()
        .orElseGet(this::resolution);
  }

  /** Whether the run was written before bytes were counted by cell. */
  public boolean areBytesEstimated() {
    return bytesEstimated;
  }

  private long cellEvents() {
    return byResolution.values().longStream().sum();
  }

  private void add(int window, CellCounts line) {
    bytesEstimated |= line.bytes() == null && !line.cells().isEmpty();
    KeyRows cells = rows(line.cells(), line.partitions(), line.events(), line.bytes());
    for (int i = 0; i < cells.size(); i++) {
      byResolution.addTo(Cells.resolution(cells.ids()[i]), cells.events()[i]);
      cellsOnHottest += cells.partitions()[i] == hottest ? cells.events()[i] : 0;
    }
    spill.append(CELLS, window, cells);
    addFiner(window, line);
    if (line.keys() != null) {
      addKeys(window, line.keys());
    }
    long[] keyless = line.unkeyed();
    if (keyless != null) {
      spill.append(UNKEYED, window, loads(keyless, new long[keyless.length]).toRows());
    }
    for (TriedKey tried : requireNonNullElse(line.tried(), List.<TriedKey>of())) {
      long events = Arrays.stream(tried.counts()).sum();
      Trial trial = new Trial(tried.path(), tried.joined(), events, tried.moved(), tried.missing());
      trials.merge(trial.id(), trial, Trial::plus);
      spill.append(trial.id(), window, loads(tried.counts(), tried.bytes()).toRows());
    }
  }

  private void addFiner(int window, CellCounts line) {
    KeyRows finer =
        rows(line.finerCells(), line.finerPartitions(), line.finerEvents(), line.finerBytes());
    for (int i = 0; i < finer.size(); i++) {
      finerByResolution.addTo(Cells.resolution(finer.ids()[i]), finer.events()[i]);
      finerOnHottest += finer.partitions()[i] == hottest ? finer.events()[i] : 0;
    }
    for (int resolution :
        Arrays.stream(finer.ids()).mapToInt(Cells::resolution).distinct().toArray()) {
      spill.append(
          FINER + resolution,
          window,
          finer.only(i -> Cells.resolution(finer.ids()[i]) == resolution));
    }
  }

  /** The id by which results know a key: its own, unless it is masked. */
  public long shownId(long id) {
    return maskedIds.getOrDefault(id, id);
  }

  private void addKeys(int window, KeyLoads loads) {
    KeyRows keys = rows(loads.ids(), loads.partitions(), loads.events(), loads.bytes());
    for (int i = 0; i < keys.size(); i++) {
      opaque += keys.events()[i];
      if (fnv1a.size() < MOST_LIGHT_KEYS || keys.events()[i] >= HEAVY) {
        fnv1a.put(keys.ids()[i], loads.fnv1a()[i]);
        if (loads.maskedIds() != null) {
          maskedIds.put(keys.ids()[i], Cells.ofHex(loads.maskedIds().get(i)));
        }
      }
    }
    spill.append(KEYS, window, keys.only(i -> fnv1a.containsKey(keys.ids()[i])));
  }

  private KeyRows rows(
      List<String> ids, int @Nullable [] found, long[] events, long @Nullable [] bytes) {
    KeyRows rows = KeyRows.ofSize(ids.size());
    for (int i = 0; i < ids.size(); i++) {
      rows.ids()[i] = Cells.ofHex(ids.get(i));
      rows.partitions()[i] = found == null ? NO_PARTITION : found[i];
      rows.events()[i] = events[i];
      rows.bytes()[i] = bytes == null ? KeyRows.UNKNOWN : bytes[i];
      if (found != null && (found[i] < 0 || found[i] >= partitions)) {
        throw new InputException(
            "The run in %s is damaged: cells/ names partition %d of %d. Run the backfill again."
                .formatted(run.path(), found[i], partitions));
      }
    }
    return rows;
  }

  private RecordsAndBytes loads(long[] events, long[] bytes) {
    return new RecordsAndBytes(Arrays.copyOf(events, partitions), Arrays.copyOf(bytes, partitions));
  }
}
