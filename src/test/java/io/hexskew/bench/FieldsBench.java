package io.hexskew.bench;

import static io.hexskew.bench.Bench.say;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.model.Json;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Launched;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * What finding fields adds to {@code scan}. Two sets of topics hold the same records, but in one
 * the first byte of each value makes it unreadable, so that there are no fields to find.
 */
record FieldsBench(BrokerProcess broker, Path folder) {
  private static final int TOPICS = Integer.getInteger("topics", 300);
  private static final int BUSY_ONE_IN = 50;
  private static final int BUSY_RECORDS = 3_600 * 200;
  private static final int PARTITIONS = 6;
  private static final int ROUNDS = Integer.getInteger("rounds", 3);
  private static final String PADDING = "x".repeat(80);

  /** The busy topics take turns at the first three. A quarter of the quiet ones have no keys. */
  private enum Kind {
    SPLIT_BY_ORDER,
    NOTHING_SPLITS,
    PLACED_BY_DATABASE,
    QUIET,
    QUIET_WITHOUT_KEYS;

    static Kind of(int topic) {
      return topic % BUSY_ONE_IN == 0
          ? values()[topic / BUSY_ONE_IN % 3]
          : topic % 4 == 1 ? QUIET_WITHOUT_KEYS : QUIET;
    }
  }

  private record Cost(double seconds, long bytes) {}

  void run() throws IOException {
    Files.createDirectories(folder);
    Instant to = Instant.now().truncatedTo(ChronoUnit.MINUTES).minus(Duration.ofMinutes(1));
    List<String> topics = new ArrayList<>(load("json", to));
    topics.addAll(load("opaque", to));

    scan("json", to);
    List<Cost> with = new ArrayList<>();
    List<Cost> without = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      without.add(scan("opaque", to));
      with.add(scan("json", to));
    }
    Cost found = median("with fields", with);
    Cost plain = median("without", without);
    say(
        "  finding fields: %.2fx the time, %.2fx the bytes",
        found.seconds / plain.seconds, (double) found.bytes / plain.bytes);
    Topic.delete(broker.servers(), topics);
  }

  private static Cost median(String name, List<Cost> costs) {
    Cost median =
        new Cost(
            costs.stream().mapToDouble(Cost::seconds).sorted().toArray()[costs.size() / 2],
            costs.stream().mapToLong(Cost::bytes).sorted().toArray()[costs.size() / 2]);
    say("  %-12s %5.1f s, %,d KB", name, median.seconds, median.bytes / 1000);
    return median;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Lost records would show in the findings.
  private List<String> load(String set, Instant to) {
    List<String> topics = IntStream.range(0, TOPICS).mapToObj(t -> set + "-" + t).toList();
    Topic.create(broker.servers(), topics, PARTITIONS, Map.of());
    SplittableRandom random = new SplittableRandom(1);
    long from = to.minus(Duration.ofHours(1)).toEpochMilli();
    try (KafkaProducer<byte[], byte[]> producer =
        Workload.producer(broker.servers(), new Batching("none", 16 << 10, 0))) {
      for (int t = 0; t < TOPICS; t++) {
        Kind kind = Kind.of(t);
        boolean busy = t % BUSY_ONE_IN == 0;
        int records = busy ? BUSY_RECORDS : (int) Math.pow(10, random.nextDouble(3));
        for (long i = 0; i < records; i++) {
          boolean hot = busy && random.nextDouble() < 0.6;
          int database = hot ? 0 : 1 + random.nextInt(2);
          String key =
              hot && kind != Kind.PLACED_BY_DATABASE ? "hot" : "tenant-" + random.nextInt(5_000);
          if (kind == Kind.PLACED_BY_DATABASE && !set.equals("json")) {
            // The same values are counted in both sets, so that the scan samples them alike.
            key = "database-0" + database;
          }
          String value =
              (set.equals("json") ? "{" : "#")
                  + ("\"event_id\":\"" + Long.toHexString(random.nextLong()))
                  + ("\",\"order_id\":" + (kind == Kind.NOTHING_SPLITS ? i : i / 5))
                  + (",\"database\":\"db" + (kind == Kind.PLACED_BY_DATABASE ? database : 0))
                  + ("\",\"amount\":" + random.nextInt(500) + ",\"note\":\"" + PADDING + "\"}");
          Integer partition =
              switch (kind) {
                case PLACED_BY_DATABASE -> database;
                case QUIET_WITHOUT_KEYS -> random.nextInt(PARTITIONS);
                default -> null;
              };
          producer.send(
              new ProducerRecord<>(
                  topics.get(t),
                  partition,
                  from + i * 3_600_000 / records,
                  kind == Kind.QUIET_WITHOUT_KEYS ? null : key.getBytes(UTF_8),
                  value.getBytes(UTF_8)));
        }
      }
    }
    return topics;
  }

  private Cost scan(String set, Instant to) throws IOException {
    broker.proxy().reset();
    List<String> command =
        Cli.words("scan", "--bootstrap-servers", broker.proxy().servers(), "--to", to, "--json");
    long start = System.nanoTime();
    String out;
    try (Launched scan =
        new Launched(Launched.release(), folder, command, "--topic-pattern", set + "-.*")) {
      out = scan.ended().ok().out();
    }
    Cost cost = new Cost((System.nanoTime() - start) / 1e9, broker.proxy().bytes());

    assertThat(out.lines().map(line -> Json.read(line, JsonNode.class)))
        .hasSize(TOPICS)
        .allSatisfy(
            line -> {
              Kind kind = Kind.of(Integer.parseInt(line.get("topic").asText().split("-", 2)[1]));
              boolean readable = set.equals("json");
              assertThat(line.at("/split_by/field").asText().equals("order_id"))
                  .isEqualTo(
                      readable && (kind == Kind.SPLIT_BY_ORDER || kind == Kind.PLACED_BY_DATABASE));
              assertThat(line.at("/placed_by/field").asText())
                  .isEqualTo(readable && kind == Kind.PLACED_BY_DATABASE ? "database" : "");
            });
    return cost;
  }
}
