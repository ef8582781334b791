package io.hexskew.model;

/** Why a partition is hot. */
public enum Cause {
  LARGE_RECORDS,
  UNKEYED,
  NULL_ISLAND,
  HOT_CELL,
  FEW_CELLS,
  /** As the two before, for a key that is no cell, or a field that placed the records. */
  HOT_KEY,
  FEW_KEYS,
  /** A known hash on an earlier partition count explains the records. */
  STALE_PARTITION_COUNT,
  PARTITIONER,
  COLLISION,
  /** No records were read, or their keys did not place them. */
  UNKNOWN
}
