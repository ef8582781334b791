package io.hexskew.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.finding.Finding;
import io.hexskew.finding.Ranking;
import io.hexskew.model.FailureException;
import io.hexskew.page.BaseMap;
import io.hexskew.page.Page;
import io.hexskew.run.RunFolder;
import io.hexskew.run.RunLayout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes a run's report. */
public final class Report {
  /** Only so many topics, the worst, get charts and a map. */
  static final int MOST_SECTIONS = 20;

  /** What {@code report.mustache} reads. */
  record Model(@Nullable RankingView ranking, List<TopicView> topics) {}

  private Report() {}

  /**
   * Writes {@code report.html} into the run's folder, over any earlier one, and returns its path.
   */
  public static Path write(RunFolder run) {
    return write(run, Ranking.of(run));
  }

  /** The same, where the findings are at hand. */
  public static Path write(RunFolder run, Ranking ranking) {
    Path file = run.path().resolve(RunLayout.REPORT);
    try {
      return Files.write(file, render(run, ranking).getBytes(UTF_8));
    } catch (IOException e) {
      throw new FailureException(
          "Cannot write " + file + ". Check that its folder is writable and the disk has room.");
    }
  }

  private static String render(RunFolder run, Ranking ranking) {
    boolean ranked = run.topics().size() > 1 || run.cluster() != null;
    List<Finding> shown = ranking.topics().stream().limit(MOST_SECTIONS).toList();
    Budget budget = Budget.forOneOf(Math.max(1, shown.size()));
    BaseMap base = new BaseMap();
    List<TopicView> topics =
        shown.stream()
            .map(topic -> TopicView.of(run, ranking.runs().of(topic.topic()), topic, base, budget))
            .toList();
    Path name = run.path().toAbsolutePath().normalize().getFileName();
    Page page = new Page(Report.class, "report", Objects.toString(name, "run")).withCharts();
    if (!base.isEmpty()) {
      page.withMaps(base);
    }
    return page.withData("topics", topics.stream().map(TopicView::drawings).toList())
        .withScripts(
            "scales.js", "time-axis.js", "heat-map.js", "charts.js", "timeline.js", "load.js")
        .withScripts("main.js")
        .withStyles("ranking.css")
        .render(new Model(ranked ? RankingView.of(ranking, topics) : null, topics));
  }
}
