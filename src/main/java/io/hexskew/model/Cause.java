package io.hexskew.model;

/** Why a window is skewed, in the order in which the cases are tried. */
public enum Cause {
  LARGE_RECORDS,
  UNKEYED,
  NULL_ISLAND,
  HOT_CELL,
  FEW_CELLS,
  PARTITIONER,
  COLLISION,
  /** No records were read, or their cells did not place them. */
  UNKNOWN
}
