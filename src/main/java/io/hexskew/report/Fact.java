package io.hexskew.report;

import io.hexskew.finding.RangeLoad;
import io.hexskew.finding.TopicRun;
import io.hexskew.finding.UtcTime;
import io.hexskew.finding.WindowDigest;
import io.hexskew.model.CountMode;
import io.hexskew.model.Verdict;
import io.hexskew.model.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One figure under the verdict. What was not measured has none. */
record Fact(String name, String value) {
  static List<Fact> of(TopicRun run, RangeLoad load, @Nullable String routing) {
    List<WindowDigest> windows = run.windows();
    if (windows.isEmpty()) {
      return List.of();
    }
    WindowDigest last = windows.get(windows.size() - 1);
    long judged = windows.stream().filter(w -> w.verdict().judged()).count();
    long breaches = windows.stream().filter(w -> w.verdict() == Verdict.BREACH).count();
    List<Fact> facts = new ArrayList<>();
    facts.add(
        new Fact("period", UtcTime.of(windows.get(0).start()) + " to " + UtcTime.of(last.end())));
    facts.add(
        new Fact(
            run.options().count() == CountMode.OFFSETS ? "records, by offsets" : "records",
            Words.number(windows.stream().mapToLong(WindowDigest::events).sum())));
    if (load.bytes().total() > 0) {
      facts.add(
          new Fact(
              "keys and values", (load.sampled() ? "about " : "") + size(load.bytes().total())));
    }
    facts.add(new Fact("partitions", partitions(windows)));
    facts.add(
        new Fact("windows of " + Words.span(run.options().window()), Words.number(windows.size())));
    facts.add(new Fact("judged", Words.number(judged)));
    if (judged > 0) {
      facts.add(new Fact("breaching", Words.number(breaches)));
    }
    if (routing != null) {
      facts.add(new Fact("under routing table", routing));
    }
    return facts;
  }

  private static String size(long bytes) {
    int thousands = Math.min(5, (Long.toString(bytes).length() - 1) / 3);
    return thousands == 0
        ? Words.count(bytes, "byte")
        : Words.decimal(bytes / Math.pow(1000, thousands), 1)
            + " "
            + " kMGTP".charAt(thousands)
            + "B";
  }

  private static String partitions(List<WindowDigest> windows) {
    return windows.stream()
        .map(WindowDigest::partitions)
        .distinct()
        .map(Words::number)
        .collect(Collectors.joining(", then "));
  }
}
