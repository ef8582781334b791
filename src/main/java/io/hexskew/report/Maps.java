package io.hexskew.report;

import io.hexskew.model.Verdict;
import io.hexskew.run.Overview;
import io.hexskew.run.RunFolder;
import io.hexskew.run.WindowDigest;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a topic's cell counts give, from one pass over them. All is absent where there is no cell.
 *
 * @param breaches the map of the breaching windows, since a burst vanishes in a long run's totals;
 *     absent where those hold all or none of the records
 */
record Maps(@Nullable Atlas wholeRun, @Nullable Atlas breaches, @Nullable Histogram histogram) {
  static Maps of(RunFolder run, String topic, Overview overview, Budget budget) {
    List<WindowDigest> windows = overview.windows();
    boolean same = windows.stream().allMatch(w -> w.verdict() == Verdict.BREACH || w.events() == 0);
    Set<Instant> starts =
        windows.stream()
            .filter(w -> w.verdict() == Verdict.BREACH)
            .map(WindowDigest::start)
            .collect(Collectors.toSet());
    CellLoad all = new CellLoad();
    CellLoad inBreaches = new CellLoad();
    run.forEachCells(
        topic,
        line -> {
          all.add(line);
          if (!same && starts.contains(line.start())) {
            inBreaches.add(line);
          }
        });
    if (all.pairs() == 0) {
      return new Maps(null, null, null);
    }
    return new Maps(
        Atlas.of(all, overview.all().byPartition(), budget),
        inBreaches.pairs() == 0
            ? null
            : Atlas.of(inBreaches, overview.breaching().byPartition(), budget),
        Histogram.of(all.totals().values()));
  }
}
