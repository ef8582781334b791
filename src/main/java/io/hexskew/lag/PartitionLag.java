package io.hexskew.lag;

import java.util.Comparator;
import java.util.Objects;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * One group on one partition at one sample. Spans are in milliseconds.
 *
 * @param age of the oldest unread record; null where it is not known
 * @param behind further than the threshold, and not known to be merely between two commits
 * @param waited how long records have been seen to wait for the next commit
 * @param sinceCommit null until the commit has been seen to move
 * @param patience how long they may wait, given how often the group commits
 * @param mayBeAborted nothing has followed the unread offsets, on a topic with transactions
 * @param mayBeMarkers nothing has followed them, and they are few
 */
record PartitionLag(
    TopicPartition id,
    int partitionsInTopic,
    long committed,
    LagSample.Log log,
    @Nullable Long age,
    boolean behind,
    long waited,
    @Nullable Long sinceCommit,
    long patience,
    boolean mayBeAborted,
    boolean mayBeMarkers,
    LagRule rule) {

  static final Comparator<PartitionLag> BY_LAG =
      Comparator.comparing(PartitionLag::behind)
          .thenComparingLong(PartitionLag::knownAge)
          .thenComparingLong(PartitionLag::records);

  /** The first offset that the group has not read and the log still holds. */
  long position() {
    return Math.max(committed, log.start());
  }

  long records() {
    return log.end() - position();
  }

  long knownAge() {
    return Objects.requireNonNullElse(age, 0L);
  }

  /** Whether its oldest unread record is older than the threshold, for whatever reason. */
  boolean isOverdue() {
    return behind || knownAge() > rule.threshold();
  }

  /** The first offset after a commit may be a marker, whose loss is none. */
  boolean lostRecords() {
    return committed + 1 < log.start();
  }

  boolean missedCommits() {
    return waited > patience;
  }
}
