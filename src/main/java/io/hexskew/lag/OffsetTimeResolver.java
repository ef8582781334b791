package io.hexskew.lag;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds when offsets were written. What arrived unobserved, before launch or during a stop, is
 * dated by bisecting look-ups by timestamp, for all partitions at once.
 */
final class OffsetTimeResolver {
  /** Enough to narrow fifty years down to {@link #PRECISION}. */
  private static final int MOST_ROUNDS = 14;

  private static final double PRECISION = 0.02;
  private static final long FINEST = 500;

  private final EndOffsetHistory history;
  private final TimestampLookup stamps;
  private final LagRule rule;
  private final long now;

  /** An offset to date, and whether its reader sees open transactions. */
  record Wanted(long offset, boolean uncommitted) {}

  OffsetTimeResolver(EndOffsetHistory history, TimestampLookup stamps, LagRule rule, long now) {
    this.history = history;
    this.stamps = stamps;
    this.rule = rule;
    this.now = now;
  }

  /** The time of each partition's offset. One that cannot be dated is absent. */
  Map<Integer, Long> of(Map<Integer, Wanted> offsets) {
    Map<Integer, Long> dates = new HashMap<>();
    Map<Integer, Search> searches = new HashMap<>();
    offsets.forEach(
        (partition, wanted) -> {
          EndOffsetHistory.Arrival seen =
              history.of(partition, wanted.offset(), wanted.uncommitted());
          long doubt = seen.latest() - seen.earliest();
          if (doubt <= Math.max(rule.freshFor(), (now - seen.latest()) / 2)) {
            dates.put(partition, seen.likely());
          } else {
            searches.put(partition, new Search(wanted.offset(), seen));
          }
        });
    bisect(searches);
    searches.forEach((partition, search) -> search.date().ifPresent(t -> dates.put(partition, t)));
    return dates;
  }

  private void bisect(Map<Integer, Search> searches) {
    for (int round = 0; round < MOST_ROUNDS; round++) {
      Map<Integer, Long> probes = new HashMap<>();
      searches.forEach(
          (partition, search) -> {
            if (search.isOpen()) {
              probes.put(partition, search.probe());
            }
          });
      if (probes.isEmpty()) {
        return;
      }
      Map<Integer, TimestampLookup.Stamp> answers = stamps.firstSince(probes);
      probes.forEach((p, time) -> requireNonNull(searches.get(p)).narrow(time, answers.get(p)));
    }
  }

  /** The span in which one offset was written, narrowing. */
  private final class Search {
    private final long offset;
    private final long seenBy;
    private long earliest;
    private long latest;
    private TimestampLookup.Stamp successor = TimestampLookup.NONE;
    private boolean failed;

    Search(long offset, EndOffsetHistory.Arrival seen) {
      this.offset = offset;
      seenBy = seen.latest();
      earliest = seen.earliest();
      latest = seen.latest();
    }

    boolean isOpen() {
      return !failed && latest - earliest > Math.max(FINEST, (now - latest) * PRECISION);
    }

    /** The geometric middle of the two ages, since precision is wanted relative to the age. */
    long probe() {
      double product = (double) (now - latest + FINEST) * (now - earliest + FINEST);
      return now + FINEST - Math.round(Math.sqrt(product));
    }

    void narrow(long probe, TimestampLookup.@Nullable Stamp found) {
      if (found != null && found.offset() > offset) {
        latest = probe;
        successor = found;
      } else if (found == null || found.time() > seenBy + rule.freshFor()) {
        // A record stamped in the future answers every look-up, and hides all that follow it.
        failed = true;
      } else {
        earliest = Math.min(found.time(), latest);
        latest = found.offset() == offset ? earliest : latest;
      }
    }

    Optional<Long> date() {
      if (failed || (earliest == 0 && successor.equals(TimestampLookup.NONE))) {
        // How long it has been in sight is too little, but may already be too much.
        return now - seenBy > rule.threshold() + rule.freshFor()
            ? Optional.of(seenBy)
            : Optional.empty();
      }
      // Where compaction has left nothing up to the offset, the next record is the oldest unread.
      return Optional.of(
          earliest == 0 ? Math.min(successor.time(), seenBy) : (earliest + latest) / 2);
    }
  }
}
