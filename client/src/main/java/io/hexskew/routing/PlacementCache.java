package io.hexskew.routing;

import io.hexskew.routing.internal.TopicRoutes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.apache.kafka.common.Cluster;
import org.jspecify.annotations.Nullable;

/**
 * The partitions of a producer's frequent keys under fixed routes, which spares reading each key as
 * a cell. Threads read it without locks, since an entry is written only once.
 */
final class PlacementCache {
  private static final int SLOT_BITS = 15;
  private static final int WORDS_OF_ALL_ENTRIES = 48 << 10;

  /** A slow producer, or a step of a rollout, sends fewer records and takes no memory. */
  private static final int MISSES_TO_BEGIN = 1 << 12;

  /** Frequent keys take the room first. Which those are changes, so it then starts afresh. */
  private static final int MISSES_TO_RENEW = 1 << 22;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final String topic;
  private final TopicRoutes routes;
  private final int partitions;
  private volatile @Nullable Entries entries;

  /** Threads may lose each other's counts. */
  private int misses;

  /** Metadata in which the topic has so many partitions. Threads may see any such. */
  private @Nullable Cluster checked;

  PlacementCache(String topic, TopicRoutes routes, int partitions) {
    this.topic = topic;
    this.routes = routes;
    this.partitions = partitions;
  }

  @SuppressWarnings("ReferenceEquality") // Asked for every record; what changes is a new object.
  boolean isFor(String name, TopicRoutes published, Cluster cluster) {
    if (published != routes || !name.equals(topic)) {
      return false;
    }
    if (cluster != checked) {
      if (cluster.partitionsForTopic(topic).size() != partitions) {
        return false;
      }
      checked = cluster;
    }
    return true;
  }

  /** Most of a rollout's records change only its barriers. */
  boolean placesAs(TopicRoutes published, int count) {
    return count == partitions
        && published.made() == routes.made()
        && published.table().version().equals(routes.table().version());
  }

  int partition(byte[] key, byte @Nullable [] value) {
    if (key.length < Long.BYTES) {
      return routes.partition(key, value, partitions);
    }
    Entries known = entries;
    int slot = slotOf(key);
    int at = known == null ? 0 : known.starts.get(slot);
    if (known != null && known.holds(at, key)) {
      return (int) (known.words[at] >>> 32);
    }
    int partition = routes.partition(key, value, partitions);
    if (++misses >= (known == null ? MISSES_TO_BEGIN : MISSES_TO_RENEW)) {
      misses = 0;
      entries = new Entries();
    } else if (known != null && at == 0 && known.hasRoomFor(key) && !routes.spreads(key)) {
      known.add(slot, key, partition);
    }
    return partition;
  }

  /** In order of arrival, which puts frequent keys side by side in the processor's cache. */
  private static final class Entries {
    /** By a key's hash, where its entry starts; 0 where there is none. */
    final AtomicIntegerArray starts = new AtomicIntegerArray(1 << SLOT_BITS);

    /** An entry is a word of the partition and the key's length, and then the key's bytes. */
    final long[] words = new long[WORDS_OF_ALL_ENTRIES];

    private volatile int end = 1;

    boolean holds(int at, byte[] key) {
      if ((int) words[at] != key.length) {
        return false;
      }
      long difference = 0;
      for (int i = 0; i < wordsOf(key); i++) {
        difference |= words[at + 1 + i] ^ word(key, i);
      }
      return difference == 0;
    }

    boolean hasRoomFor(byte[] key) {
      return end + wordsOf(key) < words.length;
    }

    synchronized void add(int slot, byte[] key, int partition) {
      if (starts.get(slot) == 0 && hasRoomFor(key)) {
        int at = end;
        words[at] = ((long) partition << 32) | key.length;
        for (int i = 0; i < wordsOf(key); i++) {
          words[at + 1 + i] = word(key, i);
        }
        end = at + 1 + wordsOf(key);
        starts.set(slot, at);
      }
    }
  }

  private static int slotOf(byte[] key) {
    long hash = key.length;
    for (int i = 0; i < wordsOf(key); i++) {
      hash = (Long.rotateLeft(hash, 32) ^ word(key, i)) * 0x9E3779B97F4A7C15L;
    }
    return (int) (hash >>> (Long.SIZE - SLOT_BITS));
  }

  private static int wordsOf(byte[] key) {
    return (key.length + Long.BYTES - 1) / Long.BYTES;
  }

  /** The last word may overlap the one before. */
  private static long word(byte[] key, int i) {
    return (long) WORDS.get(key, Math.min(i * Long.BYTES, key.length - Long.BYTES));
  }
}
