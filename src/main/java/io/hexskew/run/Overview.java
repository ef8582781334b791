package io.hexskew.run;

import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/**
 * What one pass over a topic's windows keeps for the summary and the report.
 *
 * @param windows oldest first
 * @param counts records by partition, over all windows
 * @param inBreaches the same over those that breach
 */
public record Overview(List<WindowDigest> windows, long[] counts, long[] inBreaches) {
  static Overview of(Consumer<Consumer<Window>> forEachWindow) {
    List<WindowDigest> windows = new ArrayList<>();
    LongList counts = new LongArrayList();
    LongList inBreaches = new LongArrayList();
    forEachWindow.accept(
        window -> {
          windows.add(WindowDigest.of(window));
          add(window.counts(), counts);
          if (window.verdict() == Verdict.BREACH) {
            add(window.counts(), inBreaches);
          }
        });
    windows.sort(Comparator.comparing(WindowDigest::start));
    return new Overview(windows, counts.toLongArray(), inBreaches.toLongArray());
  }

  private static void add(long[] counts, LongList totals) {
    totals.size(Math.max(totals.size(), counts.length));
    for (int p = 0; p < counts.length; p++) {
      totals.set(p, totals.getLong(p) + counts[p]);
    }
  }
}
