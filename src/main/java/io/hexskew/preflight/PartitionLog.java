package io.hexskew.preflight;

import java.util.List;

/**
 * What offsets tell of one partition.
 *
 * @param start the first offset that is still there
 * @param firstTime the timestamp of the first record, or {@link #NEVER} where there is none
 * @param inSeconds that record is stamped in seconds
 */
record PartitionLog(long start, long end, long firstTime, boolean inSeconds) {
  static final long NEVER = Long.MAX_VALUE;

  static boolean mostlyInSeconds(List<PartitionLog> logs) {
    return logs.stream().mapToLong(log -> log.inSeconds ? log.held() : -log.held()).sum() > 0;
  }

  long held() {
    return end - start;
  }

  boolean trimmed() {
    return start > 0;
  }
}
