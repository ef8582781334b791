package io.hexskew.model;

/** Why a window is skewed, in the order in which the cases are tried. */
public enum Cause {
  LARGE_RECORDS,
  UNKEYED,
  NULL_ISLAND,
  /** A known hash on an earlier partition count explains the records. */
  STALE_PARTITION_COUNT,
  HOT_CELL,
  FEW_CELLS,
  /** As the two before, where keys are not cells. */
  HOT_KEY,
  FEW_KEYS,
  PARTITIONER,
  COLLISION,
  /** No records were read, or their keys did not place them. */
  UNKNOWN
}
