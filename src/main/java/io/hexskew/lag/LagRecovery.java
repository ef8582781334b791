package io.hexskew.lag;

import org.jspecify.annotations.Nullable;

/**
 * Measures how long a peak in a group's total lag takes to halve. The saw-tooth between commits is
 * no peak: one counts only if a commit has left a backlog, and over half of the peak, unconsumed.
 *
 * @param halfLife of the latest peak that has halved, in milliseconds
 */
record LagRecovery(Phase phase, long peak, long peakAt, long last, @Nullable Long halfLife) {
  static final LagRecovery NONE = new LagRecovery(Phase.RISING, 0, 0, 0, null);

  enum Phase {
    RISING,
    DRAINING,
    /** The rest of the same backlog would halve ever faster, and is not measured. */
    HALVED
  }

  /**
   * @param committed the group has committed since the previous sample
   * @param backlog its last commit on some partition left records that had waited a while
   */
  LagRecovery after(long lag, boolean committed, boolean backlog, SampleTime tick, LagRule rule) {
    if (lag >= peak || (phase == Phase.HALVED && !backlog)) {
      return from(lag, tick);
    }
    if (phase == Phase.HALVED || 2 * lag > peak) {
      Phase next = phase == Phase.RISING && committed && backlog ? Phase.DRAINING : phase;
      return new LagRecovery(next, peak, peakAt, lag, halfLife);
    }
    if (phase == Phase.RISING || tick.followsBreak(rule)) {
      return from(lag, tick);
    }
    double overshoot = (peak / 2.0 - lag) / (last - lag);
    long halvedAt = tick.now() - Math.round(overshoot * tick.gap());
    return new LagRecovery(Phase.HALVED, peak, peakAt, lag, Math.max(0, halvedAt - peakAt));
  }

  /** Starts to look for a new peak. */
  LagRecovery from(long lag, SampleTime tick) {
    return new LagRecovery(Phase.RISING, lag, tick.now(), lag, halfLife);
  }
}
