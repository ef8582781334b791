package io.hexskew.model;

/** Why a window is {@link Verdict#INCOMPLETE}. */
public enum Incompleteness {
  /** Some of its records were deleted before they were counted. */
  LOST_RECORDS,
  /** Every record was counted, but timestamps cannot tell how many belong in this window. */
  WRONG_CLOCKS
}
