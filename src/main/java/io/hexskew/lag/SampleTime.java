package io.hexskew.lag;

/**
 * The time of one group's sample.
 *
 * @param now by the wall clock
 * @param gap since the group's previous sample
 * @param watched by a clock that stands while the group cannot be seen. Waits are measured on it:
 *     an outage that hid the group may well have kept it from committing too
 */
record SampleTime(long now, long gap, long watched) {
  SampleTime next(long time, LagRule rule) {
    long passed = Math.max(0, time - now);
    return new SampleTime(time, passed, watched + Math.min(passed, rule.freshFor()));
  }

  boolean followsBreak(LagRule rule) {
    return gap > rule.freshFor();
  }
}
