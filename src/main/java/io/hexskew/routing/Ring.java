package io.hexskew.routing;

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

  /** Once the kept rings have this many partitions in all, at 2 KB each, they are dropped. */
  private static final int MOST_KEPT = 16_000;

  /** So many are kept however large, since a plan compares them. */
  private static final int FEWEST_KEPT = 4;

  /** A ring costs a sort, and most processes meet few partition counts. */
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

  static Ring of(int partitions) {
    Ring kept = RINGS.get(partitions);
    if (kept != null) {
      return kept;
    }
    if (RINGS.size() >= FEWEST_KEPT
        && RINGS.keySet().stream().mapToLong(count -> count).sum() > MOST_KEPT) {
      RINGS.clear();
    }
    return RINGS.computeIfAbsent(partitions, Ring::new);
  }

  /** The owner of the first point at or after {@code position}, wrapping around. */
  int partition(int position) {
    int found = Arrays.binarySearch(points, (long) position << Integer.SIZE);
    return (int) points[(found >= 0 ? found : -found - 1) % points.length];
  }
}
