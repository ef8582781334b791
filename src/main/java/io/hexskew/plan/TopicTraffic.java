package io.hexskew.plan;

import static java.util.Objects.requireNonNullElse;

import io.hexskew.key.OpaqueKey;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.Alert;
import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Rule;
import io.hexskew.model.Scope;
import io.hexskew.model.TopKey;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import io.hexskew.run.RunFolder;
import io.hexskew.skew.AlertReplay;
import io.hexskew.skew.AlertRule;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One topic of a run, to be gone through a window at a time. Counts wait on disk, so memory grows
 * neither with cells times windows nor with partitions times windows.
 */
final class TopicTraffic implements AutoCloseable {
  private static final String COUNTS = "counts";

  private final RowSpill spill = new RowSpill();
  private final Scope scope;
  private final Rule rule;
  private final PlanTimeline timeline;
  private final RunRows rows;
  private final AlertReplay replay;

  private final List<PlanTimeline.Entry> entries = new ArrayList<>();
  private final Map<Long, String> busiestKeys = new HashMap<>();
  private RecordsAndBytes totals = RecordsAndBytes.none(0);
  private int skipped;
  private long judgedLessUnjudged;

  TopicTraffic(RunFolder run, Scope scope) {
    this.scope = scope;
    rule = run.manifest().optionsOf(scope.topic()).rule();
    replay = new AlertReplay(rule);
    try {
      run.forEachWindow(scope.topic(), this::add);
      timeline = PlanTimeline.of(entries, totals.partitions(), skipped);
      Map<Instant, Integer> positions = new HashMap<>();
      for (int w = 0; w < entries.size(); w++) {
        if (entries.get(w).whole()) {
          positions.put(entries.get(w).start(), w);
        }
      }
      rows = new RunRows(run, scope, positions, totals, spill);
    } catch (RuntimeException e) {
      spill.close();
      throw e;
    }
  }

  Scope scope() {
    return scope;
  }

  Rule rule() {
    return rule;
  }

  PlanTimeline timeline() {
    return timeline;
  }

  RunRows rows() {
    return rows;
  }

  int partitions() {
    return timeline.partitions();
  }

  /** Of all whole windows. */
  RecordsAndBytes totals() {
    return totals;
  }

  boolean hasBytes() {
    return totals.total(Basis.BYTES) > 0;
  }

  /** Whether the run ends in an open incident. */
  boolean endsFiring() {
    return replay.firing();
  }

  boolean isMostlyJudged() {
    return judgedLessUnjudged > 0;
  }

  /** What to even out: that of the last incident, or else what is the more skewed in total. */
  Basis basis() {
    List<AlertRule.Change> changes = replay.changes();
    if (!changes.isEmpty() && changes.get(changes.size() - 1).status() != Alert.Status.RESOLVED) {
      return changes.get(changes.size() - 1).basis();
    }
    double bytes = totals.ratio(Basis.BYTES);
    return bytes >= OptionRanking.SKEWED && totals.ratio(Basis.RECORDS) < OptionRanking.SKEWED
        ? Basis.BYTES
        : Basis.RECORDS;
  }

  /** The text of a key that was among the busiest of some window. */
  @Nullable String keyText(long id) {
    return busiestKeys.get(id);
  }

  /**
   * A window by its position in the timeline.
   *
   * @param census null while it is being taken
   */
  WindowTraffic window(int position, @Nullable KeyCensus census) {
    RecordsAndBytes found =
        RecordsAndBytes.sum(spill.read(COUNTS, skipped + position), partitions());
    return new WindowTraffic(position, entries.get(position), found, rows, census);
  }

  /** The windows from position {@code from} up to {@code to}. Those not whole are empty. */
  void forEach(int from, int to, @Nullable KeyCensus census, Consumer<WindowTraffic> action) {
    for (int w = from; w < to; w++) {
      action.accept(window(w, census));
    }
  }

  @Override
  public void close() {
    spill.close();
  }

  private void add(Window window) {
    int partitions = window.counts().length;
    if (partitions != totals.partitions()) {
      skipped += entries.size();
      entries.clear();
      totals = RecordsAndBytes.none(partitions);
      judgedLessUnjudged = 0;
    }
    replay.add(window);
    judgedLessUnjudged += window.verdict().judged() ? window.events() : -window.events();
    boolean whole = window.verdict() != Verdict.INCOMPLETE;
    if (whole) {
      long[] bytes = window.bytes();
      RecordsAndBytes found =
          new RecordsAndBytes(window.counts(), bytes == null ? new long[partitions] : bytes);
      totals.add(found);
      spill.append(COUNTS, skipped + entries.size(), found.toRows());
    }
    entries.add(
        new PlanTimeline.Entry(window.start(), window.end(), whole, whole ? window.events() : 0));
    for (TopKey top : requireNonNullElse(window.topKeys(), List.<TopKey>of())) {
      // A key that was busy only late in a window is named by its fingerprint.
      long id = Cells.ofHex(top.id());
      if (!top.key().equals(OpaqueKey.fingerprint(id))) {
        busiestKeys.put(id, top.key());
      }
    }
  }
}
