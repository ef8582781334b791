package io.hexskew.rollout;

import io.hexskew.model.GroupLag;
import io.hexskew.model.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Judges each named group by the 95th percentile of its partitions' lag in seconds. */
final class LagGuardrail {
  private static final double PERCENTILE = 0.95;

  private final RolloutConfig config;
  private final Map<String, List<@Nullable Double>> before;
  private final Set<Integer> relieved;
  private final Map<String, Instant> overSince = new HashMap<>();
  private final Map<String, Double> latest = new TreeMap<>();

  /** {@code relieved} are the partitions that the table takes load from. */
  LagGuardrail(
      RolloutConfig config, Map<String, List<@Nullable Double>> before, Set<Integer> relieved) {
    this.config = config;
    this.before = before;
    this.relieved = relieved;
  }

  /** By nearest rank, over the partitions whose lag is known. */
  static OptionalDouble percentile(List<@Nullable Double> seconds) {
    double[] known =
        seconds.stream()
            .mapToDouble(s -> s == null ? -1 : s)
            .filter(s -> s >= 0)
            .sorted()
            .toArray();
    return known.length == 0
        ? OptionalDouble.empty()
        : OptionalDouble.of(known[(int) Math.ceil(PERCENTILE * known.length) - 1]);
  }

  /** Takes one look at the groups, and says so where that crosses the guardrail. */
  Optional<String> observe(Instant now, List<GroupLag> lags) {
    latest.clear();
    for (GroupLag lag : lags) {
      percentile(blamable(lag)).ifPresent(seconds -> latest.put(lag.group(), seconds));
    }
    for (Map.Entry<String, Double> lag : latest.entrySet()) {
      String group = lag.getKey();
      if (lag.getValue() <= limit(group)) {
        overSince.remove(group);
        continue;
      }
      Duration lasted = Duration.between(overSince.computeIfAbsent(group, unused -> now), now);
      if (lasted.compareTo(config.guardrail().lasting()) >= 0) {
        return Optional.of(
            "Guardrail crossed: the 95th-percentile lag of group %s was over %s s for %s, and is %s s."
                .formatted(
                    group,
                    Words.decimal(limit(group), 1),
                    Words.span(config.guardrail().lasting()),
                    Words.decimal(lag.getValue(), 1)));
      }
    }
    return Optional.empty();
  }

  /** The named groups whose lag the last look did not show. */
  List<String> unknown() {
    return config.groups().stream().filter(group -> !latest.containsKey(group)).sorted().toList();
  }

  /** Whether every group's lag was known and within its limit at the last look. */
  boolean holds() {
    return overSince.isEmpty() && unknown().isEmpty();
  }

  private double limit(String group) {
    double usual = percentile(before.getOrDefault(group, List.of())).orElse(0);
    return Math.max(
        config.lagThreshold().toMillis() / 1000.0, usual * (1 + config.guardrail().worseBy()));
  }

  /**
   * A hot partition goes on falling behind until enough of its keys have left. A rollback would
   * only add to that, so it counts with no more lag than it had.
   */
  private List<@Nullable Double> blamable(GroupLag lag) {
    List<@Nullable Double> had = before.getOrDefault(lag.group(), List.of());
    return IntStream.range(0, lag.seconds().size())
        .<@Nullable Double>mapToObj(
            p -> {
              Double now = lag.seconds().get(p);
              Double then = p < had.size() && relieved.contains(p) ? had.get(p) : null;
              return now != null && then != null && then < now ? then : now;
            })
        .toList();
  }
}
