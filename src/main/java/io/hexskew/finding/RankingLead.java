package io.hexskew.finding;

import static java.util.Objects.requireNonNull;

import io.hexskew.key.Shown;
import io.hexskew.model.ClusterView;
import io.hexskew.model.Words;
import java.util.List;
import java.util.stream.Stream;

/** The first thing to say of a cluster: who is hurt, or that nobody is. */
record RankingLead(Ranking ranking) {

  String sentence() {
    List<Finding> hurting = ranking.topics().stream().filter(Finding::hurts).toList();
    if (!hurting.isEmpty()) {
      int more = hurting.size() - 1;
      return hurt(hurting.get(0))
          + (more == 0
              ? ""
              : " Consumers are also behind on " + Words.count(more, "other topic") + ".");
    }
    List<Finding> skewed = ranking.topics().stream().filter(Finding::skewedNow).toList();
    long unjudged = ranking.topics().stream().filter(topic -> topic.noVerdict() != null).count();
    String skew =
        switch (skewed.size()) {
          case 0 ->
              unjudged == ranking.topics().size()
                  ? "No topic could be judged."
                  : "No topic%s is skewed at the end of the range."
                      .formatted(unjudged > 0 ? " that could be judged" : "");
          case 1 -> "The load of " + skewed.get(0).topic() + " is uneven.";
          default ->
              "The load of %s is uneven, most of all that of %s."
                  .formatted(Words.count(skewed.size(), "topic"), skewed.get(0).topic());
        };
    return nobodyHurt() + skew;
  }

  String measured() {
    ClusterView cluster = ranking.cluster();
    if (cluster == null || consumers().findAny().isEmpty()) {
      return "";
    }
    return "Lag was measured at %s UTC%s."
        .formatted(
            UtcTime.of(cluster.at()),
            isOfAnotherTime()
                ? ", long after the range ended, so it says nothing about that time"
                : "");
  }

  boolean isOfAnotherTime() {
    return consumers().anyMatch(groups -> !groups.current());
  }

  private static String hurt(Finding topic) {
    ClusterView.Consumption group = requireNonNull(topic.consumers()).hurt().get(0);
    Finding.Hot hot = topic.hot();
    String skew =
        hot != null && topic.skewedNow()
            ? ", where one partition takes %s its fair share"
                .formatted(Words.times(topic.figures().ratio(hot.basis())))
            : topic.outcome() == Finding.Outcome.BALANCED ? ", which is not skewed" : "";
    return "Consumer group %s is %s behind on %s%s."
        .formatted(Shown.key(group.group()), ConsumerText.behind(group), topic.topic(), skew);
  }

  /** Said only where the groups were looked at in time. */
  private String nobodyHurt() {
    if (consumers().findAny().isEmpty() || isOfAnotherTime()) {
      return "";
    }
    if (consumers().anyMatch(groups -> !groups.complete())) {
      return "Some consumer groups could not be checked, and none of the others is behind. ";
    }
    if (consumers().allMatch(groups -> groups.groups().isEmpty())) {
      return "No consumer group was found. ";
    }
    long stopped =
        consumers()
            .flatMap(groups -> groups.stopped().stream())
            .map(ClusterView.Consumption::group)
            .distinct()
            .count();
    return stopped == 0
        ? "No running consumer group is behind. "
        : "No running consumer group is behind, but %s %s stopped. "
            .formatted(Words.number(stopped), stopped == 1 ? "has" : "have");
  }

  private Stream<Consumers> consumers() {
    return ranking.topics().stream().flatMap(topic -> Stream.ofNullable(topic.consumers()));
  }
}
