package io.hexskew.skew;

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
import io.hexskew.model.Tumbling;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import java.io.Serializable;
import java.time.Instant;
import java.util.Arrays;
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
    long[] counts = summary.each(partitions, WindowSummary.Load::events);
    long[] bytes = summary.each(partitions, WindowSummary.Load::bytes);
    SkewScores events = new SkewScores(counts);
    SkewScores volume = new SkewScores(bytes);
    Verdict verdict = incomplete != null ? Verdict.INCOMPLETE : events.verdict(rule);
    List<TopCell> top =
        Stream.of(summary.top()).map(busy -> located(busy, events.total())).toList();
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
        ifRead(Arrays.stream(summary.cellsOfSize()).sum()),
        ifRead(summary.total(WindowSummary.Load::unkeyed)),
        ifRead(summary.total(WindowSummary.Load::late)),
        verdict,
        incomplete,
        ifRead(top),
        verdict == Verdict.BREACH ? diagnose(summary, partitions, events) : null,
        lag.isEmpty() ? null : lag);
  }

  private Diagnosis diagnose(WindowSummary summary, int partitions, SkewScores events) {
    int hot = events.hottest();
    if (count == CountMode.OFFSETS) {
      return new Diagnosis(Cause.UNKNOWN, hot, null);
    }
    PooledCounts pool = PooledCounts.of(summary, partitions);
    return new Diagnosis(
        Causes.of(pool, hot, Alert.Basis.RECORDS, Cause.UNKNOWN, rule),
        hot,
        pool.busiestOn(hot).map(cell -> located(cell, events.total())).orElse(null));
  }

  /** What only the records themselves can tell is absent, not 0, where none were read. */
  private <T> @Nullable T ifRead(T value) {
    return count == CountMode.RECORDS ? value : null;
  }

  static TopCell located(WindowSummary.Busy cell, long ofEvents) {
    Geo.Point centre = Geo.centre(cell.cell());
    return new TopCell(
        Cells.hex(cell.cell()),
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
