package io.hexskew.report;

import io.hexskew.finding.Ranking;
import io.hexskew.finding.RankingRow;
import io.hexskew.finding.RankingTable;
import io.hexskew.model.Words;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What {@code ranking.mustache} reads.
 *
 * @param top null where no topic stands out
 */
record RankingView(
    String headline,
    String range,
    @Nullable Rows top,
    List<Fold> folds,
    @Nullable Brokers load,
    List<String> problems) {

  /** Only a scan looks at consumer groups. */
  record Rows(boolean groups, List<Row> rows) {}

  /** {@code section} is null where the topic has none on the page. */
  record Row(RankingRow row, String tone, @Nullable Integer section) {}

  record Fold(String title, String reason, Rows table) {}

  record Brokers(List<RankingTable.Broker> brokers) {}

  /** Where every topic has a section, none is folded. */
  static RankingView of(Ranking ranking, List<TopicView> sections) {
    Map<String, Integer> numbers =
        sections.stream().collect(Collectors.toMap(TopicView::topic, TopicView::number));
    RankingTable table =
        RankingTable.of(ranking, topic -> sections.size() == ranking.topics().size());
    return new RankingView(
        table.headline(),
        table.range(),
        table.rows().isEmpty() ? null : rows(table.rows(), ranking.cluster() != null, numbers),
        table.folds().stream()
            .map(
                fold ->
                    new Fold(
                        fold.title() + " (" + Words.number(fold.rows().size()) + ")",
                        fold.reason(),
                        rows(fold.rows(), false, numbers)))
            .toList(),
        table.brokers().isEmpty() ? null : new Brokers(table.brokers()),
        table.problems());
  }

  private static Rows rows(List<RankingRow> rows, boolean groups, Map<String, Integer> sections) {
    return new Rows(
        groups,
        rows.stream()
            .map(row -> new Row(row, Standing.tone(row.state()), sections.get(row.topic())))
            .toList());
  }
}
