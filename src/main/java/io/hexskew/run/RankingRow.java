package io.hexskew.run;

import io.hexskew.key.Shown;
import io.hexskew.model.ClusterView.Consumption;
import io.hexskew.model.ClusterView.Holder;
import io.hexskew.model.Words;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A ranked topic in words, for the terminal and the report. What is not known is empty.
 *
 * @param cause or why there is no verdict
 * @param consumers a sentence or two on each group that lags on the hot partition or holds it
 */
public record RankingRow(
    String topic,
    Findings.Outcome outcome,
    boolean resolved,
    String verdict,
    String ratio,
    String bytesRatio,
    String partition,
    String cause,
    String key,
    String lagging,
    String summary,
    List<String> consumers) {
  private static final int GROUPS_IN_A_CELL = 2;
  private static final int LISTED = 8;

  static RankingRow of(RankedTopic topic, Ranking ranking) {
    RankedTopic.Hot hot = topic.hot();
    NoVerdict reason = topic.findings().noVerdict();
    List<Consumption> groups = ranking.consumption(topic);
    return new RankingRow(
        topic.topic(),
        topic.findings().outcome(),
        topic.resolved(),
        verdict(topic),
        times(topic.ratio()),
        times(topic.bytesRatio()),
        hot == null ? "" : hot.partition() + " of " + topic.scope().partitions(),
        reason != null ? reason.kind().label() : hot == null ? "" : Words.name(hot.cause()),
        key(topic.topKey()),
        lagging(groups.stream().filter(Consumption::lagging).toList()),
        topic.summary(),
        groups.stream()
            .filter(group -> group.lagging() || group.holder() != null)
            .map(RankingRow::consumer)
            .toList());
  }

  static String times(@Nullable Double ratio) {
    return ratio == null ? "" : Words.times(ratio);
  }

  private static String verdict(RankedTopic topic) {
    return switch (topic.findings().outcome()) {
      case SKEWED -> topic.resolved() ? "Skewed, now resolved" : "Skewed";
      case BALANCED -> topic.rising() == null ? "No alert" : "No alert yet";
      case UNJUDGED -> "No verdict";
    };
  }

  private static String key(BusiestKey.@Nullable Found key) {
    if (key == null) {
      return "";
    }
    String place = key.place();
    return Shown.key(key.key())
        + (place == null ? "" : " " + place)
        + ", "
        + Words.percent(key.share());
  }

  private static String lagging(List<Consumption> groups) {
    String first =
        groups.stream()
            .limit(GROUPS_IN_A_CELL)
            .map(
                group ->
                    Shown.key(group.group())
                        + " "
                        + behind(group)
                        + (group.everywhere() ? " (everywhere)" : ""))
            .collect(Collectors.joining(", "));
    return first + more(groups.size(), GROUPS_IN_A_CELL, "");
  }

  private static String consumer(Consumption group) {
    String name = "Group " + Shown.key(group.group());
    Long records = group.records();
    String lag =
        group.lagging() && records != null
            ? " is %s behind there, by %s%s."
                .formatted(
                    behind(group),
                    Words.count(records, "record"),
                    group.everywhere() ? ", and also behind on most other partitions" : "")
            : group.seconds() == null ? "'s lag there is not known." : " keeps up there.";
    Holder holder = group.holder();
    return name + lag + (holder == null ? "" : " " + holds(holder));
  }

  private static String holds(Holder holder) {
    String also =
        holder.also().entrySet().stream()
            .limit(LISTED)
            .map(held -> held.getKey() + " " + numbers(held.getValue()))
            .collect(Collectors.joining("; "));
    return "Its consumer %s on %s holds the partition, and %s."
        .formatted(
            Shown.key(holder.instanceId() == null ? holder.clientId() : holder.instanceId()),
            Shown.key(holder.host()),
            also.isEmpty()
                ? "nothing else"
                : "also " + also + more(holder.also().size(), LISTED, " topics"));
  }

  private static String numbers(List<Integer> partitions) {
    return partitions.stream().limit(LISTED).map(String::valueOf).collect(Collectors.joining(", "))
        + more(partitions.size(), LISTED, "");
  }

  private static String more(int all, int shown, String noun) {
    return all > shown ? " and " + (all - shown) + " more" + noun : "";
  }

  /** Look-ups date an offset to a few percent, so the finer units would be noise. */
  private static String behind(Consumption group) {
    Double seconds = group.seconds();
    Duration age = Duration.ofSeconds(seconds == null ? 0 : Math.round(seconds));
    ChronoUnit unit =
        age.toDays() > 0
            ? ChronoUnit.HOURS
            : age.toMinutes() >= 5 ? ChronoUnit.MINUTES : ChronoUnit.SECONDS;
    return Words.span(age.truncatedTo(unit));
  }
}
