package io.hexskew.finding;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.hexskew.key.Shown;
import io.hexskew.model.ClusterView;
import io.hexskew.model.GroupFinding;
import io.hexskew.model.Words;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A topic's consumer groups in words. Without {@code consumers}, nobody looked at them. */
public record ConsumerText(@Nullable Consumers consumers) {
  private static final int GROUPS_IN_A_CELL = 2;

  /** For a table: the groups that lag, or else why none is named. */
  String brief() {
    if (consumers == null) {
      return "";
    }
    List<ClusterView.Consumption> hurt =
        consumers.hurt().isEmpty() ? consumers.stopped() : consumers.hurt();
    List<ClusterView.Consumption> groups = consumers.groups();
    if (!hurt.isEmpty()) {
      return hurt.stream()
              .limit(GROUPS_IN_A_CELL)
              .map(
                  group ->
                      Shown.key(group.group())
                          + (group.running() ? " " : " stopped, ")
                          + behind(group))
              .collect(Collectors.joining(", "))
          + (hurt.size() > GROUPS_IN_A_CELL
              ? " and " + (hurt.size() - GROUPS_IN_A_CELL) + " more"
              : "");
    }
    if (groups.isEmpty()) {
      return consumers.complete() ? "no group" : "not known";
    }
    if (groups.stream().noneMatch(ClusterView.Consumption::running)) {
      return "no running group";
    }
    return groups.stream().anyMatch(group -> group.running() && group.seconds() == null)
        ? "not known"
        : "keeps up";
  }

  /** A sentence or two on each group that lags. */
  List<String> lagging() {
    return consumers == null ? List.of() : consumers.lagging().stream().map(this::of).toList();
  }

  /** The same on every group, or on there being none. */
  public List<String> all() {
    if (consumers == null) {
      return List.of();
    }
    if (consumers.groups().isEmpty()) {
      return List.of(
          consumers.complete()
              ? "No consumer group has committed to this topic."
              : "No consumer group was found, but some could not be looked up.");
    }
    return consumers.groups().stream().map(this::of).toList();
  }

  private String of(ClusterView.Consumption group) {
    String name = "Group " + Shown.key(group.group());
    if (!group.lagging()) {
      return name
          + (!group.running()
              ? " has stopped."
              : group.seconds() == null ? "'s lag is not known." : " keeps up.");
    }
    String when = requireNonNull(consumers).current() ? "" : "Now, not in this range: ";
    if (group.summary() != null) {
      return when + Shown.text(group.summary().replaceAll("\\s*\\n\\s*", " "));
    }
    Long records = group.records();
    ClusterView.Holder holder = group.holder();
    GroupFinding finding = group.finding();
    return "%s%s is %s behind on %s%s%s.%s%s"
        .formatted(
            when,
            name,
            behind(group),
            group.partition() == null ? "the hot partition" : "partition " + group.partition(),
            records == null ? "" : ", by " + Words.count(records, "record"),
            group.everywhere() ? ", and also behind on most other partitions" : "",
            holder == null
                ? ""
                : " Its member %s on %s holds the partition."
                    .formatted(
                        Shown.key(requireNonNullElse(holder.instanceId(), holder.clientId())),
                        Shown.key(holder.host())),
            finding == null
                ? ""
                : " Finding: %s. %s"
                    .formatted(Words.name(finding).replace('_', ' '), finding.step())
                    .stripTrailing());
  }

  static String behind(ClusterView.Consumption group) {
    return Words.roughSpan(
        Duration.ofMillis(Math.round(1000 * requireNonNullElse(group.seconds(), 0.0))));
  }
}
