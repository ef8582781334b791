package io.hexskew.plan.traffic;

import static java.util.Objects.requireNonNullElse;

import io.hexskew.finding.LoadByKey;
import io.hexskew.key.OpaqueKey;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Rule;
import io.hexskew.model.Scope;
import io.hexskew.model.TopKey;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import io.hexskew.run.RunFolder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One topic of a run, to be gone through a window at a time. Counts wait on disk, so memory grows
 * neither with cells times windows nor with partitions times windows.
 */
public final class TopicTraffic implements AutoCloseable {
  private static final String COUNTS = "counts";

  private final RowSpill spill = new RowSpill();
  private final Scope scope;
  private final Rule rule;
  private final PlanTimeline timeline;
  private final RunRows rows;
  private final Basis basis;

  private final List<PlanTimeline.Entry> entries = new ArrayList<>();
  private final Map<Long, String> busiestKeys = new HashMap<>();
  private RecordsAndBytes totals = RecordsAndBytes.none(0);
  private int skipped;

  /** {@code basis} says what to even out. It is asked once the run has been read. */
  public TopicTraffic(RunFolder run, Scope scope, Supplier<Basis> basis) {
    this.scope = scope;
    rule = run.manifest().optionsOf(scope.topic()).rule();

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
      this.basis = basis.get();
    } catch (RuntimeException e) {
      spill.close();
      throw e;
    }
  }

  public Scope scope() {
    return scope;
  }

  public Rule rule() {
    return rule;
  }

  public PlanTimeline timeline() {
    return timeline;
  }

  public RunRows rows() {
    return rows;
  }

  public int partitions() {
    return timeline.partitions();
  }

  /** Of all whole windows. */
  public RecordsAndBytes totals() {
    return totals;
  }

  public boolean hasBytes() {
    return totals.total(Basis.BYTES) > 0;
  }

  public Basis basis() {
    return basis;
  }

  /** The whole run's records by their finest known cells. */
  public LoadByKey finerRecords(KeyCensus census) {
    LoadByKey sums = new LoadByKey();
    forEach(0, timeline.size(), census, window -> window.finer().addTo(sums, Basis.RECORDS));
    return sums;
  }

  /** The text of a key that was among the busiest of some window. */
  public @Nullable String keyText(long id) {
    return busiestKeys.get(id);
  }

  /**
   * A window by its position in the timeline.
   *
   * @param census null while it is being taken
   */
  public WindowTraffic window(int position, @Nullable KeyCensus census) {
    RecordsAndBytes found =
        RecordsAndBytes.sum(spill.read(COUNTS, skipped + position), partitions());
    return new WindowTraffic(position, entries.get(position), found, rows, census);
  }

  /** The windows from position {@code from} up to {@code to}. Those not whole are empty. */
  public void forEach(
      int from, int to, @Nullable KeyCensus census, Consumer<WindowTraffic> action) {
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
    }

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
