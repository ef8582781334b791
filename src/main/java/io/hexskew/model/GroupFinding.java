package io.hexskew.model;

/** Why a consumer group is behind. */
public enum GroupFinding {
  /** Nothing is behind by more than the lag threshold. */
  KEEPING_UP,
  /** Behind, and the lag falls. */
  CATCHING_UP,
  /** One partition takes more than its share, and more than a member can handle. */
  HOT_PARTITION,
  /** The group could keep up, but some members hold too much of its load. */
  UNEVEN_ASSIGNMENT,
  /** A member handles much less than its peers do. */
  SLOW_MEMBER,
  /** A partition's commit does not move, and no other backlog of its member explains that. */
  STUCK,
  /** Behind on most partitions. */
  TOO_SLOW,
  /** Its members keep changing. */
  REBALANCING,
  /** Behind, with no member and no commit. */
  STOPPED,
  /** Stopped for over a day, or since before what the topic retains. */
  ABANDONED,
  /** It commits too rarely to tell, or may not be read. */
  UNKNOWN;

  /** Only a running group says anything about a topic's skew. */
  public boolean isRunning() {
    return this != STOPPED && this != ABANDONED;
  }
}
