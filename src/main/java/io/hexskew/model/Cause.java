package io.hexskew.model;

/** Why a partition is hot. */
public enum Cause {
  LARGE_RECORDS("large records"),
  UNKEYED("records with no key"),
  NULL_ISLAND("positions at 0°, 0°"),
  HOT_CELL("one busy cell"),
  FEW_CELLS("too few cells"),
  /** As the two before, for a key that is no cell, or a field that placed the records. */
  HOT_KEY("one busy key"),
  FEW_KEYS("too few keys"),
  /** A known hash on an earlier partition count explains the records. */
  STALE_PARTITION_COUNT("an outdated partition count"),
  PARTITIONER("an uneven partitioner"),
  COLLISION("busy keys on one partition"),
  /** No records were read, or their keys did not place them. */
  UNKNOWN("not known");

  private final String label;

  Cause(String label) {
    this.label = label;
  }

  /** A few words for a reader who does not know the names. */
  public String label() {
    return label;
  }
}
