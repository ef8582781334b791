package io.hexskew.report;

import io.hexskew.finding.Finding;
import io.hexskew.finding.LoadByKey;
import io.hexskew.finding.RangeLoad;
import io.hexskew.finding.TopicRun;
import io.hexskew.finding.WindowDigest;
import io.hexskew.key.Shown;
import io.hexskew.model.Verdict;
import io.hexskew.page.BaseMap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A topic's load over the whole run and, since skew vanishes in a long run's totals, over the
 * windows that the finding's figures cover. Without skew, those that breach take their place.
 */
final class Periods {
  private final Finding finding;
  private final RangeLoad whole;

  /** Null where it would be all of the run, or none. */
  private final @Nullable RangeLoad part;

  /**
   * What the page's scripts get. A part is absent where nothing is known of it.
   *
   * @param sampled all but {@code counts} are estimates
   * @param counts records by partition, those without a cell or key included
   */
  record Drawing(
      String name,
      boolean sampled,
      long[] counts,
      long @Nullable [] bytes,
      @Nullable Atlas atlas,
      @Nullable TopList cells,
      @Nullable TopList keys) {}

  Periods(TopicRun run, Finding finding) {
    this.finding = finding;
    whole = run.load(finding.basis());
    List<WindowDigest> chosen =
        run.windows().stream()
            .filter(
                w ->
                    finding.skewed()
                        ? finding.figures().covers(w.start())
                        : w.verdict() == Verdict.BREACH)
            .toList();
    long records = chosen.stream().mapToLong(WindowDigest::events).sum();
    part =
        records == 0 || records == run.overview().all().total()
            ? null
            : run.load(chosen.stream(), finding.basis());
  }

  RangeLoad whole() {
    return whole;
  }

  /** The page opens on the first, so that it shows the period of the verdict. */
  List<Drawing> drawings(BaseMap base, Budget budget) {
    List<Drawing> drawings = new ArrayList<>();
    if (whole.records().total() > 0) {
      drawings.add(drawing(whole, "All windows", base, budget));
    }
    if (part != null) {
      drawings.add(finding.skewed() ? 0 : 1, drawing(part, nameOfPart(), base, budget));
    }
    return drawings;
  }

  List<Histogram> histograms() {
    List<Histogram> histograms = new ArrayList<>();
    if (whole.sampled()) {
      // A sample misses most of the small keys, and makes the others that it meets look large.
      return histograms;
    }
    long records = whole.records().total();
    if (hasKeys(whole)) {
      histograms.add(Histogram.of("key", whole.keys().records().totals().values(), records));
    }
    if (!whole.cells().records().isEmpty()) {
      histograms.add(Histogram.of("cell", whole.cells().records().totals().values(), records));
    }
    return histograms;
  }

  private String nameOfPart() {
    if (finding.incident() == null) {
      return finding.skewed() ? "While it was skewed" : "Breaching windows";
    }
    return finding.incidents().size() > 1 ? "During the latest incident" : "During the incident";
  }

  /** Adds to {@code base} what the map needs. */
  private static Drawing drawing(RangeLoad load, String name, BaseMap base, Budget budget) {
    LoadByKey cells = load.cells().records();
    Atlas atlas = cells.isEmpty() ? null : Atlas.of(cells, budget);
    if (atlas != null) {
      base.cover(atlas.layer());
      LoadByKey.busiest(cells.totals(), budget.closeUps())
          .forEach(cell -> base.detail(atlas.layer(), cell));
    }
    return new Drawing(
        name,
        load.sampled(),
        load.records().byPartition(),
        load.bytes().total() == 0 ? null : load.bytes().byPartition(),
        atlas,
        atlas == null ? null : top(load, load.cells(), budget),
        hasKeys(load) ? top(load, load.keys(), budget) : null);
  }

  private static TopList top(RangeLoad load, RangeLoad.Keys keys, Budget budget) {
    return TopList.of(
        keys.records(), keys.bytes(), id -> Shown.text(load.text(id)), keys.intervals(), budget);
  }

  /** On a topic of cells, other keys are broken ones, and no window names them. */
  private static boolean hasKeys(RangeLoad load) {
    return !load.keysAreCells() && !load.keys().records().isEmpty();
  }
}
