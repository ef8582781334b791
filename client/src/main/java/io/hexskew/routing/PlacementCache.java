package io.hexskew.routing;

import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.routing.internal.TopicRoutes;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The partitions of a producer's frequent keys under fixed routes, which spares reading each key as
 * a cell. Threads share it without locks: an entry is immutable, and losing one costs only a miss.
 */
final class PlacementCache {
  private static final int SLOTS = 1 << 14;
  private static final int LONGEST_KEY = 64;

  /** A shorter key, such as a bare cell, is read in less time than an entry takes to fetch. */
  private static final int SHORTEST_KEY = 17;

  /** Keeping one miss in so many lets frequent keys stay, and unique keys cost next to nothing. */
  private static final int KEPT = 16;

  private final TopicRoutes routes;
  private final int partitions;
  private final @Nullable Entry[] entries = new Entry[SLOTS];

  private static final class Entry {
    final int hash;
    final byte[] key;
    final int partition;

    Entry(int hash, byte[] key, int partition) {
      this.hash = hash;
      this.key = key;
      this.partition = partition;
    }
  }

  PlacementCache(TopicRoutes routes, int partitions) {
    this.routes = routes;
    this.partitions = partitions;
  }

  @SuppressWarnings("ReferenceEquality") // Asked for every record; new routes are a new object.
  boolean isFor(TopicRoutes published, int count) {
    return published == routes && count == partitions;
  }

  /** Most of a rollout's records change only its barriers. */
  boolean placesAs(TopicRoutes published, int count) {
    return count == partitions
        && published.made() == routes.made()
        && published.table().version().equals(routes.table().version());
  }

  int partition(byte[] key, byte @Nullable [] value) {
    if (key.length < SHORTEST_KEY || key.length > LONGEST_KEY) {
      return routes.partition(key, value, partitions);
    }
    int hash = KnownPartitioner.murmur2(key);
    Entry entry = entries[hash & (SLOTS - 1)];
    if (entry != null && entry.hash == hash && Arrays.equals(entry.key, key)) {
      return entry.partition;
    }
    int partition = routes.partition(key, value, partitions);
    if (ThreadLocalRandom.current().nextInt(KEPT) == 0 && !routes.spreads(key)) {
      entries[hash & (SLOTS - 1)] = new Entry(hash, key.clone(), partition);
    }
    return partition;
  }
}
