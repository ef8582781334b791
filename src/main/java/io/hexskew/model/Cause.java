package io.hexskew.model;

/** Why a window is skewed, in the order in which the cases are tried. */
public enum Cause {
  UNKEYED,
  NULL_ISLAND,
  HOT_CELL,
  FEW_CELLS,
  PARTITIONER,
  COLLISION,
  /** No records were read, so no cell is known. */
  UNKNOWN
}
