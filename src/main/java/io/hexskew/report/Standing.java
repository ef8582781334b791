package io.hexskew.report;

import io.hexskew.model.Verdict;
import io.hexskew.model.Words;
import io.hexskew.run.Findings;
import io.hexskew.run.TopicRun;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A topic's findings as the page shows them.
 *
 * @param tone the CSS class that colours the verdict
 * @param warnings the caveats that put the verdict in doubt
 * @param notes the others
 * @param incidents the latest first
 * @param earlier the incidents that would push the charts off the screen; null where there is none
 */
record Standing(
    String tone,
    String label,
    String headline,
    List<String> warnings,
    List<String> notes,
    List<IncidentView> incidents,
    @Nullable Earlier earlier) {
  private static final int SHOWN = 2;
  private static final int MOST_FOLDED = 200;

  record Earlier(String title, List<IncidentView> incidents) {}

  static Standing of(TopicRun run, Findings findings, List<Episode> episodes, Rhythm rhythm) {
    List<IncidentView> all = new ArrayList<>();
    for (Episode episode : episodes) {
      if (episode.incident() != null) {
        all.add(IncidentView.of(episode.incident(), rhythm.read(episode)));
      }
    }
    Collections.reverse(all);
    boolean doubtful =
        findings.outcome() == Findings.Outcome.UNJUDGED
            || run.overview().count(window -> window.verdict() == Verdict.INCOMPLETE) > 0;
    Map<Boolean, List<String>> warns =
        findings.caveats().stream()
            .collect(Collectors.partitioningBy(c -> doubtful && !run.scope().notes().contains(c)));
    boolean over =
        findings.outcome() == Findings.Outcome.SKEWED && !all.isEmpty() && !all.get(0).open();
    return new Standing(
        over ? "resolved" : Words.name(findings.outcome()),
        switch (findings.outcome()) {
          case SKEWED -> over ? "Skewed, now resolved" : "Skewed";
          case BALANCED -> "No alert";
          case UNJUDGED -> "No verdict";
        },
        findings.headline(),
        warns.getOrDefault(true, List.of()),
        warns.getOrDefault(false, List.of()),
        all.stream().limit(SHOWN).toList(),
        all.size() > SHOWN ? earlier(all.subList(SHOWN, all.size())) : null);
  }

  private static Earlier earlier(List<IncidentView> rest) {
    String listed = rest.size() > MOST_FOLDED ? "; the latest " + MOST_FOLDED + " are listed" : "";
    return new Earlier(
        Words.count(rest.size(), "earlier incident") + listed,
        rest.stream().limit(MOST_FOLDED).toList());
  }
}
