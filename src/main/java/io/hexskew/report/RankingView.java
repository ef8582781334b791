package io.hexskew.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.finding.Ranking;
import io.hexskew.finding.RankingRow;
import io.hexskew.finding.RankingTable;
import io.hexskew.model.Words;
import java.net.URLEncoder;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What {@code ranking.mustache} reads.
 *
 * @param top null where no topic stands out
 */
record RankingView(
    String lead,
    String measured,
    String headline,
    String range,
    @Nullable Rows top,
    List<Fold> folds,
    @Nullable Brokers load,
    List<String> problems) {

  /** Only a scan looks at consumer groups. */
  record Rows(@Nullable String lagHeading, List<Row> rows) {}

  /** {@code link} is null where the topic has no section on the page. */
  record Row(RankingRow row, String tone, @Nullable String link) {}

  record Fold(String title, String reason, Rows table) {}

  record Brokers(List<RankingTable.Broker> brokers) {}

  /** Where every topic has a section, none is folded. */
  static RankingView of(Ranking ranking, List<TopicView> sections) {
    Set<String> shown = sections.stream().map(TopicView::topic).collect(Collectors.toSet());
    RankingTable table =
        RankingTable.of(ranking, topic -> sections.size() == ranking.topics().size());
    String lagHeading =
        ranking.cluster() == null ? null : StringUtils.capitalize(table.lagHeading());
    return new RankingView(
        table.lead(),
        table.measured(),
        table.headline(),
        table.range(),
        table.rows().isEmpty() ? null : rows(table.rows(), lagHeading, shown),
        table.folds().stream()
            .map(
                fold ->
                    new Fold(
                        fold.title() + " (" + Words.number(fold.rows().size()) + ")",
                        fold.reason(),
                        rows(fold.rows(), lagHeading, shown)))
            .toList(),
        table.brokers().isEmpty() ? null : new Brokers(table.brokers()),
        table.problems());
  }

  private static Rows rows(List<RankingRow> rows, @Nullable String lagHeading, Set<String> shown) {
    return new Rows(
        lagHeading,
        rows.stream()
            .map(
                row ->
                    new Row(
                        row,
                        Standing.tone(row.state(), row.hurts()),
                        shown.contains(row.topic()) ? link(row.topic()) : null))
            .toList());
  }

  /** The name that a run gives to files may be any text. */
  private static String link(String topic) {
    return "#topic-" + URLEncoder.encode(topic, UTF_8).replace("+", "%20");
  }
}
