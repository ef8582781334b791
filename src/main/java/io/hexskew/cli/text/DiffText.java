package io.hexskew.cli.text;

import io.hexskew.diff.Diff;
import io.hexskew.diff.RunProfile;
import io.hexskew.model.Words;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The comparison of one topic in two runs, for the terminal. */
public final class DiffText {
  private final RunProfile before;
  private final RunProfile after;

  private DiffText(Diff.Topic topic) {
    before = topic.before();
    after = topic.after();
  }

  public static List<String> lines(Diff.Topic topic) {
    List<String> lines = new ArrayList<>(tables(topic));
    lines.addAll(List.of(topic.summary(), topic.skew(), ""));
    return lines;
  }

  /** The scores and the histograms, each followed by an empty line. */
  public static List<String> tables(Diff.Topic topic) {
    DiffText text = new DiffText(topic);
    List<String> lines = new ArrayList<>(TextTable.of(text.scores()));
    lines.add("");
    if (text.before.histogram().isEmpty() || text.after.histogram().isEmpty()) {
      lines.add("Keys are not compared, because a run has none.");
    } else {
      lines.addAll(TextTable.of(text.histograms()));
    }
    lines.add("");
    return lines;
  }

  private List<List<String>> scores() {
    String title =
        before.topic().equals(after.topic())
            ? before.topic()
            : before.topic() + " against " + after.topic();
    return List.of(
        List.of(title, "before", "after"),
        row("partitions", run -> Words.number(run.partitions())),
        row("events", run -> Words.number(run.events())),
        row("ratio (max/mean)", run -> Words.decimal(run.ratio(), 2)),
        row("cov", run -> Words.decimal(run.cov(), 2)),
        row("gini", run -> Words.decimal(run.gini(), 2)),
        row(
            "ratio of bytes",
            run -> run.bytesRatio() == null ? "" : Words.decimal(run.bytesRatio(), 2)),
        row("judged windows", run -> Words.number(run.judgedWindows())),
        row("breaching windows", run -> Words.number(run.breachingWindows())),
        row("alerts", run -> Words.number(run.alerts())));
  }

  private List<List<String>> histograms() {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of("a key's share", "keys before", "keys after", "traffic before", "traffic after"));
    for (int b = 0; b < before.histogram().size(); b++) {
      RunProfile.Bin was = before.histogram().get(b);
      RunProfile.Bin is = after.histogram().get(b);
      String from =
          BigDecimal.valueOf(was.from()).movePointRight(2).stripTrailingZeros().toPlainString();
      rows.add(
          List.of(
              was.from() > 0 ? "from " + from + "%" : "less",
              keys(was),
              keys(is),
              percent(was.traffic()),
              percent(is.traffic())));
    }
    return rows;
  }

  private static String keys(RunProfile.Bin bin) {
    return Words.number(bin.cells()) + (bin.cellsAtLeast() ? "+" : "");
  }

  private static String percent(double share) {
    return Words.decimal(100 * share, 1) + "%";
  }

  private List<String> row(String label, Function<RunProfile, String> value) {
    return List.of(label, value.apply(before), value.apply(after));
  }
}
