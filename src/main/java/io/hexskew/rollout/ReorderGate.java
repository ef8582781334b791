package io.hexskew.rollout;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.hexskew.model.GroupLag;
import io.hexskew.model.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Protects the groups that do not hold moved keys themselves, as far as that can be done from
 * outside: keys leave a partition only while those groups have no backlog on it.
 */
final class ReorderGate {
  private static final double CAUGHT_UP_SECONDS = 2;

  /** Lag shows true only just after a commit, and members commit at different moments. */
  private static final Duration REMEMBERED = Duration.ofSeconds(10);

  /** A group without members that has read none of the records of this last span is abandoned. */
  static final Duration ABANDONED = Duration.ofHours(1);

  private static final int MOST_NAMED = 5;

  private final LiveTopic topic;
  private final RolloutConfig config;
  private final Pacer pacer;
  private final Consumer<String> say;
  private final Map<Place, Instant> caughtUp = new HashMap<>();

  private record Place(String group, int partition) {}

  private record Backlog(Place place, long records, double seconds) {}

  ReorderGate(LiveTopic topic, RolloutConfig config, Pacer pacer, Consumer<String> say) {
    this.topic = topic;
    this.config = config;
    this.pacer = pacer;
    this.say = say;
  }

  /** A Flink job has commits and no members, and so has an application that is being restarted. */
  static boolean isExposed(
      LiveTopic.Reader reader, LiveTopic topic, RolloutConfig config, Instant now) {
    if (reader.hasMembers() || config.groups().contains(reader.group())) {
      return !reader.ordered();
    }
    Map<Integer, Long> lately = topic.offsetsAt(now.minus(ABANDONED));
    return topic.commits(reader.group()).entrySet().stream()
        .anyMatch(commit -> commit.getValue() > lately.getOrDefault(commit.getKey(), 0L));
  }

  /** What would be reordered if keys left these partitions now. */
  Optional<String> risk(Set<Integer> givers) {
    return describe(backlogs(exposed(), givers));
  }

  /** Waits while the groups are catching up. Returns what is at risk if they do not get there. */
  Optional<String> await(Set<Integer> givers) throws InterruptedException {
    Set<String> groups = exposed();
    Instant begun = pacer.now();
    Instant progressed = begun;
    double least = Double.POSITIVE_INFINITY;
    for (boolean said = false; ; pacer.sleep(config.tick())) {
      List<Backlog> backlogs = backlogs(groups, givers);
      double worst = backlogs.stream().mapToDouble(Backlog::seconds).max().orElse(0);
      if (worst < least - CAUGHT_UP_SECONDS) {
        least = worst;
        progressed = pacer.now();
      }
      if (backlogs.isEmpty() || pacer.hasPassed(progressed.plus(config.patience()))) {
        return describe(backlogs);
      }
      if (!said && pacer.hasPassed(begun.plus(REMEMBERED))) {
        said = true;
        say.accept("Waiting for consumers to catch up. " + describe(backlogs).orElseThrow());
      }
    }
  }

  private Set<String> exposed() {
    return topic.readers().stream()
        .filter(reader -> isExposed(reader, topic, config, pacer.now()))
        .map(LiveTopic.Reader::group)
        .collect(toSet());
  }

  private List<Backlog> backlogs(Set<String> groups, Set<Integer> givers) {
    Instant now = pacer.now();
    caughtUp.values().removeIf(seen -> seen.plus(REMEMBERED).isBefore(now));
    List<Backlog> backlogs = new ArrayList<>();
    for (GroupLag lag : groups.isEmpty() ? List.<GroupLag>of() : topic.lag(groups)) {
      boolean unreadable = LagGuardrail.percentile(lag.seconds()).isEmpty();
      for (int p = 0; p < lag.seconds().size(); p++) {
        Place place = new Place(lag.group(), p);
        long records = requireNonNullElse(lag.records().get(p), 0L);
        Double seconds = lag.seconds().get(p);
        if (seconds == null ? records == 0 && !unreadable : seconds <= CAUGHT_UP_SECONDS) {
          caughtUp.put(place, now);
        } else if (givers.contains(p) && !caughtUp.containsKey(place)) {
          backlogs.add(new Backlog(place, records, requireNonNullElse(seconds, 0.0)));
        }
      }
    }
    return backlogs;
  }

  private static Optional<String> describe(List<Backlog> backlogs) {
    if (backlogs.isEmpty()) {
      return Optional.empty();
    }
    String worst =
        backlogs.stream()
            .sorted(Comparator.comparingLong(Backlog::records).reversed())
            .limit(MOST_NAMED)
            .map(ReorderGate::describe)
            .collect(Collectors.joining("; "));
    int more = backlogs.size() - MOST_NAMED;
    return Optional.of(
        "Newer records of moved keys can overtake the older ones among these: %s%s."
            .formatted(worst, more > 0 ? "; and " + more + " more" : ""));
  }

  private static String describe(Backlog backlog) {
    return "%s%s that group %s has yet to read on partition %d"
        .formatted(
            backlog.records == 0 ? "any records" : Words.count(backlog.records, "record"),
            backlog.seconds == 0 ? "" : " (" + Words.decimal(backlog.seconds, 0) + " s)",
            backlog.place.group,
            backlog.place.partition);
  }
}
