package io.hexskew.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.Cause;
import io.hexskew.model.Words;
import io.hexskew.testing.History;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.TopicConfig;

/** For each cause, a topic of even traffic and as much again that the cause piles up. */
final class CauseTopics {
  static final Set<Cause> CAUSES =
      EnumSet.complementOf(EnumSet.of(Cause.STALE_PARTITION_COUNT, Cause.UNKNOWN));

  private static final int PARTITIONS = 12;
  private static final int CELLS = 6_000;
  private static final int WINDOWS = 6;
  private static final int BUSY_CELLS = 8;

  private final Fleet fleet = new Fleet(CELLS);
  private final int[] homes = fleet.homes(PARTITIONS);
  private final int[] together = IntStream.range(0, CELLS).filter(c -> homes[c] == 0).toArray();
  private final int elsewhere =
      IntStream.range(0, CELLS).filter(c -> homes[c] == 1).min().orElseThrow();
  private final byte[] nullIsland =
      Cells.hex(Geo.cellAt(0, 0, Fleet.RESOLUTION)).getBytes(US_ASCII);
  private final SplittableRandom random = new SplittableRandom(4);

  private CauseTopics() {}

  @SuppressWarnings("FutureReturnValueIgnored") // Both runs read what has reached the log.
  static Topic load(String servers, Cause cause, long records) {
    String name = Words.name(cause);
    Topic.create(servers, name, PARTITIONS, Map.of(TopicConfig.RETENTION_MS_CONFIG, "-1"));
    CauseTopics topics = new CauseTopics();
    try (KafkaProducer<byte[], byte[]> producer = Workload.producer(servers, Batching.USUAL)) {
      for (long i = 0; i < records; i++) {
        long time = History.minute(0) + i * WINDOWS * Workload.WINDOW.toMillis() / records;
        producer.send(topics.record(name, cause, time));
      }
    }
    return new Topic(servers, name, PARTITIONS, new Digest(records, Digest.UNKNOWN));
  }

  private ProducerRecord<byte[], byte[]> record(String topic, Cause cause, long time) {
    boolean extra = random.nextBoolean();
    int cell =
        switch (extra ? cause : Cause.UNKNOWN) {
          case HOT_CELL, HOT_KEY, UNKEYED, NULL_ISLAND -> together[0];
          case FEW_CELLS, FEW_KEYS -> random.nextBoolean() ? together[0] : elsewhere;
          case COLLISION -> together[random.nextInt(BUSY_CELLS)];
          case PARTITIONER, LARGE_RECORDS, STALE_PARTITION_COUNT, UNKNOWN -> random.nextInt(CELLS);
        };
    byte[] key =
        switch (cause) {
          case HOT_KEY, FEW_KEYS -> ("tenant-" + cell).getBytes(US_ASCII);
          case UNKEYED -> extra ? null : fleet.key(cell);
          case NULL_ISLAND -> extra ? nullIsland : fleet.key(cell);
          default -> fleet.key(cell);
        };
    int partition = cause == Cause.PARTITIONER && cell % 2 == 0 ? 0 : homes[cell];
    boolean large = cause == Cause.LARGE_RECORDS && partition == 0;
    return new ProducerRecord<>(
        topic, partition, time, key, large ? new byte[2_000] : fleet.value(cell, time));
  }
}
