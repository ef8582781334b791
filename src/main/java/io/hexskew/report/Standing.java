package io.hexskew.report;

import io.hexskew.finding.ConsumerText;
import io.hexskew.finding.Consumers;
import io.hexskew.finding.Finding;
import io.hexskew.finding.NoVerdict;
import io.hexskew.finding.TopicRun;
import io.hexskew.finding.UtcTime;
import io.hexskew.model.Verdict;
import io.hexskew.model.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A topic's finding as the page shows it.
 *
 * @param tone the CSS class that colours the verdict
 * @param said the summary, where neither the headline nor an incident has it; or else empty
 * @param noVerdict with the command that would get one
 * @param groups null where nobody looked at them
 * @param warnings the caveats that put the verdict in doubt
 * @param notes the others
 * @param incidents the latest first
 * @param earlier the incidents that would push the charts off the screen; null where there is none
 */
record Standing(
    String tone,
    String label,
    String headline,
    String said,
    @Nullable NoVerdict noVerdict,
    @Nullable Groups groups,
    List<String> warnings,
    List<String> notes,
    List<IncidentView> incidents,
    @Nullable Earlier earlier) {
  private static final int SHOWN = 2;
  private static final int MOST_FOLDED = 200;

  /** {@code when} says at what time {@code lines} held. */
  record Groups(String when, boolean hurt, List<String> lines) {
    static @Nullable Groups of(Finding finding) {
      Consumers consumers = finding.consumers();
      return consumers == null
          ? null
          : new Groups(
              "measured at "
                  + UtcTime.of(consumers.at())
                  + " UTC"
                  + (consumers.current() ? "" : ", long after this range"),
              finding.hurts(),
              new ConsumerText(consumers).all());
    }
  }

  record Earlier(String title, List<IncidentView> incidents) {}

  static Standing of(TopicRun run, Finding finding, List<Episode> episodes, Rhythm rhythm) {
    List<IncidentView> all = new ArrayList<>();
    for (Episode episode : episodes) {
      if (episode.incident() != null) {
        all.add(IncidentView.of(episode.incident(), finding, rhythm.read(episode)));
      }
    }
    Collections.reverse(all);
    boolean doubtful =
        finding.outcome() == Finding.Outcome.UNJUDGED
            || run.overview().count(window -> window.verdict() == Verdict.INCOMPLETE) > 0;
    Map<Boolean, List<String>> warns =
        finding.caveats().stream()
            .collect(Collectors.partitioningBy(c -> doubtful && !run.scope().notes().contains(c)));
    boolean inHeadline = finding.summary().startsWith(finding.headline());
    return new Standing(
        tone(finding.state(), finding.hurts()),
        finding.label(),
        inHeadline ? finding.summary() : finding.headline(),
        inHeadline || finding.incident() != null ? "" : finding.summary(),
        finding.noVerdict(),
        Groups.of(finding),
        warns.getOrDefault(true, List.of()),
        warns.getOrDefault(false, List.of()),
        all.stream().limit(SHOWN).toList(),
        all.size() > SHOWN ? earlier(all.subList(SHOWN, all.size())) : null);
  }

  static String tone(Finding.State state, boolean hurts) {
    return hurts
        ? "skewed"
        : switch (state) {
          case SKEWED -> "skewed";
          case RECOVERING, RESOLVED -> "resolved";
          case RISING, CALM -> "balanced";
          case UNJUDGED -> "unjudged";
        };
  }

  private static Earlier earlier(List<IncidentView> rest) {
    String listed = rest.size() > MOST_FOLDED ? "; the latest " + MOST_FOLDED + " are listed" : "";
    return new Earlier(
        Words.count(rest.size(), "earlier incident") + listed,
        rest.stream().limit(MOST_FOLDED).toList());
  }
}
