package io.hexskew.model;

/** Why a consumer group is behind. The most urgent comes first. */
public enum GroupFinding {
  /** A partition's commit does not move, and no other backlog of its member explains that. */
  STUCK("This is not skew. Look at the record at the committed offset, and at the member's log."),
  /** One partition takes more than its share, and more than a member can handle. */
  HOT_PARTITION("More consumers will not help. Spread that partition's keys."),
  /** The group could keep up, but some members hold too much of its load. */
  UNEVEN_ASSIGNMENT("Spread the partitions evenly over the members."),
  /** A member handles much less than its peers do. */
  SLOW_MEMBER("Check that member and its host, or replace it."),
  /** Behind on most partitions. */
  TOO_SLOW("This is not skew. Add members, or make each one faster."),
  /** Its members keep changing. */
  REBALANCING("Look for members that crash, or that exceed max.poll.interval.ms."),
  /** Behind, with no member and no commit. */
  STOPPED("Start its consumers."),
  /** It commits too rarely to tell, or may not be read. */
  UNKNOWN("Watch it over two commits: hexskew why --for 11m covers one every five minutes."),
  /** Behind, and the lag falls. */
  CATCHING_UP("Wait."),
  /** Stopped for over a day, or since before what the topic retains. */
  ABANDONED("Delete the group if nobody needs it."),
  /** Nothing is behind by more than the lag threshold. */
  KEEPING_UP("");

  private final String step;

  GroupFinding(String step) {
    this.step = step;
  }

  /** What to do next, where nothing but the finding is known. */
  public String step() {
    return step;
  }

  /** Only a running group says anything about a topic's skew. */
  public boolean isRunning() {
    return this != STOPPED && this != ABANDONED;
  }
}
