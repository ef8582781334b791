package io.hexskew.routing;

import static java.util.Objects.requireNonNull;

import io.hexskew.key.grid.Cells;
import io.hexskew.routing.internal.KnownPartitioner;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;

/**
 * Places records as a Java producer without a plug-in does. A plug-in is asked about every record
 * and cannot hand one back to the built-in partitioner.
 */
final class StockPartitioner {
  /** About what a record's length, offset and timestamp add to a batch. */
  private static final int RECORD_OVERHEAD = 10;

  private static final String IGNORE_KEYS = "partitioner.ignore.keys";
  private static final ConfigDef SETTINGS =
      new ConfigDef()
          .defineInternal(
              ProducerConfig.BATCH_SIZE_CONFIG, ConfigDef.Type.INT, 16384, ConfigDef.Importance.LOW)
          .defineInternal(IGNORE_KEYS, ConfigDef.Type.BOOLEAN, false, ConfigDef.Importance.LOW);

  private final Map<String, AtomicLong> stickyBytes = new ConcurrentHashMap<>();

  @SuppressWarnings("ThreadLocalUsage") // A thread may use several producers.
  private final ThreadLocal<Choice> choices = ThreadLocal.withInitial(Choice::new);

  private final int batchSize;
  private final boolean ignoreKeys;

  /** Where a thread's last record without a key went. */
  private static final class Choice {
    String topic = "";
    int partition;
    boolean askedAgain;
  }

  StockPartitioner(Map<String, ?> producerConfigs) {
    Map<String, Object> settings = SETTINGS.parse(producerConfigs);
    batchSize = Math.max(1, (int) requireNonNull(settings.get(ProducerConfig.BATCH_SIZE_CONFIG)));
    ignoreKeys = (boolean) requireNonNull(settings.get(IGNORE_KEYS));
  }

  static int ofKey(byte[] key, int partitions) {
    return KnownPartitioner.MURMUR2.partition(key, Cells.NONE, partitions);
  }

  /**
   * The thread's last record comes again. Counted twice, large ones would skip every other
   * partition.
   */
  void askedAgain(int partition) {
    Choice last = choices.get();
    last.askedAgain = last.partition == partition;
  }

  int partition(String topic, byte @Nullable [] key, byte @Nullable [] value, Cluster cluster) {
    if (key != null && !ignoreKeys) {
      return ofKey(key, cluster.partitionsForTopic(topic).size());
    }
    return sticky(topic, RECORD_OVERHEAD + length(key) + length(value), cluster);
  }

  /** Gives each partition that has a leader one batch of bytes in turn. */
  private int sticky(String topic, int size, Cluster cluster) {
    List<PartitionInfo> available = cluster.availablePartitionsForTopic(topic);
    List<PartitionInfo> choice =
        available.isEmpty() ? cluster.partitionsForTopic(topic) : available;
    Choice last = choices.get();
    if (!last.askedAgain || !last.topic.equals(topic)) {
      // A large record counts as one batch. Skipping several could miss the same partitions for
      // ever.
      long sent =
          stickyBytes
              .computeIfAbsent(topic, unused -> randomStart())
              .getAndAdd(Math.min(size, batchSize));
      last.topic = topic;
      last.partition = choice.get((int) (sent / batchSize % choice.size())).partition();
    }
    last.askedAgain = false;
    return last.partition;
  }

  /** Keeps many short-lived producers from all filling the first partition. */
  private AtomicLong randomStart() {
    return new AtomicLong((long) batchSize * ThreadLocalRandom.current().nextInt(1 << 30));
  }

  static int length(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }
}
