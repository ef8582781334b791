package io.hexskew.routing.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Consistent hashing. A partition's points do not depend on the partition count, so a new partition
 * takes keys from the others and nothing moves between them.
 */
final class Ring {
  /** Part of the documented definition. Gives partitions' arcs a cov of about 1/16. */
  private static final int VIRTUAL_NODES = 256;

  /**
   * By their partitions, in powers of two. A ring also serves every smaller count, so a search that
   * tries a thousand counts sorts and keeps eleven.
   */
  private static final Map<Integer, Ring> RINGS = new ConcurrentHashMap<>();

  /** Each a position above a partition, so equal positions sort by partition. */
  private final long[] points;

  private Ring(int partitions) {
    points = new long[Math.multiplyExact(partitions, VIRTUAL_NODES)];
    for (int i = 0; i < points.length; i++) {
      int partition = i / VIRTUAL_NODES;
      byte[] name = (partition + "-" + i % VIRTUAL_NODES).getBytes(US_ASCII);
      points[i] = ((long) KnownPartitioner.murmur2(name) << Integer.SIZE) | partition;
    }
    Arrays.sort(points);
  }

  /** The owner of the first point at or after {@code position}, wrapping around. */
  static int partition(int position, int partitions) {
    long[] points =
        RINGS.computeIfAbsent(Integer.highestOneBit(2 * partitions - 1), Ring::new).points;
    int found = Arrays.binarySearch(points, (long) position << Integer.SIZE);
    for (int at = found >= 0 ? found : -found - 1; ; at++) {
      int owner = (int) points[at % points.length];
      if (owner < partitions) {
        return owner;
      }
    }
  }
}
