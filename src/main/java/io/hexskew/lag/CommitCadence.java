package io.hexskew.lag;

import org.jspecify.annotations.Nullable;

/**
 * How often a group commits on a partition, and how long records have waited for the next commit. A
 * commit shows only when it moves the offset, so an idle partition must not be taken for one with
 * infrequent commits.
 *
 * @param usual the longest recent time between commits
 */
record CommitCadence(long usual, @Nullable Long committedAt, @Nullable Long waitingSince) {
  /** One quick commit lowers the cadence to no less than this share. */
  private static final double DECAY = 0.75;

  static CommitCadence presumed(LagRule rule) {
    return new CommitCadence(rule.presumedCadence(), null, null);
  }

  /** Until a partition has shown a commit, it is held to the cadence of the group's others. */
  CommitCadence orElse(long groups) {
    return committedAt == null ? new CommitCadence(groups, null, waitingSince) : this;
  }

  CommitCadence committed(long now, LagRule rule) {
    long lowered =
        committedAt == null
            ? usual
            : Math.min(usual, Math.max(now - committedAt, (long) (DECAY * usual)));
    // One outage must not teach that outages are usual.
    long raised = Math.min(waited(now), rule.patience(usual));
    return new CommitCadence(Math.max(lowered, raised), now, null);
  }

  CommitCadence waiting(boolean unread, long now) {
    return new CommitCadence(usual, committedAt, unread ? Long.valueOf(now - waited(now)) : null);
  }

  boolean missed(long now, LagRule rule) {
    return waited(now) > rule.patience(usual);
  }

  /** Whether commits are missed, and {@code time} was no later than early in the wait. */
  boolean missedSince(long time, long now, LagRule rule) {
    return missed(now, rule) && time <= now - waited(now) + rule.patience(usual) / 2;
  }

  long waited(long now) {
    return waitingSince == null ? 0 : now - waitingSince;
  }
}
