package io.hexskew.read;

import static java.util.Objects.requireNonNull;

import io.hexskew.count.LocalAggregator;
import io.hexskew.count.PartitionClock;
import io.hexskew.count.RecordBuffer;
import io.hexskew.model.Notice;
import io.hexskew.model.Scope;
import io.hexskew.model.Words;
import io.hexskew.read.Split.Position;
import io.hexskew.read.Split.Seen;
import io.hexskew.skew.ScoringConfig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One reader's splits of one topic as they change: their cursors, and what end offsets mean for
 * them.
 */
final class AssignedSplits {
  private static final Logger LOG = LoggerFactory.getLogger(AssignedSplits.class);

  /** Common clients refresh a topic's partition count at least this often. */
  private static final Duration PRODUCERS_NOTICE = Duration.ofMinutes(10);

  private final PartitionClock.Range range;
  private final ScoringConfig config;
  private final LocalAggregator counts;
  private final Consumer<Notice> notices;
  private final TopicIdentity identity = new TopicIdentity();
  private final Map<Integer, Seen> splits = new TreeMap<>();
  private final Map<Integer, PartitionCursor> cursors = new TreeMap<>();

  private Split.Topic topic;
  private int remakesWithoutId;

  AssignedSplits(
      Split.Topic topic, ScoringConfig config, LocalAggregator counts, Consumer<Notice> notices) {
    this.topic = topic;
    this.config = config;
    this.counts = counts;
    this.notices = notices;
    range = topic.range();
  }

  void add(Split split) {
    splits.put(split.id(), split.seen());
    split.positions().forEach(this::open);
    split.positions().forEach(at -> identity.reached(at.partition(), at.offset()));
  }

  /** A broker has said that there is no such topic. */
  void missing() {
    identity.missing();
  }

  /** Rises when the topic is made again without an id, which a consumer does not notice. */
  int remakesWithoutId() {
    return remakesWithoutId;
  }

  Split.Topic topic() {
    return topic;
  }

  void rescope(Scope scope) {
    topic =
        new Split.Topic(scope, topic.splits(), topic.lead(), topic.inSeconds(), topic.compacted());
  }

  PartitionClock.Range range() {
    return range;
  }

  Set<Integer> ids() {
    return Set.copyOf(splits.keySet());
  }

  Collection<PartitionCursor> cursors() {
    return cursors.values();
  }

  /** Every window before this one has all its records counted, as far as these splits go. */
  long oldestOpen() {
    long oldest = range.to();
    for (Seen seen : splits.values()) {
      oldest = Math.min(oldest, range.open() ? seen.floor() : Math.max(seen.floor(), range.from()));
    }
    for (PartitionCursor cursor : cursors.values()) {
      oldest = Math.min(oldest, cursor.clock().oldestOpen());
    }
    return oldest;
  }

  /**
   * Takes in the partitions that a probe found.
   *
   * @param proof the probe may also close windows for partitions that it did not find
   * @return whether cursors were replaced or added
   */
  boolean follow(EndOffsets ends, boolean proof) {
    Set<Notice> news = new LinkedHashSet<>();
    long closed = config.windows().start(ends.time() - config.grace().toMillis());
    boolean grew = splits.values().stream().anyMatch(seen -> ends.partitions() > seen.partitions());
    splits.replaceAll(
        (id, seen) -> {
          if (identity.isInDoubt(seen, ends)) {
            news.add(new Notice.Gap(oldestOpen(), config.windows().end(ends.time())));
            remakesWithoutId++;
          }
          if (identity.isAnother(seen, ends)) {
            restart(id, seen, ends, news);
            remakesWithoutId += TopicIdentity.haveIds(seen, ends) ? 0 : 1;
          } else if (ends.partitions() > seen.partitions()) {
            news.add(
                new Notice.Resized(ends.time() + PRODUCERS_NOTICE.toMillis(), ends.partitions()));
            partitions(id, ends.partitions())
                .filter(p -> p >= seen.partitions())
                .forEach(
                    p -> open(new Position(p, 0, PartitionClock.State.at(seen.floor(), false))));
          }
          long floor = proof ? Math.max(seen.floor(), closed) : seen.floor();
          return new Seen(ends.time(), ends.topicId(), ends.partitions(), floor);
        });
    identity.followed(ends, grew);
    if (!news.isEmpty() && splits.containsKey(0)) {
      LOG.warn(
          "Topic {} was resized or made anew, and now has {}.",
          topic.scope().topic(),
          Words.count(ends.partitions(), "partition"));
    }
    news.forEach(notices);
    return !news.isEmpty();
  }

  /** A broker that lags behind the controller may still give an older partition count. */
  boolean isOutdated(EndOffsets ends) {
    return splits.values().stream()
        .anyMatch(seen -> seen.partitions() > ends.partitions() && !identity.isAnother(seen, ends));
  }

  /** Ends the range unread, with all its open windows incomplete. */
  void abandon() {
    notices.accept(new Notice.Gap(oldestOpen(), range.to()));
    cursors.values().forEach(cursor -> cursor.clock().closeBefore(range.to()));
    splits.replaceAll(
        (id, seen) -> new Seen(seen.time(), seen.topicId(), seen.partitions(), range.to()));
  }

  List<Split> snapshot() {
    List<Split> snapshot = new ArrayList<>();
    splits.forEach(
        (id, seen) -> {
          List<Position> positions =
              partitions(id, seen.partitions())
                  .mapToObj(p -> requireNonNull(cursors.get(p)).position())
                  .toList();
          snapshot.add(new Split(id, topic, seen, positions, null));
        });
    return snapshot;
  }

  /** The topic was deleted and made again. What it held unread is lost; its offsets start over. */
  private void restart(int id, Seen seen, EndOffsets ends, Set<Notice> news) {
    long floor = Math.max(seen.floor(), range.from());
    for (int p : partitions(id, seen.partitions()).toArray()) {
      PartitionCursor old = requireNonNull(cursors.remove(p));
      old.release(0, ends.time());
      news.add(new Notice.Gap(old.clock().oldestOpen(), config.windows().end(seen.time())));
    }
    news.add(new Notice.Resized(floor, ends.partitions()));
    partitions(id, ends.partitions())
        .forEach(p -> open(new Position(p, 0, PartitionClock.State.at(floor, true))));
  }

  private IntStream partitions(int id, int partitions) {
    return Split.partitions(id, topic.splits(), partitions);
  }

  private void open(Position position) {
    cursors.put(
        position.partition(),
        new PartitionCursor(
            new TopicPartition(topic.scope().topic(), position.partition()),
            position.offset(),
            new PartitionClock(position.clock(), range, config.windows(), config.grace(), notices),
            new RecordBuffer(),
            counts));
  }
}
