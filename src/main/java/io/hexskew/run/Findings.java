package io.hexskew.run;

import io.hexskew.model.Alert;
import io.hexskew.model.Manifest;
import io.hexskew.model.Rule;
import io.hexskew.model.Tumbling;
import io.hexskew.model.Verdict;
import io.hexskew.model.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * What a run says of one topic, in words. It calls a topic balanced only where that was
 * established.
 *
 * @param caveats what limits the headline; a reader must see them beside it
 */
public record Findings(
    Outcome outcome, String headline, List<Incident> incidents, List<String> caveats) {
  /** With more late records than this, windows no longer show when things happened. */
  private static final double DISORDERED_SHARE = 0.05;

  private static final List<Duration> WINDOW_SIZES =
      LongStream.of(1, 5, 15, 30, 60, 180, 360, 720, 1440, 7 * 1440, 30 * 1440, 365 * 1440)
          .mapToObj(Duration::ofMinutes)
          .toList();

  public enum Outcome {
    SKEWED,
    BALANCED,
    /** No verdict can be trusted: there were no records, too few, or they were out of order. */
    UNJUDGED
  }

  /**
   * @param worst its firing record, or its escalation where there was one
   * @param until when it resolved, or the run's end where it is still {@code open}
   */
  public record Incident(Alert worst, Instant until, boolean open) {
    public Duration duration() {
      return Duration.between(worst.since(), until);
    }
  }

  public static Findings of(
      Manifest manifest, String topic, List<WindowDigest> windows, List<Alert> alerts) {
    List<String> caveats = new ArrayList<>();
    manifest.topics().stream()
        .filter(scope -> scope.topic().equals(topic))
        .forEach(scope -> caveats.addAll(scope.notes()));
    long events = sum(windows, WindowDigest::events);
    if (events == 0) {
      return new Findings(
          Outcome.UNJUDGED,
          "Nothing was judged: "
              + topic
              + " is empty, or has no record in a finished window of the range.",
          List.of(),
          caveats);
    }
    long late = sum(windows, WindowDigest::late);
    boolean disordered = late > DISORDERED_SHARE * events;
    addCaveats(windows, events, late, caveats);
    List<Incident> incidents = incidents(alerts, windows.get(windows.size() - 1).end());
    if (!incidents.isEmpty()) {
      return new Findings(Outcome.SKEWED, skewed(topic, incidents), incidents, caveats);
    }
    long judged =
        windows.size() - count(windows, Verdict.THIN) - count(windows, Verdict.INCOMPLETE);
    String doubt =
        disordered
            ? "No verdict on " + topic + ": its timestamps do not follow the order of its log."
            : tooFew(manifest, windows, judged);
    if (doubt != null) {
      return new Findings(Outcome.UNJUDGED, doubt, incidents, caveats);
    }
    long breaches = count(windows, Verdict.BREACH);
    String headline =
        "No lasting skew in "
            + topic
            + ": of "
            + Words.count(judged, "judged window")
            + (breaches == 0
                ? ", none breached."
                : ", "
                    + Words.number(breaches)
                    + " breached, but never "
                    + manifest.rule().consecutive()
                    + " in a row.");
    return new Findings(Outcome.BALANCED, headline, incidents, caveats);
  }

  private static String skewed(String topic, List<Incident> incidents) {
    Duration total =
        incidents.stream().map(Incident::duration).reduce(Duration.ZERO, Duration::plus);
    boolean open = incidents.get(incidents.size() - 1).open();
    return topic
        + " is skewed: "
        + Words.count(incidents.size(), "incident")
        + ", lasting "
        + Words.span(total)
        + (incidents.size() > 1 ? " in all" : "")
        + (open ? " and still firing at the end." : ".");
  }

  private static List<Incident> incidents(List<Alert> alerts, Instant end) {
    Map<String, Incident> byId = new LinkedHashMap<>();
    for (Alert alert : alerts) {
      byId.merge(
          alert.id(),
          new Incident(alert, end, true),
          (before, next) ->
              alert.status() == Alert.Status.RESOLVED
                  ? new Incident(before.worst(), alert.at(), false)
                  : next);
    }
    return List.copyOf(byId.values());
  }

  private static void addCaveats(
      List<WindowDigest> windows, long events, long late, List<String> caveats) {
    if (late > 0) {
      caveats.add(
          Words.count(late, "record")
              + " ("
              + Words.percent((double) late / events)
              + ") came out of order by more than the grace, or with no usable timestamp, and counted as late in another window."
              + (late > DISORDERED_SHARE * events
                  ? " The windows do not show when things happened: raise --grace to cover the disorder, or backfill the source files with --file."
                  : ""));
    }
    long unkeyed = sum(windows, WindowDigest::unkeyed);
    if (unkeyed > 0) {
      caveats.add(
          Words.count(unkeyed, "record")
              + " ("
              + Words.percent((double) unkeyed / events)
              + ") had no readable H3 cell and counted as unkeyed.");
    }
    long incomplete = count(windows, Verdict.INCOMPLETE);
    if (incomplete > 0) {
      caveats.add(
          Words.count(incomplete, "window")
              + " lost records before they could be read, and went unjudged.");
    }
  }

  /** Why the rule could not have fired, whatever the skew; null where it could. */
  private static @Nullable String tooFew(
      Manifest manifest, List<WindowDigest> windows, long judged) {
    Rule rule = manifest.rule();
    int partitions = windows.get(windows.size() - 1).partitions();
    if (!rule.canBreachOn(partitions)) {
      return "Nothing could fire: on "
          + Words.count(partitions, "partition")
          + " the thresholds cannot be crossed.";
    }
    if (judged >= rule.consecutive()) {
      return null;
    }
    String lead =
        judged == 0
            ? "Nothing was judged: "
            : "Too little was judged: an alert takes "
                + rule.consecutive()
                + " judged windows, the run has "
                + judged
                + ", and ";
    if (count(windows, Verdict.THIN) == 0) {
      return lead + "the range holds no other whole window.";
    }
    long least = rule.minEventsOn(partitions);
    String thin =
        lead
            + (judged == 0 ? "every window" : "every other")
            + " was thin, with fewer than "
            + Words.count(least, "event")
            + ". ";
    return WINDOW_SIZES.stream()
        .filter(
            size ->
                size.compareTo(manifest.window()) > 0
                    && holdsMostEvents(windows, Tumbling.of(size), least))
        .findFirst()
        .map(size -> thin + "--window " + Words.span(size) + " would do.")
        .orElse(thin + "No window size would do for so few records.");
  }

  /** Whether most events would lie in windows of this size that are not thin. */
  private static boolean holdsMostEvents(List<WindowDigest> windows, Tumbling larger, long least) {
    Map<Long, Long> merged = new HashMap<>();
    windows.forEach(
        w -> merged.merge(larger.start(w.start().toEpochMilli()), w.events(), Long::sum));
    return merged.values().stream().mapToLong(events -> events >= least ? events : -events).sum()
        > 0;
  }

  private static long count(List<WindowDigest> windows, Verdict verdict) {
    return sum(windows, w -> w.verdict() == verdict ? 1 : 0);
  }

  private static long sum(List<WindowDigest> windows, ToLongFunction<WindowDigest> figure) {
    return windows.stream().mapToLong(figure).sum();
  }
}
