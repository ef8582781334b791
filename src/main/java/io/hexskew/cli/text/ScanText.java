package io.hexskew.cli.text;

import io.hexskew.finding.NoVerdict;
import io.hexskew.finding.RankingRow;
import io.hexskew.finding.RankingTable;
import io.hexskew.model.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A ranking on the terminal. */
public final class ScanText {
  /** So many of the worst are explained, so that the table stays on the screen. */
  private static final int EXPLAINED = 5;

  private static final int NAMED = 6;
  private static final int NAMED_UNREAD = 50;

  private ScanText() {}

  public static List<String> lines(RankingTable ranking) {
    List<String> lines =
        new ArrayList<>(List.of((ranking.headline() + " " + ranking.range()).strip()));
    lines.add(ranking.lead());
    if (!ranking.rows().isEmpty()) {
      lines.add("");
      lines.addAll(topics(ranking));
      lines.add("Records and bytes are the busiest partition's, in multiples of its fair share.");
      if (!ranking.measured().isEmpty()) {
        lines.add(ranking.measured());
      }
    }
    if (!ranking.folds().isEmpty()) {
      lines.add("");
      ranking.folds().forEach(fold -> lines.add(fold(fold)));
    }
    if (!ranking.brokers().isEmpty()) {
      lines.add("");
      lines.addAll(brokers(ranking.brokers()));
    }
    for (int place = 0; place < ranking.rows().size(); place++) {
      RankingRow row = ranking.rows().get(place);
      if (place < EXPLAINED || !row.consumers().isEmpty()) {
        lines.add("");
        lines.add(
            row.topic() + (row.partition().isEmpty() ? "" : ", partition " + row.partition()));
        row.consumers().forEach(sentences -> lines.addAll(Paragraph.lines(sentences)));
        if (place < EXPLAINED) {
          lines.addAll(Paragraph.lines(row.summary()));
          NoVerdict reason = row.noVerdict();
          if (reason != null && reason.command() != null) {
            lines.addAll(Paragraph.lines(reason.advice()));
            lines.add(Paragraph.INDENT.repeat(2) + reason.command());
          }
        }
      }
    }
    if (!ranking.problems().isEmpty()) {
      lines.add("");
      lines.addAll(ranking.problems());
    }
    return lines;
  }

  private static List<String> topics(RankingTable ranking) {
    List<List<String>> table = new ArrayList<>();
    table.add(
        List.of(
            "topic",
            "verdict",
            "records",
            "bytes",
            "partition",
            "cause",
            "top key",
            ranking.lagHeading()));
    for (RankingRow row : ranking.rows()) {
      table.add(
          List.of(
              row.topic(),
              row.verdict(),
              row.ratio(),
              row.bytesRatio(),
              row.partition(),
              row.cause(),
              row.key(),
              row.lagging()));
    }
    return TextTable.of(table, column -> column >= 2 && column <= 4);
  }

  private static String fold(RankingTable.Fold fold) {
    int named = fold.reason().isEmpty() ? NAMED : NAMED_UNREAD;
    int more = fold.rows().size() - named;
    return "%s (%s): %s%s.%s"
        .formatted(
            fold.title(),
            Words.number(fold.rows().size()),
            fold.rows().stream()
                .limit(named)
                .map(RankingRow::topic)
                .collect(Collectors.joining(", ")),
            more > 0 ? " and " + Words.number(more) + " more" : "",
            fold.reason().isEmpty() ? "" : " " + fold.reason());
  }

  private static List<String> brokers(List<RankingTable.Broker> brokers) {
    List<List<String>> table = new ArrayList<>();
    table.add(List.of("broker", "leads", "records/s", "", "kB/s", "", "busiest partition"));
    for (RankingTable.Broker broker : brokers) {
      table.add(
          List.of(
              broker.name(),
              broker.partitions(),
              broker.records(),
              broker.ratio(),
              broker.bytes(),
              broker.bytesRatio(),
              broker.busiest()));
    }
    return TextTable.of(table, column -> column >= 1 && column <= 5);
  }
}
