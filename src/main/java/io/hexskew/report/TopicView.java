package io.hexskew.report;

import io.hexskew.finding.Finding;
import io.hexskew.finding.TopicRun;
import io.hexskew.finding.WindowDigest;
import io.hexskew.model.CountMode;
import io.hexskew.model.Rule;
import io.hexskew.model.Words;
import io.hexskew.page.BaseMap;
import io.hexskew.run.RunFolder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the page shows of one topic. The templates read its components and methods by name.
 *
 * @param whatIfs empty where they would say nothing
 * @param noKeys why no cell or key is listed; empty if some are
 */
record TopicView(
    String topic,
    Standing standing,
    List<Fact> facts,
    @Nullable BreachTable breaches,
    List<WhatIf> whatIfs,
    List<Histogram> histograms,
    String noKeys,
    Drawings drawings) {

  /** Adds to {@code base} what the topic's maps need. */
  static TopicView of(RunFolder run, TopicRun topic, Finding finding, BaseMap base, Budget budget) {
    String name = finding.topic();
    Rule rule = topic.rule();
    List<WindowDigest> windows = topic.windows();

    List<Episode> episodes = Episode.find(windows, finding.incidents(), rule);
    Rhythm rhythm = new Rhythm(windows);
    Focus focus = Focus.of(windows, finding);
    Periods periods = new Periods(topic, finding);
    Timeline timeline =
        windows.isEmpty()
            ? null
            : Timeline.of(windows, topic.lines().windows(), focus, rule, budget);
    List<Periods.Drawing> drawn = periods.drawings(base, budget);
    return new TopicView(
        name,
        Standing.of(topic, finding, episodes, rhythm),
        Fact.of(topic, periods.whole(), run.manifest().routing()),
        BreachTable.of(episodes, rhythm),
        whatIfs(finding, windows, rule),
        periods.histograms(),
        drawn.stream().allMatch(period -> period.cells() == null && period.keys() == null)
            ? whyNoKeys(topic.options().count())
            : "",
        new Drawings(
            rule.threshold(),
            rule.ratioThreshold(),
            rule.testsLasting() ? rule.lastingRatio() : null,
            focus.basis(),
            finding.incidents().stream().map(Drawings.Span::of).toList(),
            timeline,
            drawn));
  }

  /** Without a verdict, tables of zeros would read as good news. */
  private static List<WhatIf> whatIfs(Finding finding, List<WindowDigest> windows, Rule rule) {
    List<WhatIf> tables = WhatIf.of(windows, rule);
    boolean misleading =
        finding.outcome() == Finding.Outcome.UNJUDGED
            && tables.stream().noneMatch(WhatIf::firesAnywhere);
    return misleading ? List.of() : tables;
  }

  private static String whyNoKeys(CountMode count) {
    return count == CountMode.OFFSETS
        ? "This run counted offsets and read no records, so its keys and cells are unknown."
            + " To see them, run the backfill again with --count records."
        : "No record had a key or a position to list. Run hexskew inspect to see what the records hold.";
  }

  @Nullable Timeline timeline() {
    return drawings.timeline();
  }

  boolean hasWhatIfs() {
    return !whatIfs.isEmpty();
  }

  boolean hasLoad() {
    return !drawings.periods().isEmpty();
  }

  boolean hasMap() {
    return drawings.periods().stream().anyMatch(period -> period.atlas() != null);
  }

  String basis() {
    return Words.name(drawings.basis());
  }

  String lastingRatio() {
    return drawings.lastingRatio() == null ? "" : drawings.lastingRatio().toPlainString();
  }

  String threshold() {
    return drawings.threshold().toPlainString();
  }

  String ratioThreshold() {
    return drawings.ratioThreshold().toPlainString();
  }
}
