package io.hexskew.cli.text;

import io.hexskew.key.Shown;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.Alert;
import io.hexskew.model.TopKey;
import io.hexskew.model.Words;
import io.hexskew.place.Places;
import io.hexskew.run.Findings;
import io.hexskew.run.Overview;
import io.hexskew.run.PartitionTotals;
import io.hexskew.run.RunFolder;
import io.hexskew.run.TopicRun;
import io.hexskew.run.WindowDigest;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A backfill's closing summary of one topic. */
final class RunSummary {
  private static final int HOTTEST = 3;
  private static final int MOST_INCIDENTS = 20;

  private RunSummary() {}

  static List<String> lines(RunFolder run, TopicRun read) {
    String topic = read.topic();
    Overview overview = read.overview();
    List<WindowDigest> windows = overview.windows();
    Findings findings = Findings.of(read);
    List<String> lines = new ArrayList<>(List.of(findings.headline()));
    long events = windows.stream().mapToLong(WindowDigest::events).sum();
    if (events > 0) {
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
      PartitionTotals bytes = overview.bytes();
      if (bytes.total() > 0 && !isAlike(bytes, overview.records())) {
        lines.add(
            row(
                "Bytes",
                "partition %s takes %s, %s its fair share"
                    .formatted(
                        bytes.busiest(),
                        Words.percent((double) bytes.most() / bytes.total()),
                        Words.times(bytes.ratio()))));
      }
      run.topKeys(topic).stream().limit(HOTTEST).forEach(key -> lines.add(row("Key", busy(key))));
      hottestCells(run, topic, events).forEach(cell -> lines.add(row("Cell", cell)));
    }
    for (Findings.Incident incident :
        findings.incidents().stream().limit(MOST_INCIDENTS).toList()) {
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
                  + Words.name(alert.cause())));
      lines.add(row("", alert.summary()));
    }
    if (findings.incidents().size() > MOST_INCIDENTS) {
      lines.add(
          row(
              "",
              "and "
                  + Words.count(findings.incidents().size() - MOST_INCIDENTS, "more incident")
                  + "."));
    }
    findings.caveats().forEach(caveat -> lines.add(row("Note", caveat)));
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
    Long2LongMap totals = new Long2LongOpenHashMap();
    for (int p = 0; p < counts.length; p++) {
      totals.put(p, counts[p]);
    }
    return hottest(totals)
            .map(
                p -> p.getLongKey() + " takes " + Words.percent((double) p.getLongValue() / events))
            .collect(Collectors.joining(", "))
        + "; a fair share of "
        + totals.size()
        + " is "
        + Words.percent(1.0 / totals.size());
  }

  private static String busy(TopKey key) {
    return "%s takes %s (%s) on partition %s"
        .formatted(
            Shown.excerpt(key.key()),
            Words.percent(key.share()),
            Words.count(key.events(), "record"),
            key.partition());
  }

  private static Stream<String> hottestCells(RunFolder run, String topic, long events) {
    return hottest(run.cellTotals(topic))
        .map(
            cell -> {
              return Cells.text(cell.getLongKey())
                  + " "
                  + Places.withPosition(cell.getLongKey())
                  + " takes "
                  + Words.percent((double) cell.getLongValue() / events);
            });
  }

  private static Stream<Long2LongMap.Entry> hottest(Long2LongMap totals) {
    return totals.long2LongEntrySet().stream()
        .filter(entry -> entry.getLongValue() > 0)
        .sorted(
            Comparator.comparingLong(Long2LongMap.Entry::getLongValue)
                .reversed()
                .thenComparingLong(Long2LongMap.Entry::getLongKey))
        .limit(HOTTEST);
  }

  private static String row(String label, String text) {
    return String.format("  %-11s%s", label, text);
  }
}
