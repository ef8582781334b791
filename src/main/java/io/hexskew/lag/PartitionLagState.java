package io.hexskew.lag;

import java.util.List;
import java.util.Objects;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * One group on one partition.
 *
 * @param writtenAt when the oldest unread record arrived; null if there is none or it is not known
 * @param behind how far behind the group was, at least, just after its last commit; null where no
 *     commit has been seen that could tell
 */
record PartitionLagState(
    UnreadOffsets unread, CommitCadence cadence, @Nullable Long writtenAt, @Nullable Long behind) {

  static PartitionLagState first(long committed, LagSample.Log log, SampleTime tick, LagRule rule) {
    UnreadOffsets unread = UnreadOffsets.behind(committed, log, tick.watched());
    CommitCadence cadence = CommitCadence.presumed(rule).waiting(unread.any(log), tick.watched());
    return new PartitionLagState(unread, cadence, null, null);
  }

  PartitionLagState heldTo(long groupCadence) {
    return new PartitionLagState(unread, cadence.orElse(groupCadence), writtenAt, behind);
  }

  /** Follows the offsets. The result is still to be {@link #dated}. */
  PartitionLagState after(
      long committed, LagSample.Log log, boolean transactional, SampleTime tick, LagRule rule) {
    long now = tick.watched();
    UnreadOffsets next = unread.after(committed, log, now, rule);
    CommitCadence pace = committed == unread.committed() ? cadence : cadence.committed(now, rule);
    if (transactional
        && next.rest() != UnreadOffsets.Rest.DOUBTED
        && pace.missedSince(next.grewAt(), now, rule)) {
      next = next.skipped(UnreadOffsets.Rest.DOUBTED);
    }
    boolean sameOldest = next.any(log) && next.oldest(log) == unread.from();
    return new PartitionLagState(
        next, pace.waiting(next.any(log), now), sameOldest ? writtenAt : null, behind);
  }

  PartitionLagState dated(
      @Nullable Long written, LagSample.Log log, SampleTime tick, LagRule rule) {
    PartitionLagState dated = new PartitionLagState(unread, cadence, written, behind);
    return new PartitionLagState(unread, cadence, written, dated.behindNow(log, tick, rule));
  }

  boolean justCommitted(SampleTime tick) {
    return Objects.equals(cadence.committedAt(), tick.watched());
  }

  long records(LagSample.Log log) {
    return log.end() - Math.max(unread.committed(), log.start());
  }

  /** How long the oldest unread record has waited. */
  @Nullable Long age(LagSample.Log log, long now) {
    if (!unread.any(log)) {
      return unread.rest() == UnreadOffsets.Rest.DOUBTED ? null : Long.valueOf(0);
    }
    return writtenAt == null ? null : Long.valueOf(Math.max(0, now - writtenAt));
  }

  @Nullable Boolean straggling(LagSample.Log log, SampleTime tick, LagRule rule) {
    if (cadence.missed(tick.watched(), rule)) {
      return true;
    }
    if (unread.rest() == UnreadOffsets.Rest.DOUBTED) {
      return null;
    }
    if (behind != null) {
      return behind > rule.threshold();
    }
    // An old commit alone proves nothing: the next may be due, and show that all has been read.
    Long age = age(log, tick.now());
    return (age != null && age <= rule.threshold()) ? Boolean.FALSE : null;
  }

  /** What a diagnosis needs to know of this partition. */
  PartitionLag lag(
      TopicPartition id,
      List<LagSample.Log> logs,
      boolean transactional,
      SampleTime tick,
      LagRule rule) {
    LagSample.Log log = logs.get(id.partition());
    long now = tick.watched();
    Long age = age(log, tick.now());
    Boolean straggling = straggling(log, tick, rule);
    Long committedAt = cadence.committedAt();
    boolean silent = unread.grewAt() <= now - cadence.waited(now);
    return new PartitionLag(
        id,
        logs.size(),
        unread.committed(),
        log,
        age,
        straggling != null ? straggling : age != null && age > rule.threshold(),
        cadence.waited(now),
        committedAt == null ? null : now - committedAt,
        rule.patience(cadence.usual()),
        silent && transactional,
        silent && unread.mayBeMarkers(),
        rule);
  }

  private @Nullable Long behindNow(LagSample.Log log, SampleTime tick, LagRule rule) {
    Long age = age(log, tick.now());
    Long least = behind;
    if (age != null && justCommitted(tick)) {
      // The commit came at some time since the previous sample.
      least = Math.max(0, age - tick.gap());
    } else if (justCommitted(tick)) {
      least = null;
    } else if (age != null && least != null) {
      least = Math.min(least, age);
    }
    // A long break may hide that the group fell behind. A redeploy must not cost it its standing.
    boolean longBreak =
        tick.followsBreak(rule) && tick.gap() > Math.max(rule.threshold(), cadence.usual());
    return (longBreak && least != null && least <= rule.threshold()) ? null : least;
  }
}
