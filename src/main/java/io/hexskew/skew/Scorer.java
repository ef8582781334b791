package io.hexskew.skew;

import io.hexskew.count.Busy;
import io.hexskew.count.PartitionLoad;
import io.hexskew.count.WindowSummary;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.CountMode;
import io.hexskew.model.Diagnosis;
import io.hexskew.model.GroupLag;
import io.hexskew.model.Incompleteness;
import io.hexskew.model.Json;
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
public record Scorer(String topic, Tumbling windows, Rule rule, CountMode count)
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
    List<TopCell> top =
        Stream.of(summary.cells().top()).map(busy -> located(busy, events.total())).toList();
    Busy[] keys = summary.keys().top();
    boolean opaque = !summary.keyedByCells() && summary.total(PartitionLoad::opaque) > 0;
    boolean exact = summary.keyError() == 0;
    return new Window(
        Json.SCHEMA,
        topic,
        Instant.ofEpochMilli(summary.window()),
        Instant.ofEpochMilli(windows.end(summary.window())),
        events.total(),
        counts,
        ifRead(bytes),
        events.cov(),
        SkewScores.gini(counts),
        events.ratio(),
        events.band(),
        events.disparity(),
        ifRead(volume.cov()),
        ifRead(volume.ratio()),
        ifRead(top.isEmpty() ? 0.0 : top.get(0).share()),
        ifRead(keys.length == 0 ? 0.0 : (double) keys[0].events() / events.total()),
        ifRead(summary.cells().distinct()),
        opaque && exact ? summary.keys().distinct() : null,
        opaque && !exact ? summary.keyError() : null,
        ifRead(summary.total(summary.unkeyed())),
        ifRead(summary.total(PartitionLoad::late)),
        verdict,
        incomplete,
        ifRead(top),
        opaque ? Stream.of(keys).map(key -> named(key, events.total())).toList() : null,
        verdict == Verdict.BREACH ? diagnose(summary, partitions, events) : null,
        lag.isEmpty() ? null : lag);
  }

  private Diagnosis diagnose(WindowSummary summary, int partitions, SkewScores events) {
    int hot = events.hottest();
    if (count == CountMode.OFFSETS) {
      return new Diagnosis(Cause.UNKNOWN, hot, null, null);
    }
    PooledCounts pool = PooledCounts.of(summary, partitions);
    Busy key = pool.busiestOn(hot).orElse(null);
    return new Diagnosis(
        Causes.of(pool, hot, Alert.Basis.RECORDS, Cause.UNKNOWN, rule),
        hot,
        key != null && pool.ofCells() ? located(key, events.total()) : null,
        key != null && !pool.ofCells() ? named(key, events.total()) : null);
  }

  /** What only the records themselves can tell is absent, not 0, where none were read. */
  private <T> @Nullable T ifRead(T value) {
    return count == CountMode.RECORDS ? value : null;
  }

  static TopKey named(Busy key, long ofEvents) {
    return new TopKey(
        key.text(),
        Cells.hex(key.id()),
        key.partition(),
        key.events(),
        (double) key.events() / ofEvents,
        key.bytes());
  }

  static TopCell located(Busy cell, long ofEvents) {
    Geo.Point centre = Geo.centre(cell.id());
    return new TopCell(
        Cells.text(cell.id()),
        cell.partition(),
        cell.events(),
        (double) cell.events() / ofEvents,
        degrees(centre.lat()),
        degrees(centre.lng()));
  }

  /** Four places are about ten metres. */
  private static double degrees(double exact) {
    return Math.round(exact * 1e4) / 1e4;
  }
}
