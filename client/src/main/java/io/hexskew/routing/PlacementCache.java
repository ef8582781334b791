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
  private static final int HEAD = 3;
  private static final int PROBES = 4;
  private static final int ABSENT = -1;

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
    int cached = known == null ? ABSENT : known.get(key);
    return cached != ABSENT ? cached : miss(known, key, value);
  }

  private int miss(@Nullable Entries known, byte[] key, byte @Nullable [] value) {
    int partition = routes.partition(key, value, partitions);
    if (++misses >= (known == null ? MISSES_TO_BEGIN : MISSES_TO_RENEW)) {
      misses = 0;
      entries = new Entries();
    } else if (known != null && known.hasRoomFor(key) && !routes.spreads(key)) {
      known.add(key, partition);
    }
    return partition;
  }

  /** In order of arrival, which puts frequent keys side by side in the processor's cache. */
  private static final class Entries {
    /** By a key's hash, where its entry starts; 0 where there is none. */
    private final AtomicIntegerArray starts = new AtomicIntegerArray(1 << SLOT_BITS);

    /**
     * An entry is a word of the partition and the key's length, the key's first and last word,
     * which may overlap, and the words between. Most keys have none between, and so take no loop.
     */
    private final long[] words = new long[WORDS_OF_ALL_ENTRIES];

    private volatile int end = 1;

    int get(byte[] key) {
      int home = slotOf(key);
      int probe = 0;
      do {
        int at = starts.get(home ^ probe);
        if (at == 0) {
          break;
        }
        if (holds(at, key)) {
          return (int) (words[at] >>> 32);
        }
      } while (++probe < PROBES);
      return ABSENT;
    }

    boolean hasRoomFor(byte[] key) {
      return end + HEAD + between(key) <= words.length;
    }

    synchronized void add(byte[] key, int partition) {
      int home = slotOf(key);
      for (int probe = 0; probe < PROBES && hasRoomFor(key); probe++) {
        if (starts.get(home ^ probe) == 0) {
          starts.set(home ^ probe, append(key, partition));
          return;
        }
      }
    }

    private int append(byte[] key, int partition) {
      int at = end;
      words[at] = ((long) partition << 32) | key.length;
      words[at + 1] = word(key, 0);
      words[at + 2] = lastWord(key);
      for (int i = 0; i < between(key); i++) {
        words[at + HEAD + i] = word(key, 1 + i);
      }
      end = at + HEAD + between(key);
      return at;
    }

    private boolean holds(int at, byte[] key) {
      if ((int) words[at] != key.length) {
        return false;
      }
      long difference = (words[at + 1] ^ word(key, 0)) | (words[at + 2] ^ lastWord(key));
      for (int i = 0; i < between(key); i++) {
        difference |= words[at + HEAD + i] ^ word(key, 1 + i);
      }
      return difference == 0;
    }
  }

  private static int slotOf(byte[] key) {
    long hash = mix(mix(key.length, word(key, 0)), lastWord(key));
    for (int i = 0; i < between(key); i++) {
      hash = mix(hash, word(key, 1 + i));
    }
    return (int) (hash >>> (Long.SIZE - SLOT_BITS));
  }

  private static long mix(long hash, long word) {
    return (Long.rotateLeft(hash, 32) ^ word) * 0x9E3779B97F4A7C15L;
  }

  /** The number of words between a key's first and last. */
  private static int between(byte[] key) {
    return Math.max(0, (key.length - 1) / Long.BYTES - 1);
  }

  private static long word(byte[] key, int i) {
    return (long) WORDS.get(key, i * Long.BYTES);
  }

  private static long lastWord(byte[] key) {
    return (long) WORDS.get(key, key.length - Long.BYTES);
  }
}
