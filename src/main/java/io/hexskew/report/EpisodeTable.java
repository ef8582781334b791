package io.hexskew.report;

import io.hexskew.model.Rule;
import io.hexskew.model.Words;
import io.hexskew.run.Findings;
import io.hexskew.run.WindowDigest;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A topic's episodes in words.
 *
 * @param rows oldest first: those that alerted, and the largest others while there is room
 * @param leftOut how many more there are, in a sentence; empty if all are listed
 */
record EpisodeTable(String tally, List<Row> rows, String leftOut) {
  private static final int MOST_ROWS = 12;

  record Row(
      String start,
      String length,
      String kind,
      String why,
      String breaches,
      String ratio,
      int partition,
      String cause,
      String fired) {}

  /** Null where there is no incident and no breach. */
  static @Nullable EpisodeTable of(
      List<WindowDigest> windows, List<Findings.Incident> incidents, Rule rule) {
    List<Episode> episodes = Episode.find(windows, incidents, rule);
    if (episodes.isEmpty()) {
      return null;
    }
    Rhythm rhythm = new Rhythm(windows);
    long listed =
        Math.max(MOST_ROWS, Math.min(200, episodes.stream().filter(Episode::alerted).count()));
    List<Row> rows =
        episodes.stream()
            .sorted(
                Comparator.comparing(Episode::alerted)
                    .thenComparing(e -> e.breaches().size())
                    .reversed())
            .limit(listed)
            .sorted(Comparator.comparing(Episode::start))
            .map(e -> row(e, rhythm.read(e), rule))
            .toList();
    int more = episodes.size() - rows.size();
    return new EpisodeTable(
        tally(episodes, rhythm),
        rows,
        more == 0 ? "" : "Not listed: " + Words.count(more, "smaller episode") + ".");
  }

  private static String tally(List<Episode> episodes, Rhythm rhythm) {
    Map<Rhythm.Kind, Long> kinds =
        episodes.stream()
            .collect(
                Collectors.groupingBy(
                    e -> rhythm.read(e).kind(), TreeMap::new, Collectors.counting()));
    StringJoiner text = new StringJoiner(", ");
    kinds.forEach(
        (kind, n) ->
            text.add(
                Words.count(n, kind.words + (kind == Rhythm.Kind.STRUCTURAL ? " episode" : ""))));
    return text.toString();
  }

  private static Row row(Episode episode, Rhythm.Reading reading, Rule rule) {
    Findings.Incident incident = episode.incident();
    Optional<WindowDigest> worst =
        episode.judged().stream().max(Comparator.comparingDouble(w -> Windows.strain(w, rule)));
    return new Row(
        Windows.time(episode.start()),
        Words.span(episode.length()),
        reading.kind().words,
        reading.why(),
        Words.number(episode.breaches().size()) + " of " + Words.number(episode.judged().size()),
        worst.map(w -> Words.times(w.ratio())).orElse(""),
        incident != null
            ? incident.latest().hotPartition()
            : worst.orElseThrow().spread().hottest(),
        Words.name(incident != null ? incident.latest().cause() : worst.orElseThrow().cause()),
        incident == null ? "" : Windows.time(incident.fired()));
  }
}
