package io.hexskew.cli.text;

import io.hexskew.finding.Ranking;
import io.hexskew.finding.RankingRow;
import io.hexskew.finding.RankingTable;
import io.hexskew.model.Words;
import io.hexskew.run.RunFolder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a backfill prints at its end. Of many topics, only the worst are shown in full. */
public final class BackfillSummary {
  private static final int IN_FULL = 5;
  private static final int IN_A_LINE = 20;
  private static final int NAMES = 5;

  private BackfillSummary() {}

  public static List<String> lines(RunFolder run, Ranking ranking) {
    if (run.topics().size() <= IN_FULL) {
      return inFull(ranking, run.topics().stream());
    }
    RankingTable table = RankingTable.of(ranking, topic -> false);
    List<RankingRow> rows = table.rows();
    List<String> lines =
        new ArrayList<>(inFull(ranking, rows.stream().limit(IN_FULL).map(RankingRow::topic)));
    rows.stream().skip(IN_FULL).limit(IN_A_LINE).map(RankingRow::summary).forEach(lines::add);
    int more = rows.size() - IN_FULL - IN_A_LINE;
    if (more > 0) {
      lines.add("The report ranks " + Words.count(more, "more topic") + " with a hot partition.");
    }
    table.folds().stream().map(BackfillSummary::folded).forEach(lines::add);
    lines.add(table.headline());
    return lines;
  }

  private static List<String> inFull(Ranking ranking, Stream<String> topics) {
    return topics
        .flatMap(topic -> RunSummary.lines(ranking.runs().of(topic), ranking.topic(topic)).stream())
        .toList();
  }

  private static String folded(RankingTable.Fold fold) {
    List<RankingRow> rows = fold.rows();
    String names =
        rows.stream().limit(NAMES).map(RankingRow::topic).collect(Collectors.joining(", "));
    String more = rows.size() > NAMES ? " and " + Words.number(rows.size() - NAMES) + " more" : "";
    return (fold.title() + ": " + names + more + ". " + fold.reason()).strip();
  }
}
