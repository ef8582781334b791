package io.hexskew.preflight;

/**
 * What offsets tell of one partition.
 *
 * @param start the first offset that is still there
 * @param firstTime the timestamp of the first record, or {@link #NEVER} where there is none
 */
record PartitionLog(long start, long end, long firstTime) {
  static final long NEVER = Long.MAX_VALUE;

  long held() {
    return end - start;
  }

  boolean trimmed() {
    return start > 0;
  }
}
