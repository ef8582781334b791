package io.hexskew.routing;

import io.hexskew.routing.internal.TopicRoutes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * The partitions of a producer's frequent keys under fixed routes, which spares reading each key as
 * a cell. A slot holds a key's length and partition, and then its bytes, so a hit touches nothing
 * else. Threads share it without locks, since a slot is written only once.
 */
final class PlacementCache {
  private static final int SLOT_BITS = 13;
  private static final int WORDS_OF_A_SLOT = 8;
  private static final int LONGEST_KEY = (WORDS_OF_A_SLOT - 1) * Long.BYTES;
  private static final long FREE = 0;
  private static final long BEING_WRITTEN = -1;

  /** A slow producer, or a step of a rollout, sends fewer records and takes no memory. */
  private static final int MISSES_TO_BEGIN = 1 << 12;

  /** Frequent keys take the slots first. Which those are changes, so it then starts afresh. */
  private static final int MISSES_TO_RENEW = 1 << 22;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final TopicRoutes routes;
  private final int partitions;
  private volatile @Nullable AtomicLongArray slots;

  /** Threads may lose each other's counts. */
  private int misses;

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
    if (key.length < Long.BYTES || key.length > LONGEST_KEY) {
      return routes.partition(key, value, partitions);
    }
    AtomicLongArray known = slots;
    int slot = slotOf(key);
    long head = known == null ? FREE : known.get(slot);
    if (known != null && (int) head == key.length && holds(known, slot, key)) {
      return (int) (head >>> 32);
    }
    int partition = routes.partition(key, value, partitions);
    if (++misses >= (known == null ? MISSES_TO_BEGIN : MISSES_TO_RENEW)) {
      misses = 0;
      slots = new AtomicLongArray(WORDS_OF_A_SLOT << SLOT_BITS);
    } else if (known != null && head == FREE && !routes.spreads(key)) {
      keep(known, slot, key, partition);
    }
    return partition;
  }

  private static int slotOf(byte[] key) {
    long hash = key.length;
    for (int i = 0; i * Long.BYTES < key.length; i++) {
      hash = (Long.rotateLeft(hash, 32) ^ word(key, i)) * 0x9E3779B97F4A7C15L;
    }
    return (int) (hash >>> (Long.SIZE - SLOT_BITS)) * WORDS_OF_A_SLOT;
  }

  private static boolean holds(AtomicLongArray known, int slot, byte[] key) {
    long difference = 0;
    for (int i = 0; i * Long.BYTES < key.length; i++) {
      difference |= known.getPlain(slot + 1 + i) ^ word(key, i);
    }
    return difference == 0;
  }

  private static void keep(AtomicLongArray known, int slot, byte[] key, int partition) {
    if (known.compareAndSet(slot, FREE, BEING_WRITTEN)) {
      for (int i = 0; i * Long.BYTES < key.length; i++) {
        known.setPlain(slot + 1 + i, word(key, i));
      }
      known.set(slot, ((long) partition << 32) | key.length);
    }
  }

  /** The last word may overlap the one before. */
  private static long word(byte[] key, int i) {
    return (long) WORDS.get(key, Math.min(i * Long.BYTES, key.length - Long.BYTES));
  }
}
