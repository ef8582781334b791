package io.hexskew.report;

import io.hexskew.model.CountMode;
import io.hexskew.model.Manifest;
import io.hexskew.model.Rule;
import io.hexskew.model.Scope;
import io.hexskew.run.Findings;
import io.hexskew.run.Overview;
import io.hexskew.run.RunFolder;
import io.hexskew.run.TopicRun;
import io.hexskew.run.WindowDigest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the page shows of one topic. The templates read its components and methods by name.
 *
 * @param number its place in the page, which links use since a topic's name may be any text
 * @param whatIfs empty where they would say nothing
 * @param noCells why there is no map; empty if there is one, or no record to put on it
 */
record TopicView(
    int number,
    String topic,
    Standing standing,
    List<Fact> facts,
    @Nullable EpisodeTable episodes,
    List<WhatIf> whatIfs,
    @Nullable Histogram histogram,
    String noCells,
    Drawings drawings) {

  static TopicView of(RunFolder run, int index) {
    Manifest manifest = run.manifest();
    Scope scope = manifest.topics().get(index);
    TopicRun topic = run.read(scope.topic());
    Rule rule = topic.rule();
    Budget budget = Budget.forOneOf(manifest.topics().size());
    Overview overview = topic.overview();
    List<WindowDigest> windows = overview.windows();
    Findings findings = Findings.of(topic);
    Maps maps = Maps.of(run, scope.topic(), overview, budget);
    return new TopicView(
        index + 1,
        scope.topic(),
        Standing.of(findings),
        Fact.of(topic, manifest.routing()),
        EpisodeTable.of(windows, findings.incidents(), rule),
        whatIfs(findings, windows, rule),
        maps.histogram(),
        maps.wholeRun() == null ? whyNoCells(topic.options().count(), windows) : "",
        new Drawings(
            rule.threshold(),
            rule.ratioThreshold(),
            findings.incidents().stream().map(Drawings.Span::of).toList(),
            windows.isEmpty()
                ? null
                : Timeline.of(
                    windows, action -> run.forEachWindow(scope.topic(), action), rule, budget),
            maps.wholeRun(),
            maps.breaches()));
  }

  /** Without a verdict, tables of zeros would read as good news. */
  private static List<WhatIf> whatIfs(Findings findings, List<WindowDigest> windows, Rule rule) {
    List<WhatIf> tables = WhatIf.of(windows, rule);
    boolean misleading =
        findings.outcome() == Findings.Outcome.UNJUDGED
            && tables.stream().noneMatch(WhatIf::firesAnywhere);
    return misleading ? List.of() : tables;
  }

  private static String whyNoCells(CountMode count, List<WindowDigest> windows) {
    if (windows.stream().allMatch(window -> window.events() == 0)) {
      return "";
    }
    return count == CountMode.OFFSETS
        ? "This run counted offsets and read no records, so its cells are unknown."
            + " For the map, run the backfill again with --count records."
        : "No record had a readable cell. Run hexskew inspect to see how the topic is keyed.";
  }

  @Nullable Timeline timeline() {
    return drawings.timeline();
  }

  boolean hasWhatIfs() {
    return !whatIfs.isEmpty();
  }

  boolean hasBreachMap() {
    return drawings.breaches() != null;
  }

  String threshold() {
    return drawings.threshold().toPlainString();
  }

  String ratioThreshold() {
    return drawings.ratioThreshold().toPlainString();
  }
}
