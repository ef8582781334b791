package io.hexskew.skew;

import io.hexskew.count.Busy;
import io.hexskew.count.KeySummary;
import io.hexskew.count.PartitionLoad;
import io.hexskew.count.SampleStats;
import io.hexskew.count.WindowSummary;
import io.hexskew.key.KeyMask;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.CountMode;
import io.hexskew.model.Diagnosis;
import io.hexskew.model.GroupLag;
import io.hexskew.model.Incompleteness;
import io.hexskew.model.Interval;
import io.hexskew.model.Json;
import io.hexskew.model.Placing;
import io.hexskew.model.Rule;
import io.hexskew.model.TopCell;
import io.hexskew.model.TopKey;
import io.hexskew.model.Tumbling;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a window's summary into the record that users see. */
public record Scorer(String topic, Tumbling windows, Rule rule, CountMode count, Placing placing)
    implements Serializable {

  /** {@code lag} is by group, and empty where none is watched. */
  public Window score(
      WindowSummary summary,
      int partitions,
      @Nullable Incompleteness incomplete,
      Map<String, GroupLag> lag) {
    long[] counts = summary.each(partitions, PartitionLoad::events);
    long[] bytes = summary.each(partitions, PartitionLoad::bytes);
    SkewScores events = new SkewScores(counts);
    SkewScores volume = new SkewScores(bytes);
    Verdict verdict = incomplete != null ? Verdict.INCOMPLETE : events.verdict(rule);
    SampleIntervals intervals = new SampleIntervals(summary, partitions);
    SampleStats sample = summary.sample();
    boolean read = count != CountMode.OFFSETS && sample.unread() == 0;
    List<TopCell> top =
        Stream.of(summary.cells().top())
            .map(cell -> located(cell, events.total(), intervals.of(cell, summary.cells())))
            .toList();
    Busy[] keys = summary.keys().top();
    boolean opaque = read && !summary.keyedByCells() && summary.total(PartitionLoad::opaque) > 0;
    // Distinct keys cannot be scaled up from a sample.
    boolean whole = read && !summary.isEstimated();
    boolean exact = summary.keyError() == 0;
    return new Window(
        Json.SCHEMA,
        topic,
        Instant.ofEpochMilli(summary.window()),
        Instant.ofEpochMilli(windows.end(summary.window())),
        events.total(),
        counts,
        known(read, bytes),
        events.cov(),
        SkewScores.gini(counts),
        events.ratio(),
        events.band(),
        events.disparity(),
        known(read, volume.cov()),
        known(read, volume.ratio()),
        known(read, top.isEmpty() ? 0.0 : top.get(0).share()),
        known(read, keys.length == 0 ? 0.0 : (double) keys[0].events() / events.total()),
        known(whole, summary.cells().distinct()),
        opaque && whole && exact ? summary.keys().distinct() : null,
        opaque && whole && !exact ? summary.keyError() : null,
        known(read, summary.total(summary.unkeyed())),
        known(read, summary.total(PartitionLoad::late)),
        verdict,
        incomplete,
        known(read, top),
        opaque
            ? Stream.of(keys)
                .map(key -> named(key, events.total(), intervals.of(key, summary.keys())))
                .toList()
            : null,
        read ? heaviest(summary, counts, bytes) : null,
        verdict == Verdict.BREACH ? diagnose(summary, partitions, events) : null,
        lag.isEmpty() ? null : lag,
        read ? intervals.sample() : null,
        sample.markers() > 0 ? sample.markers() : null,
        sample.unchecked() > 0 ? true : null);
  }

  /** The busiest keys go by records, so they can miss one that has few and large ones. */
  private static @Nullable TopKey heaviest(WindowSummary summary, long[] counts, long[] bytes) {
    int partition = PartitionLoads.busiest(bytes);
    if (PartitionLoads.sizeFactor(counts, bytes, partition) < WindowLoad.LARGE) {
      return null;
    }
    return Stream.of(summary.keys().parts())
        .filter(part -> part.partition() == partition)
        .map(KeySummary.Part::heaviest)
        .map(
            key ->
                key.id() > Cells.NONE
                    ? new Busy(key.id(), partition, key.events(), key.bytes(), Cells.text(key.id()))
                    : key)
        .map(key -> named(key, PartitionLoads.total(counts), null))
        .findFirst()
        .orElse(null);
  }

  private Diagnosis diagnose(WindowSummary summary, int partitions, SkewScores events) {
    int hot = events.hottest();
    if (count == CountMode.OFFSETS) {
      return new Diagnosis(Cause.UNKNOWN, hot, null, null);
    }
    PooledCounts pool = PooledCounts.of(summary, partitions);
    Busy key = pool.busiestOn(hot).orElse(null);
    Cause counted = Causes.of(pool, hot, Alert.Basis.RECORDS, Cause.UNKNOWN, rule);
    int inUse = Explanation.inUse(pool.events());
    double topShare =
        pool.busy().isEmpty() ? 0 : (double) pool.busy().get(0).events() / events.total();
    return new Diagnosis(
        Causes.under(placing, counted, inUse, topShare),
        hot,
        key != null && pool.ofCells() ? located(key, events.total(), pool.interval(key)) : null,
        key != null && !pool.ofCells() ? named(key, events.total(), pool.interval(key)) : null);
  }

  /** What only the records themselves can tell is absent, not 0, where none were read. */
  private static <T> @Nullable T known(boolean read, T value) {
    return read ? value : null;
  }

  static TopKey named(Busy key, long ofEvents, @Nullable Interval interval) {
    return new TopKey(
        key.text(),
        KeyMask.isMask(key.text()) ? KeyMask.shownId(key.text()) : Cells.hex(key.id()),
        key.partition(),
        key.events(),
        (double) key.events() / ofEvents,
        key.bytes(),
        interval);
  }

  static TopCell located(Busy cell, long ofEvents, @Nullable Interval interval) {
    Geo.Point centre = Geo.centre(cell.id());
    return new TopCell(
        Cells.text(cell.id()),
        Grid.of(cell.id()) == Grid.H3 ? null : Cells.hex(cell.id()),
        cell.partition(),
        cell.events(),
        (double) cell.events() / ofEvents,
        degrees(centre.lat()),
        degrees(centre.lng()),
        interval);
  }

  /** Four places are about ten metres. */
  private static double degrees(double exact) {
    return Math.round(exact * 1e4) / 1e4;
  }
}
