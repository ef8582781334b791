package io.hexskew.finding;

import static java.util.Objects.requireNonNullElse;

import io.hexskew.model.Rule;
import io.hexskew.model.Window;
import io.hexskew.skew.AlertReplay;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/**
 * What one pass over a topic's windows keeps for the summary and the report.
 *
 * @param windows oldest first
 * @param all records in every window
 * @param allBytes bytes in every window
 * @param records in judged windows
 * @param bytes in judged windows
 */
public record Overview(
    List<WindowDigest> windows,
    PartitionTotals all,
    PartitionTotals allBytes,
    PartitionTotals records,
    PartitionTotals bytes) {

  /** {@code forEachWindow} streams them oldest first. */
  public static Overview of(Consumer<Consumer<Window>> forEachWindow, Rule rule) {
    Overview overview =
        new Overview(
            new ArrayList<>(),
            new PartitionTotals(rule),
            new PartitionTotals(rule),
            new PartitionTotals(rule),
            new PartitionTotals(rule));
    AlertReplay replay = new AlertReplay(rule);
    forEachWindow.accept(
        window -> {
          overview.windows.add(WindowDigest.of(window, replay.add(window), rule));
          overview.all.add(window.counts());
          long[] bytes = requireNonNullElse(window.bytes(), new long[0]);
          overview.allBytes.add(bytes);
          if (window.verdict().judged()) {
            overview.records.add(window.counts());
            overview.bytes.add(bytes);
          }
        });
    return overview;
  }

  public long count(Predicate<WindowDigest> which) {
    return windows.stream().filter(which).count();
  }

  public long sum(ToLongFunction<WindowDigest> figure) {
    return windows.stream().mapToLong(figure).sum();
  }

  public long judged() {
    return count(window -> window.verdict().judged());
  }
}
