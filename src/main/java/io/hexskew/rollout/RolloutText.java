package io.hexskew.rollout;

import io.hexskew.model.Words;
import io.hexskew.routing.internal.RoutingLog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A rollout's stages, holds and refusals in words. */
final class RolloutText {
  static final String WAIVER =
      "--allow-reorder moves the keys all the same, and gives up that order.";

  private static final int MOST_NAMED = 12;

  private RolloutText() {}

  /** A line for each stage from {@code first} on. */
  static String stages(List<Stage> stages, int first) {
    return IntStream.range(first, stages.size())
        .mapToObj(index -> stage(stages, index))
        .collect(Collectors.joining("\n"));
  }

  static String stage(List<Stage> stages, int index) {
    Stage stage = stages.get(index);
    int switches = stage.made() - (index == 0 ? 0 : stages.get(index - 1).made());
    String what =
        stage.sources().isEmpty()
            ? "only keys that the sample missed"
            : "about %s of the records from %s to %s, for a ratio near %s"
                .formatted(
                    Words.percent(stage.share()),
                    partitions(stage.sources()),
                    partitions(stage.targets()),
                    Words.decimal(stage.ratio(), 2));
    return "Stage %d of %d moves %s, in %d switch%s."
        .formatted(index + 1, stages.size(), what, switches, switches == 1 ? "" : "es");
  }

  /**
   * @param members those that did not answer; none where the group has no members
   */
  static String unordered(String group, List<String> members, RolloutConfig config) {
    return members.isEmpty()
        ? "Group %s has no members, as a Flink job or a stopped application has, and no OrderedConsumer answered for it."
            .formatted(group)
        : "Group %s would read moved keys out of order: %s did not answer. Each member needs OrderedConsumer, hexskew.routing.follow=%s, and Write on topic %s."
            .formatted(
                group,
                some(members),
                config.routingTopic(),
                RoutingLog.answerTopic(config.routingTopic()));
  }

  static String tooLong(String group, double millis, Map<Integer, Long> unread, Duration maxHold) {
    String hold =
        Double.isInfinite(millis)
            ? "with no end in sight"
            : "for about " + Words.span(Duration.ofSeconds((long) Math.ceil(millis / 1000)));
    String why =
        unread.isEmpty()
            ? "producers take that long to acknowledge"
            : "it has yet to commit " + offsets(unread);
    return "Group %s would hold the partitions that take keys %s, and --max-hold is %s: %s."
        .formatted(group, hold, Words.span(maxHold), why);
  }

  /** A line for each group. */
  static String holds(List<Holds.Open> open) {
    List<String> lines = new ArrayList<>();
    Holds.unread(open)
        .forEach(
            (group, unread) -> {
              Set<Integer> held = new TreeSet<>();
              open.stream()
                  .filter(hold -> hold.group().equals(group))
                  .forEach(hold -> held.addAll(hold.barrier().holds().keySet()));
              lines.add(
                  "In group %s, OrderedConsumer holds %s until %s."
                      .formatted(
                          group,
                          partitions(held),
                          unread.isEmpty()
                              ? "the switch is finished"
                              : "it has committed " + offsets(unread)));
            });
    return String.join("\n", lines);
  }

  static String release(String topic) {
    return "A hold ends by itself once the group gets there. To end it now, and give up the order of those keys, run rollout --release --topic "
        + topic
        + ".";
  }

  static String deleted(String routingTopic) {
    return "The routing topic %s was deleted. Running producers still use its tables, and no new one can start. Roll out the table that was live, which publishes it at once, or delete topic %s if none was."
        .formatted(routingTopic, RoutingLog.answerTopic(routingTopic));
  }

  /** The first few of these names. */
  static String some(List<String> names) {
    List<String> distinct = names.stream().distinct().sorted().toList();
    int more = distinct.size() - MOST_NAMED;
    return String.join(", ", distinct.subList(0, Math.min(distinct.size(), MOST_NAMED)))
        + (more > 0 ? " and " + more + " more" : "");
  }

  private static String offsets(Map<Integer, Long> unread) {
    long all = unread.values().stream().mapToLong(Long::longValue).sum();
    return Words.count(all, "record") + " on " + partitions(unread.keySet());
  }

  private static String partitions(Set<Integer> numbers) {
    return numbers.size() > MOST_NAMED
        ? Words.count(numbers.size(), "partition")
        : numbers.stream()
            .map(String::valueOf)
            .collect(
                Collectors.joining(", ", numbers.size() == 1 ? "partition " : "partitions ", ""));
  }
}
