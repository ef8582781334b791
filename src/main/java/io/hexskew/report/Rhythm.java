package io.hexskew.report;

import io.hexskew.finding.Finding;
import io.hexskew.finding.WindowDigest;
import io.hexskew.model.Alert;
import io.hexskew.model.Verdict;
import io.hexskew.model.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * When a topic breaches, over a whole run. It tells bursts, daily peaks and structural skew apart.
 */
final class Rhythm {
  private static final int HOURS = 24;
  private static final double MOSTLY = 0.8;
  private static final Duration LONGEST_BURST = Duration.ofHours(2);

  enum Kind {
    STRUCTURAL("structural"),
    DAILY_PEAK("daily peak"),
    BURST("burst");

    final String words;

    Kind(String words) {
      this.words = words;
    }
  }

  /** What an episode is, and the evidence for calling it so. */
  record Reading(Kind kind, String why) {}

  private final long judged;
  private final long breaches;

  /**
   * By hour of the day: the days on which it was judged, and those with a breach within an hour.
   */
  private final int[] daysJudged = new int[HOURS];

  private final int[] daysBreached = new int[HOURS];

  /** Peaks need troughs: a topic that breaches now and then all day long has none. */
  private final boolean hasTrough;

  Rhythm(List<WindowDigest> windows) {
    List<WindowDigest> judgedWindows = windows.stream().filter(w -> w.verdict().judged()).toList();
    List<WindowDigest> breaching =
        windows.stream().filter(w -> w.verdict() == Verdict.BREACH).toList();
    judged = judgedWindows.size();
    breaches = breaching.size();
    Set<Long> breached = hours(breaching);
    for (long hour : hours(judgedWindows)) {
      // An hour either way allows for a peak that drifts, and daylight saving.
      boolean near = LongStream.rangeClosed(hour - 1, hour + 1).anyMatch(breached::contains);
      daysJudged[ofDay(hour)]++;
      daysBreached[ofDay(hour)] += near ? 1 : 0;
    }
    long hoursJudged = Arrays.stream(daysJudged).filter(days -> days > 0).count();
    hasTrough = 3 * IntStream.range(0, HOURS).filter(this::recurs).count() <= 2 * hoursJudged;
  }

  Reading read(Episode episode) {
    int own = episode.breaches().size();
    String unbroken = "did not clear for " + Words.span(episode.length());

    Finding.Incident incident = episode.incident();
    if (incident != null && incident.worst().kind() == Alert.Kind.LASTING) {
      return new Reading(Kind.STRUCTURAL, "one partition is hot in most hours");
    }
    if (episode.alerted() && breaches >= MOSTLY * judged) {
      return new Reading(
          Kind.STRUCTURAL, Words.percent((double) breaches / judged) + " of the run breaches");
    }
    if (episode.alerted() && episode.length().toDays() >= 1) {
      return new Reading(Kind.STRUCTURAL, unbroken);
    }
    int[] recurring =
        episode.breaches().stream()
            .mapToInt(w -> ofDay(hour(w.start())))
            .filter(this::recurs)
            .toArray();
    if (hasTrough && 2 * recurring.length > own) {
      int hour = recurring[recurring.length / 2];
      return new Reading(
          Kind.DAILY_PEAK,
          String.format(
              Locale.ROOT,
              "around %02d:00 on %d of %d days",
              hour,
              daysBreached[hour],
              daysJudged[hour]));
    }
    boolean seenTwice = daysJudged[ofDay(hour(episode.start()))] > 1;
    if (episode.alerted() && episode.timeJudged().compareTo(LONGEST_BURST) > 0) {
      return new Reading(
          Kind.STRUCTURAL, unbroken + (seenTwice ? "" : "; more days may show a daily peak"));
    }
    if (episode.open()) {
      return new Reading(Kind.BURST, "so far: the run ends before it clears");
    }
    return new Reading(
        Kind.BURST, seenTwice ? "no daily pattern" : "the run has no other day to compare");
  }

  private boolean recurs(int hour) {
    return daysBreached[hour] >= 2 && 2 * daysBreached[hour] >= daysJudged[hour];
  }

  private static Set<Long> hours(List<WindowDigest> windows) {
    return windows.stream().map(w -> hour(w.start())).collect(Collectors.toSet());
  }

  private static long hour(Instant time) {
    return Math.floorDiv(time.getEpochSecond(), 3600);
  }

  private static int ofDay(long hour) {
    return Math.floorMod(hour, HOURS);
  }
}
