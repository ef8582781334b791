package io.hexskew.bench;

import it.unimi.dsi.fastutil.HashCommon;

/**
 * What a contender counted.
 *
 * @param checksum changes if any count of a window, partition and cell does
 */
record Digest(long events, long checksum) {
  /** The checksum of a contender that counts no cells. */
  static final long UNKNOWN = 0;

  /** What each record adds to the checksum. */
  static long weight(long window, int partition, long cell) {
    return HashCommon.murmurHash3(cell + 31 * (window * 1009 + partition));
  }
}
