package io.hexskew.flink.source;

import static java.util.Objects.requireNonNull;

import io.hexskew.model.Notice;
import io.hexskew.model.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The lanes of one reader as they change: their cursors, and what probes mean for them. */
final class Lanes {
  private static final Logger LOG = LoggerFactory.getLogger(Lanes.class);

  /** Common clients refresh a topic's partition count at least this often. */
  static final Duration PRODUCERS_NOTICE = Duration.ofMinutes(10);

  private final ReadSpec spec;
  private final Consumer<Notice> notices;
  private final Map<Integer, PartitionSplit> lanes =
      new TreeMap<>(Comparator.comparingInt(id -> Integer.reverse(id) >>> 1));
  private final NavigableMap<Integer, Cursor> cursors = new TreeMap<>();

  Lanes(List<PartitionSplit> restored, ReadSpec spec, Consumer<Notice> notices) {
    this.spec = spec;
    this.notices = notices;
    for (PartitionSplit lane : restored) {
      lanes.put(lane.id(), lane);
      lane.cursors().forEach(state -> open(lane, state));
    }
  }

  Collection<Cursor> cursors() {
    return cursors.values();
  }

  /** Every window before this one has all its records counted, as far as these lanes go. */
  long oldestOpen() {
    long oldest = spec.to();
    for (PartitionSplit lane : lanes.values()) {
      oldest =
          Math.min(
              oldest,
              lane.range().open() ? lane.floor() : Math.max(lane.floor(), lane.range().from()));
    }
    for (Cursor cursor : cursors.values()) {
      oldest = Math.min(oldest, cursor.oldestOpen());
    }
    return oldest;
  }

  /**
   * Takes in the partitions that a probe found.
   *
   * @param proof the probe may also close windows for partitions that it did not find
   * @return whether the cursors were replaced or added to
   */
  boolean follow(EndOffsets probe, boolean proof) {
    Set<Notice> news = new LinkedHashSet<>();
    for (PartitionSplit lane : List.copyOf(lanes.values())) {
      int partitions = probe.partitions();
      if (!lane.topicId().equals(probe.topicId())) {
        restart(lane, probe, news);
      } else if (partitions > lane.partitions()) {
        news.add(new Notice.Resized(probe.time() + PRODUCERS_NOTICE.toMillis(), partitions));
        PartitionSplit.partitionsOf(lane.id(), partitions)
            .filter(p -> p >= lane.partitions())
            .forEach(p -> open(lane, Cursor.State.at(p, 0, lane.floor(), false)));
      } else {
        partitions = lane.partitions();
      }
      long floor =
          proof
              ? Math.max(lane.floor(), spec.windows().start(probe.time() - spec.grace().toMillis()))
              : lane.floor();
      lanes.put(
          lane.id(),
          new PartitionSplit(
              lane.id(),
              lane.range(),
              probe.topicId(),
              partitions,
              floor,
              probe.time(),
              List.of()));
    }
    if (!news.isEmpty() && lanes.containsKey(0)) {
      LOG.warn(
          "Topic {} was resized or made anew, and now has {}.",
          spec.topic(),
          Words.count(probe.partitions(), "partition"));
    }
    news.forEach(notices);
    return !news.isEmpty();
  }

  /** A broker that lags behind the controller may still give an older partition count. */
  boolean isOutdated(EndOffsets probe) {
    return lanes.values().stream()
        .anyMatch(
            lane ->
                lane.topicId().equals(probe.topicId()) && lane.partitions() > probe.partitions());
  }

  /**
   * The lanes for a checkpoint, in the order of their reversed bits. Flink rescales by cutting such
   * lists into runs, and in this order every run holds an even share of the low, existing
   * partitions.
   */
  List<PartitionSplit> snapshot() {
    List<PartitionSplit> snapshot = new ArrayList<>();
    for (PartitionSplit lane : lanes.values()) {
      List<Cursor.State> states = cursorsOf(lane).map(Cursor::state).toList();
      snapshot.add(
          new PartitionSplit(
              lane.id(),
              lane.range(),
              lane.topicId(),
              lane.partitions(),
              lane.floor(),
              lane.seen(),
              states));
    }
    return snapshot;
  }

  /** The topic was deleted and made again. What it held unread is lost; its offsets start over. */
  private void restart(PartitionSplit lane, EndOffsets probe, Set<Notice> news) {
    long floor = Math.max(lane.floor(), lane.range().from());
    for (Cursor old : cursorsOf(lane).toList()) {
      cursors.remove(old.partition());
      news.add(new Notice.Gap(old.oldestOpen(), spec.windows().end(lane.seen())));
    }
    news.add(new Notice.Resized(floor, probe.partitions()));
    PartitionSplit.partitionsOf(lane.id(), probe.partitions())
        .forEach(p -> open(lane, Cursor.State.at(p, 0, floor, true)));
  }

  private Stream<Cursor> cursorsOf(PartitionSplit lane) {
    return PartitionSplit.partitionsOf(lane.id(), lane.partitions())
        .mapToObj(p -> requireNonNull(cursors.get(p)));
  }

  private void open(PartitionSplit lane, Cursor.State state) {
    cursors.put(state.partition(), new Cursor(state, lane.range(), spec, notices));
  }
}
