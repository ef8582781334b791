package io.hexskew.run;

import io.hexskew.model.Alert;
import io.hexskew.model.Verdict;
import io.hexskew.model.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a run says of one topic, in words. It calls a topic balanced only where that was
 * established.
 *
 * @param incidents there may be none on a skewed topic, in a range too short for the lasting test
 * @param noVerdict present where the outcome is {@code UNJUDGED}
 * @param caveats what limits the headline; a reader must see them beside it
 */
public record Findings(
    Outcome outcome,
    String headline,
    List<Incident> incidents,
    List<String> caveats,
    @Nullable NoVerdict noVerdict) {

  public enum Outcome {
    SKEWED,
    BALANCED,
    /** No verdict can be trusted, and the headline says why. */
    UNJUDGED
  }

  /**
   * @param worst its latest record of the highest severity, the resolving one aside
   * @param latest its latest record, the resolving one aside
   * @param until when it resolved, or the run's end where it is still {@code open}
   */
  public record Incident(Alert worst, Alert latest, Instant fired, Instant until, boolean open) {
    public Instant since() {
      return worst.since();
    }

    public Duration duration() {
      return Duration.between(since(), until);
    }

    private Incident then(Alert alert) {
      if (alert.status() == Alert.Status.RESOLVED) {
        return new Incident(worst, latest, fired, alert.at(), false);
      }
      boolean milder = alert.severity().compareTo(worst.severity()) < 0;
      return new Incident(milder ? worst : alert, alert, fired, until, true);
    }
  }

  public static Findings of(TopicRun run) {
    List<String> caveats = caveats(run);
    List<Incident> incidents = incidents(run);
    if (!incidents.isEmpty()) {
      if (run.problem() != null) {
        caveats.add(0, "It was not read to the end. " + run.problem());
      }
      return new Findings(Outcome.SKEWED, skewed(run.topic(), incidents), incidents, caveats, null);
    }
    NoVerdict reason = unread(run).or(() -> new NoVerdictReasons(run).first()).orElse(null);
    UnalertedSkew skew = new UnalertedSkew(run);
    if (reason == null) {
      Optional<String> steady = skew.steady();
      if (steady.isPresent()) {
        String headline = run.topic() + " is skewed: " + steady.get();
        return new Findings(Outcome.SKEWED, headline, incidents, caveats, null);
      }
      reason = skew.unsettledBytes().orElse(null);
    }
    if (reason != null) {
      String headline = "No verdict on " + run.topic() + ": " + reason.text();
      return new Findings(Outcome.UNJUDGED, headline, incidents, caveats, reason);
    }
    skew.atTheEnd().ifPresent(sentence -> caveats.add(0, sentence));
    return new Findings(Outcome.BALANCED, balanced(run), incidents, caveats, null);
  }

  private static Optional<NoVerdict> unread(TopicRun run) {
    if (run.problem() != null) {
      return Optional.of(
          new NoVerdict(NoVerdict.Kind.UNREAD, "it could not be read. " + run.problem()));
    }
    if (run.overview().all().total() > 0
        || run.overview().count(w -> w.verdict() == Verdict.INCOMPLETE) > 0) {
      return Optional.empty();
    }
    return Optional.of(
        new NoVerdict(
            NoVerdict.Kind.EMPTY,
            "it is empty, or has no record in a finished window of the range."));
  }

  private static String skewed(String topic, List<Incident> incidents) {
    Duration total =
        incidents.stream().map(Incident::duration).reduce(Duration.ZERO, Duration::plus);
    boolean open = incidents.get(incidents.size() - 1).open();
    return "%s %s skewed: %s, for %s%s%s."
        .formatted(
            topic,
            open ? "is" : "was",
            Words.count(incidents.size(), "incident"),
            Words.span(total),
            incidents.size() > 1 ? " in all" : "",
            open ? " and still firing at the end" : " and resolved before the end");
  }

  private static String balanced(TopicRun run) {
    long breaches = run.overview().count(w -> w.verdict() == Verdict.BREACH);
    String breached =
        breaches == 0
            ? "none breached"
            : "%s breached, but never %s in a row%s"
                .formatted(
                    Words.number(breaches),
                    run.rule().consecutive(),
                    run.rule().testsLasting() ? " above the topic's ordinary load" : "");
    return "No lasting skew in %s: of %s, %s."
        .formatted(run.topic(), Words.count(run.overview().judged(), "judged window"), breached);
  }

  private static List<Incident> incidents(TopicRun run) {
    Map<String, Incident> byId = new LinkedHashMap<>();
    for (Alert alert : run.alerts()) {
      Instant end = run.windows().get(run.windows().size() - 1).end();
      byId.merge(
          alert.id(),
          new Incident(alert, alert, alert.at(), end, true),
          (before, next) -> before.then(alert));
    }
    return List.copyOf(byId.values());
  }

  private static List<String> caveats(TopicRun run) {
    List<String> caveats = new ArrayList<>(run.scope().notes());
    Overview overview = run.overview();
    long events = overview.all().total();
    long late = overview.sum(WindowDigest::late);
    if (late > 0) {
      caveats.add(
          records(late, events)
              + " came out of order by more than the grace, or with no usable timestamp, and counted as late in another window."
              + (late > NoVerdictReasons.DISORDERED_SHARE * events
                  ? " The windows do not show when things happened: raise --grace to cover the disorder, or backfill the source files with --file."
                  : ""));
    }
    long unkeyed = overview.sum(WindowDigest::unkeyed);
    if (unkeyed > 0) {
      caveats.add(
          records(unkeyed, events)
              + " counted as unkeyed: their key is null or empty, or holds no cell where others do.");
    }
    long blind = overview.count(WindowDigest::wrongClocks);
    if (blind > 0) {
      caveats.add(
          Words.count(blind, "window")
              + " went unjudged because of wrong clocks: no record is lost, but timestamps cannot tell when many of them arrived.");
    }
    long lost = overview.count(w -> w.verdict() == Verdict.INCOMPLETE) - blind;
    if (lost > 0) {
      caveats.add(
          Words.count(lost, "window")
              + " lost records before they could be read, and went unjudged.");
    }
    return caveats;
  }

  private static String records(long some, long of) {
    return Words.count(some, "record") + " (" + Words.percent((double) some / of) + ")";
  }
}
