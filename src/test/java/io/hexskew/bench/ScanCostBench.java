package io.hexskew.bench;

import static io.hexskew.bench.Bench.say;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.model.Json;
import io.hexskew.testing.KafkaProxy;
import io.hexskew.testing.Launched;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * {@code scan} with no options on 1,000 topics, of which 20 are busy and have a hot key, through a
 * proxy that counts bytes. The release in {@code HEXSKEW_BASELINE} does the same.
 */
record ScanCostBench(BrokerProcess broker, Path folder) {
  private static final int TOPICS = Integer.getInteger("topics", 1_000);
  private static final int BUSY_ONE_IN = 50;
  private static final int PARTITIONS = 6;
  private static final int RECORDS_A_SECOND = 375;
  private static final int VALUE_BYTES = 200;
  private static final Batching BATCHES = new Batching("none", 16 << 10, 0);

  void run() throws IOException {
    Files.createDirectories(folder);
    List<String> topics = IntStream.range(0, TOPICS).mapToObj("costed-%03d"::formatted).toList();
    Topic.create(broker.servers(), topics, PARTITIONS, Map.of());
    // All of the hour lies in whole windows, which costs most.
    Instant to = Instant.ofEpochSecond((Instant.now().getEpochSecond() - 60) / 300 * 300);
    Map<String, String> hotKeys = new TreeMap<>();
    long busyBytes = load(topics, to, hotKeys);

    // The first run leaves the launcher's class archive, which a user's next ones have.
    Path launcher = Launched.release();
    time("scan, first run", launcher, to, hotKeys, busyBytes);
    double seconds = time("scan", launcher, to, hotKeys, busyBytes);
    if (Backfill.baseline().isPresent()) {
      double before =
          time("the baseline release", Backfill.baseline().get(), to, hotKeys, busyBytes);
      say("  scan against the baseline release: %.2fx the time", seconds / before);
    }
    Topic.delete(broker.servers(), topics);
  }

  /** Returns the bytes of the busy topics' keys and values. The others have up to 1,000 records. */
  @SuppressWarnings("FutureReturnValueIgnored") // Lost records would show in the verdicts.
  private long load(List<String> topics, Instant to, Map<String, String> hotKeys) {
    SplittableRandom random = new SplittableRandom(1);
    long from = to.minus(Duration.ofHours(1)).toEpochMilli();
    byte[] value = new byte[VALUE_BYTES];
    long busyBytes = 0;
    try (KafkaProducer<byte[], byte[]> producer = Workload.producer(broker.servers(), BATCHES)) {
      for (int t = 0; t < topics.size(); t++) {
        boolean busy = t % BUSY_ONE_IN == 0;
        int records = busy ? 3_600 * RECORDS_A_SECOND : (int) Math.pow(10, random.nextDouble(3));
        double share = busy ? random.nextDouble(0.4, 0.7) : 0;
        for (long i = 0; i < records; i++) {
          byte[] key =
              (random.nextDouble() < share ? "hot-" + t : "tenant-" + random.nextInt(5_000))
                  .getBytes(UTF_8);
          producer.send(
              new ProducerRecord<>(
                  topics.get(t), null, from + i * 3_600_000 / records, key, value));
          busyBytes += busy ? key.length + VALUE_BYTES : 0;
        }
        if (busy) {
          hotKeys.put(topics.get(t), "hot-" + t);
          producer.flush();
        }
      }
    }
    say(
        "  %,d topics, of which %d hold %,d MB",
        topics.size(), hotKeys.size(), busyBytes / 1_000_000);
    return busyBytes;
  }

  private double time(
      String name, Path launcher, Instant to, Map<String, String> hotKeys, long busyBytes)
      throws IOException {
    KafkaProxy proxy = broker.proxy();
    proxy.reset();
    long start = System.nanoTime();
    String out;
    try (Launched scan =
        new Launched(
            launcher,
            folder,
            "scan",
            "--bootstrap-servers",
            proxy.servers(),
            "--topic-pattern",
            "costed-.*",
            "--to",
            to,
            "--json")) {
      out = scan.ended().ok().out();
    }
    double seconds = (System.nanoTime() - start) / 1e9;

    Map<String, String> found = new TreeMap<>();
    out.lines()
        .map(line -> Json.read(line, JsonNode.class))
        .filter(line -> line.get("skewed").asBoolean())
        .forEach(line -> found.put(line.get("topic").asText(), line.get("top_key").asText()));
    assertThat(found).isEqualTo(hotKeys);
    say(
        "  %-22s %5.1f s, %,d requests, %.1f%% of the busy topics' bytes; exactly the %d skewed, each with its key",
        name, seconds, proxy.requests(), 100.0 * proxy.bytes() / busyBytes, found.size());
    return seconds;
  }
}
