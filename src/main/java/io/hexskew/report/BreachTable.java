package io.hexskew.report;

import io.hexskew.finding.UtcTime;
import io.hexskew.finding.WindowDigest;
import io.hexskew.model.Words;
import io.hexskew.skew.SkewScores;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A topic's breaches outside its incidents, in words.
 *
 * @param rows oldest first: the longest, while there is room
 * @param leftOut how many more there are, in a sentence; empty if all are listed
 */
record BreachTable(List<Row> rows, String leftOut) {
  private static final int MOST_ROWS = 12;

  /** The last three are those of the window with the highest ratio. */
  record Row(
      String start,
      String breaches,
      String pattern,
      String why,
      String ratio,
      int partition,
      String cause) {}

  /** Null where there is none. */
  static @Nullable BreachTable of(List<Episode> episodes, Rhythm rhythm) {
    List<Episode> passing = episodes.stream().filter(episode -> !episode.alerted()).toList();
    List<Row> rows =
        passing.stream()
            .sorted(Comparator.comparingInt(episode -> -episode.breaches().size()))
            .limit(MOST_ROWS)
            .sorted(Comparator.comparing(Episode::start))
            .map(episode -> row(episode, rhythm.read(episode)))
            .toList();
    int more = passing.size() - rows.size();
    return rows.isEmpty()
        ? null
        : new BreachTable(
            rows, more == 0 ? "" : "Not listed: " + Words.number(more) + " more, none longer.");
  }

  private static Row row(Episode episode, Rhythm.Reading reading) {
    WindowDigest worst =
        Collections.max(
            episode.breaches(), Comparator.comparingDouble(w -> w.scores(w.basis()).ratio()));
    SkewScores scores = worst.scores(worst.basis());
    return new Row(
        UtcTime.of(episode.start()),
        Words.number(episode.breaches().size()),
        reading.kind().words,
        reading.why(),
        Words.times(scores.ratio()),
        scores.hottest(),
        worst.cause().label());
  }
}
