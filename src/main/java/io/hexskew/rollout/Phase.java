package io.hexskew.rollout;

import io.hexskew.routing.internal.Answer;

/**
 * The steps of the protocol. Each is one record of the routing topic, with a new epoch, and ends
 * when the clients that it concerns have acknowledged it. A switch runs CHECK, HOLD and SWITCH, and
 * then publishes its fence.
 */
enum Phase {
  /** Producers begin to mark their records, and answer once the unmarked ones are in the log. */
  ROLL_CALL,
  /** Finds the clients that have fallen silent while waiting for them holds no partition. */
  CHECK,
  /** Consumers learn where to stop before any record of a moved key lies there. */
  HOLD,
  /** Producers change routes, and answer once their last record on the old one is in the log. */
  SWITCH;

  boolean isAcknowledgedBy(Answer answer, long epoch) {
    boolean producer = answer.group == null;
    boolean heard = answer.epoch >= epoch;
    return switch (this) {
      case ROLL_CALL -> heard && answer.drained;
      case CHECK -> heard;
      case HOLD -> producer || heard;
      case SWITCH -> !producer || (heard && answer.drained);
    };
  }
}
