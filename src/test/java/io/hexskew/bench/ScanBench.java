package io.hexskew.bench;

import static io.hexskew.bench.Bench.say;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.model.Json;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Launched;
import io.hexskew.testing.Tenants;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;

/** An hour of 1,000 topics of 6 partitions and of many sizes, of which 20 have a hot key. */
record ScanBench(String servers, Path folder) {
  private static final int TOPICS = 1_000;
  private static final int SKEWED_ONE_IN = 50;
  private static final int PARTITIONS = 6;

  void run() throws IOException {
    Files.createDirectories(folder);
    Instant to = Instant.now().truncatedTo(ChronoUnit.HOURS).minus(Duration.ofHours(1));
    List<String> topics = IntStream.range(0, TOPICS).mapToObj("scanned-%03d"::formatted).toList();
    Topic.create(servers, topics, PARTITIONS, Map.of());
    Map<String, String> hotKeys = load(topics, to);
    List<String> scan =
        Cli.words("scan", "--bootstrap-servers", servers, "--topic-pattern", "scanned-.*");
    time("scan", Cli.words(scan, "--to", to), hotKeys);
    time("scan again", Cli.words(scan, "--to", to), hotKeys);
    time("scan --out", Cli.words(scan, "--to", to, "--out", "run"), hotKeys);
    say("  its report: %,d KB", Files.size(folder.resolve("run/report.html")) / 1000);
    Topic.delete(servers, topics);
  }

  /** A tenth are idle, and the sizes of the others are even on a logarithmic scale. */
  @SuppressWarnings("FutureReturnValueIgnored") // Lost records would show in the verdicts.
  private Map<String, String> load(List<String> topics, Instant to) {
    Map<String, String> hotKeys = new TreeMap<>();
    SplittableRandom random = new SplittableRandom(1);
    long total = 0;
    try (KafkaProducer<byte[], byte[]> producer = Workload.producer(servers, Batching.USUAL)) {
      for (int t = 0; t < topics.size(); t++) {
        boolean skewed = t % SKEWED_ONE_IN == 0;
        int records = t % 10 == 1 ? 0 : (int) Math.pow(10, random.nextDouble(skewed ? 3.3 : 1, 5));
        Tenants traffic = new Tenants(topics.get(t), to.minus(Duration.ofHours(1)), to, records);
        if (skewed) {
          hotKeys.put(traffic.topic(), "hot-" + t);
        }
        (skewed ? traffic.with("hot-" + t, random.nextDouble(0.3, 0.7), 50) : traffic.calm())
            .forEach(producer::send);
        producer.flush();
        total += records;
      }
    }
    say("  %,d topics of %d partitions, %,d records", topics.size(), PARTITIONS, total);
    return hotKeys;
  }

  private void time(String name, List<String> command, Map<String, String> hotKeys)
      throws IOException {
    long start = System.nanoTime();
    String out;
    try (Launched scan = new Launched(Launched.release(), folder, command, "--json")) {
      out = scan.ended().ok().out();
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    Map<String, String> found = new TreeMap<>();
    out.lines()
        .map(line -> Json.read(line, JsonNode.class))
        .filter(line -> line.get("skewed").asBoolean() || line.hasNonNull("hot_partition"))
        .forEach(line -> found.put(line.get("topic").asText(), line.get("top_key").asText()));
    assertThat(out.lines()).hasSize(TOPICS);
    assertThat(found).isEqualTo(hotKeys);
    say("  %-12s %5.1f s; exactly the %d skewed, each with its key", name, seconds, found.size());
  }
}
