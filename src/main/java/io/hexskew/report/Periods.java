package io.hexskew.report;

import static java.util.Objects.requireNonNullElse;

import io.hexskew.key.OpaqueKey;
import io.hexskew.key.Shown;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.Alert.Basis;
import io.hexskew.model.CellCounts;
import io.hexskew.model.TopKey;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import io.hexskew.page.BaseMap;
import io.hexskew.run.WindowDigest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.Collectors;

/**
 * A topic's load over the whole run and, since skew vanishes in a long run's totals, over its
 * skewed windows: those of its incidents, or where it has none, those that breach.
 */
final class Periods {
  private final PeriodLoad whole;
  private final PeriodLoad skewed;
  private final int incidents;
  private final Set<Instant> skewedStarts;
  private final Map<Long, String> keyTexts = new HashMap<>();

  Periods(List<WindowDigest> windows, List<Episode> episodes, Basis basis) {
    whole = new PeriodLoad(basis);
    skewed = new PeriodLoad(basis);
    List<Episode> alerted = episodes.stream().filter(Episode::alerted).toList();
    incidents = alerted.size();
    List<WindowDigest> chosen =
        incidents > 0
            ? alerted.stream().flatMap(episode -> episode.windows().stream()).toList()
            : windows.stream().filter(w -> w.verdict() == Verdict.BREACH).toList();
    skewedStarts =
        records(chosen) == records(windows)
            ? Set.of()
            : chosen.stream().map(WindowDigest::start).collect(Collectors.toSet());
  }

  void add(Window window) {
    whole.add(window);
    for (TopKey key : requireNonNullElse(window.topKeys(), List.<TopKey>of())) {
      // Some windows know a key only by its fingerprint.
      long id = Cells.ofHex(key.id());
      keyTexts.merge(id, key.key(), (a, b) -> a.equals(OpaqueKey.fingerprint(id)) ? b : a);
    }
    if (skewedStarts.contains(window.start())) {
      skewed.add(window);
    }
  }

  void add(CellCounts line) {
    whole.add(line);
    if (skewedStarts.contains(line.start())) {
      skewed.add(line);
    }
  }

  PeriodLoad whole() {
    return whole;
  }

  /** The page opens on the first, so that it shows what the verdict speaks of. */
  List<PeriodLoad.Drawing> drawings(BaseMap base, Budget budget) {
    // On a topic of cells, other keys are broken ones, and no window names them.
    LongFunction<String> names =
        keyTexts.isEmpty()
            ? null
            : id -> Shown.text(keyTexts.getOrDefault(id, OpaqueKey.fingerprint(id)));
    List<PeriodLoad.Drawing> drawings = new ArrayList<>();
    if (whole.records() > 0) {
      drawings.add(whole.drawing("All windows", names, base, budget));
    }
    if (skewed.records() > 0) {
      String name =
          incidents == 0 ? "Breaching windows" : "During the incident" + (incidents > 1 ? "s" : "");
      drawings.add(incidents > 0 ? 0 : 1, skewed.drawing(name, names, base, budget));
    }
    return drawings;
  }

  List<Histogram> histograms() {
    List<Histogram> histograms = new ArrayList<>();
    if (whole.sampled()) {
      // A sample misses most of the small keys, and makes the others that it meets look large.
      return histograms;
    }
    if (!keyTexts.isEmpty() && !whole.keys.isEmpty()) {
      histograms.add(Histogram.of("key", whole.keys.totals().values(), whole.records()));
    }
    if (!whole.cells.isEmpty()) {
      histograms.add(Histogram.of("cell", whole.cells.totals().values(), whole.records()));
    }
    return histograms;
  }

  private static long records(List<WindowDigest> windows) {
    return windows.stream().mapToLong(WindowDigest::events).sum();
  }
}
