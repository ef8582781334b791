package io.hexskew.lag;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Finds when offsets were written. What arrived unobserved, before launch or during a stop, is
 * dated by bisecting look-ups by timestamp, and is as right as the records' timestamps are. One
 * round of look-ups serves all partitions, and an answer serves every group on its partition.
 */
final class OffsetTimeResolver {
  /** One offset takes about a dozen. Many on one partition share these, and are less precise. */
  private static final int MOST_ROUNDS = 40;

  private static final double PRECISION = 0.02;
  private static final long FINEST = 500;

  /** A search goes back by at most this factor, so it opens no segment far older than its own. */
  private static final int REACH = 16;

  /** An offset to date, and whether its reader sees open transactions. */
  record Wanted(TopicPartition partition, long offset, boolean uncommitted) {}

  private final long now;
  private final Map<TopicPartition, NavigableMap<Long, TimestampLookup.Stamp>> answered;
  private final Map<Wanted, Long> observed = new HashMap<>();
  private final Map<Wanted, Search> searches = new HashMap<>();

  /**
   * @param answered earlier look-ups by the time asked for, to which this adds
   */
  OffsetTimeResolver(
      long now, Map<TopicPartition, NavigableMap<Long, TimestampLookup.Stamp>> answered) {
    this.now = now;
    this.answered = answered;
  }

  void want(Wanted wanted, EndOffsetHistory history, LagRule rule) {
    EndOffsetHistory.Arrival seen =
        history.of(wanted.partition().partition(), wanted.offset(), wanted.uncommitted());
    if (seen.latest() - seen.earliest() <= Math.max(rule.freshFor(), (now - seen.latest()) / 2)) {
      observed.put(wanted, seen.likely());
    } else if (!searches.containsKey(wanted)) {
      Search search = new Search(wanted.offset(), seen, rule);
      answered.getOrDefault(wanted.partition(), new TreeMap<>()).forEach(search::narrow);
      searches.put(wanted, search);
    }
  }

  /** Asks the brokers about all that has been wanted. */
  void lookUp(TimestampLookup stamps) {
    Map<TopicPartition, List<Search>> open = new HashMap<>();
    searches.forEach(
        (wanted, search) ->
            open.computeIfAbsent(wanted.partition(), unused -> new ArrayList<>()).add(search));
    for (int round = 0; round < MOST_ROUNDS; round++) {
      Map<TopicPartition, Long> probes = new HashMap<>();
      open.forEach(
          (partition, all) ->
              all.stream()
                  .filter(Search::isOpen)
                  .max(Comparator.comparingDouble(Search::width))
                  .ifPresent(widest -> probes.put(partition, widest.probe())));
      if (probes.isEmpty()) {
        return;
      }
      Map<TopicPartition, TimestampLookup.Stamp> answers = stamps.firstSince(probes);
      probes.forEach(
          (partition, time) -> {
            TimestampLookup.Stamp found = answers.get(partition);
            requireNonNull(open.get(partition)).forEach(search -> search.narrow(time, found));
            if (found != null && !found.equals(TimestampLookup.NONE)) {
              answered.computeIfAbsent(partition, unused -> new TreeMap<>()).put(time, found);
            }
          });
    }
  }

  /** Null where the offset cannot be dated. */
  @Nullable Long timeOf(Wanted wanted) {
    Search search = searches.get(wanted);
    return search == null ? observed.get(wanted) : search.date();
  }

  /** The span in which one offset was written, narrowing. */
  private final class Search {
    private final long offset;
    private final long seenBy;
    private final LagRule rule;
    private long earliest;
    private long latest;
    private TimestampLookup.Stamp predecessor = TimestampLookup.NONE;
    private TimestampLookup.Stamp successor = TimestampLookup.NONE;
    private boolean failed;

    Search(long offset, EndOffsetHistory.Arrival seen, LagRule rule) {
      this.offset = offset;
      this.rule = rule;
      seenBy = seen.latest();
      earliest = seen.earliest();
      latest = seen.latest();
    }

    boolean isOpen() {
      return !failed && latest - earliest > Math.max(FINEST, (now - latest) * PRECISION);
    }

    double width() {
      return (double) (now - earliest + FINEST) / (now - latest + FINEST);
    }

    /** The geometric middle of the two ages, since precision is wanted relative to the age. */
    long probe() {
      long middle = Math.round((now - latest + FINEST) * Math.sqrt(width())) - FINEST;
      return now - Math.min(middle, Math.max(rule.threshold(), REACH * (now - latest)));
    }

    void narrow(long probe, TimestampLookup.@Nullable Stamp found) {
      if (failed || probe <= earliest || probe >= latest) {
        return;
      }
      if (found != null && found.offset() > offset) {
        latest = probe;
        successor = found;
      } else if (found == null || found.time() > seenBy + rule.freshFor()) {
        // A record stamped in the future answers every look-up, and hides all that follow it.
        failed = true;
      } else {
        predecessor = found;
        earliest = Math.min(found.time(), latest);
        latest = found.offset() == offset ? earliest : latest;
      }
    }

    @Nullable Long date() {
      if (failed || (earliest == 0 && successor.equals(TimestampLookup.NONE))) {
        // How long it has been in sight is too little, but may already be too much.
        return now - seenBy > rule.threshold() + rule.freshFor() ? Long.valueOf(seenBy) : null;
      }
      if (earliest == 0) {
        // Compaction has left nothing up to the offset, so the next record is the oldest unread.
        return Math.min(successor.time(), seenBy);
      }
      double part =
          predecessor.equals(TimestampLookup.NONE) || successor.equals(TimestampLookup.NONE)
              ? 0.5
              : (double) (offset - predecessor.offset())
                  / (successor.offset() - predecessor.offset());
      return earliest + Math.round(part * (latest - earliest));
    }
  }
}
