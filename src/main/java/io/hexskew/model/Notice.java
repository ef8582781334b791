package io.hexskew.model;

import java.io.Serializable;

/** An event, other than counts, that the source reports to the score operator. */
public sealed interface Notice {

  /** Each reader sends this first for a topic, and again after every restore. */
  record Opened(Scope scope) implements Notice {}

  /** A live job has not been able to start on the topic, and keeps trying. */
  record Waiting(long at) implements Notice {}

  /** A backfill has given the topic up. */
  record Abandoned(String problem) implements Notice {}

  /** Some records of the windows in [from, to) were gone before they could be read. */
  record Gap(long from, long to) implements Notice {}

  /**
   * The topic has this many partitions. They are scored from {@code since} on, or from the first
   * window with a record on an added one, if that comes sooner.
   */
  record Resized(long since, int partitions) implements Notice {}

  /**
   * About this many records reached one partition in the windows of [from, to), and their
   * timestamps cannot tell in which.
   */
  record Doubt(long from, long to, long records) implements Notice {}

  /**
   * What offset look-ups tell of the time before a live job's first window. Wrong clocks and
   * transaction markers may distort it.
   *
   * @param counts by hour, oldest first and without a break, and then by partition
   */
  record PastDay(long from, long[][] counts) implements Notice, Serializable {}

  /** A live job has found anew what places the records, or what would split a hot key. */
  record Placed(Placing placing) implements Notice {}

  /** The topic has been deleted. */
  record Missing(long at) implements Notice {}

  /** A group's lag so far in the window that starts at {@code window}; the latest one counts. */
  record Lag(long window, GroupLag lag) implements Notice {}
}
