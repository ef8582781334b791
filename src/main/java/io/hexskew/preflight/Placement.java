package io.hexskew.preflight;

import io.hexskew.routing.internal.KnownPartitioner;
import java.util.EnumMap;
import java.util.Map;

/** How much of an observed placement each known partitioner reproduces. */
public final class Placement {
  private static final KnownPartitioner[] KNOWN = KnownPartitioner.values();

  private final int partitions;
  private final Map<KnownPartitioner, Long> explained = new EnumMap<>(KnownPartitioner.class);
  private long total;

  public Placement(int partitions) {
    this.partitions = partitions;
  }

  /** Notes that so many records with this key were found on this partition. */
  public void add(byte[] key, long cell, int partition, long records) {
    total += records;
    for (KnownPartitioner known : KNOWN) {
      if (known.partition(key, cell, partitions) == partition) {
        explained.merge(known, records, Long::sum);
      }
    }
  }

  /** The share of records that are where this partitioner would put them; 0 without records. */
  public double share(KnownPartitioner known) {
    return total == 0 ? 0 : (double) explained.getOrDefault(known, 0L) / total;
  }

  /** The partitioner that explains the most records; of equals, the commonest in practice. */
  public KnownPartitioner best() {
    KnownPartitioner best = KnownPartitioner.MURMUR2;
    for (KnownPartitioner known : KNOWN) {
      best = share(known) > share(best) ? known : best;
    }
    return best;
  }
}
