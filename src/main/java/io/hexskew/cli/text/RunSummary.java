package io.hexskew.cli.text;

import static java.util.Objects.requireNonNull;

import io.hexskew.finding.Finding;
import io.hexskew.finding.KeyShare;
import io.hexskew.finding.NoVerdict;
import io.hexskew.finding.Overview;
import io.hexskew.finding.PartitionTotals;
import io.hexskew.finding.RangeLoad;
import io.hexskew.finding.TopicRun;
import io.hexskew.finding.WindowDigest;
import io.hexskew.key.Shown;
import io.hexskew.model.Alert;
import io.hexskew.model.Words;
import io.hexskew.place.Places;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A backfill's closing summary of one topic. */
final class RunSummary {
  private static final int HOTTEST = 3;
  private static final int MOST_INCIDENTS = 20;

  private RunSummary() {}

  static List<String> lines(TopicRun read, Finding finding) {
    Overview overview = read.overview();
    List<WindowDigest> windows = overview.windows();

    List<String> lines = new ArrayList<>(List.of(finding.headline()));
    long events = windows.stream().mapToLong(WindowDigest::events).sum();
    if (events > 0) {
      if (finding.incident() == null && !finding.summary().equals(finding.headline())) {
        lines.add(row("Finding", finding.summary().replace(finding.headline(), "").strip()));
      }
      lines.add(
          row("Range", windows.get(0).start() + " to " + windows.get(windows.size() - 1).end()));
      lines.add(
          row(
              "Events",
              Words.number(events)
                  + " in "
                  + Words.count(windows.size(), "window")
                  + " ("
                  + verdicts(windows)
                  + ")"));
      lines.add(row("Partitions", hottestPartitions(overview.all().byPartition(), events)));
      PartitionTotals bytes = overview.allBytes();
      if (bytes.total() > 0 && !isAlike(bytes, overview.all())) {
        lines.add(
            row(
                "Bytes",
                "partition %s takes %s, %s its fair share"
                    .formatted(
                        bytes.busiest(),
                        Words.percent((double) bytes.most() / bytes.total()),
                        Words.times(bytes.ratio()))));
      }
      RangeLoad load = read.load(finding.basis());
      if (!load.keysAreCells()) {
        load.busiest(load.keys(), HOTTEST).forEach(key -> lines.add(row("Key", busy(key))));
      }
      load.busiest(load.cells(), HOTTEST).forEach(cell -> lines.add(row("Cell", located(cell))));
    }
    int earlier = Math.max(0, finding.incidents().size() - MOST_INCIDENTS);
    if (earlier > 0) {
      lines.add(row("Incident", Words.count(earlier, "earlier incident") + " left out."));
    }
    for (Finding.Incident incident : finding.incidents().stream().skip(earlier).toList()) {
      boolean latest = incident.equals(finding.incident());
      Alert alert = incident.worst();
      lines.add(
          row(
              "Incident",
              alert.since()
                  + (alert.sinceAtLeast() ? " or earlier," : "")
                  + " for "
                  + Words.span(incident.duration())
                  + (incident.open() ? " and still firing" : "")
                  + ", "
                  + Words.name(alert.severity())
                  + ", "
                  + Words.name(alert.kind())
                  + ", "
                  + Words.name(latest ? requireNonNull(finding.hot()).cause() : alert.cause())));
      lines.add(row("", latest ? finding.summary() : alert.summary()));
    }

    NoVerdict reason = finding.noVerdict();
    if (reason != null && reason.command() != null) {
      lines.add(row("Next", reason.advice() + " " + reason.command()));
    }
    finding.caveats().forEach(caveat -> lines.add(row("Note", caveat)));
    lines.add("");
    return lines;
  }

  private static boolean isAlike(PartitionTotals bytes, PartitionTotals records) {
    return bytes.busiest() == records.busiest()
        && Math.abs(bytes.ratio() - records.ratio()) < 0.1 * records.ratio();
  }

  private static String verdicts(List<WindowDigest> windows) {
    return windows.stream()
        .collect(Collectors.groupingBy(WindowDigest::verdict, TreeMap::new, Collectors.counting()))
        .entrySet()
        .stream()
        .map(verdict -> Words.number(verdict.getValue()) + " " + Words.name(verdict.getKey()))
        .collect(Collectors.joining(", "));
  }

  private static String hottestPartitions(long[] counts, long events) {
    return IntStream.range(0, counts.length)
            .filter(p -> counts[p] > 0)
            .boxed()
            .sorted(Comparator.comparingLong(p -> -counts[p]))
            .limit(HOTTEST)
            .map(p -> p + " takes " + Words.percent((double) counts[p] / events))
            .collect(Collectors.joining(", "))
        + "; a fair share of "
        + counts.length
        + " is "
        + Words.percent(1.0 / counts.length);
  }

  private static String located(KeyShare cell) {
    return cell.key()
        + " "
        + Places.withPosition(cell.id())
        + " takes "
        + Words.percent(cell.share());
  }

  private static String busy(KeyShare key) {
    return "%s takes %s (%s) on partition %s"
        .formatted(
            Shown.excerpt(key.key()),
            Words.percent(key.share()),
            Words.count(key.records(), "record"),
            key.partition());
  }

  private static String row(String label, String text) {
    return String.format("  %-11s%s", label, text);
  }
}
