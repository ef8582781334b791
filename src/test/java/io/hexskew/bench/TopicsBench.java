package io.hexskew.bench;

import static io.hexskew.bench.Bench.say;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.demo.Broker;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Cli;
import io.hexskew.testing.History;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Launched;
import io.hexskew.testing.Rest;
import io.hexskew.testing.Results;
import io.hexskew.testing.Scrape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.config.TopicConfig;

/** What a job costs for each further topic. Threads and sockets are read from Linux's /proc. */
record TopicsBench(String servers, Path folder) {
  private static final int HEAP_MEGABYTES = 1024;
  private static final int SMALL_TOPICS = 200;
  private static final int CHECKPOINTS = 6;

  private record Cost(long scrapeBytes, long stateBytes) {}

  void run() throws IOException {
    Files.createDirectories(folder);
    backfillSmallTopics();
    List<String> idle = names("idle-%03d", 1_000);
    Topic.create(servers, idle, 3, Map.of());
    Cost hundred = watch("idle-0.*", 100);
    Cost thousand = watch("idle-.*", 1_000);
    say(
        "  ten times the topics: %.1fx the scrape, %.1fx the state",
        (double) thousand.scrapeBytes / hundred.scrapeBytes,
        (double) thousand.stateBytes / hundred.stateBytes);
    Topic.delete(servers, idle);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A lost record shows in the count.
  private void backfillSmallTopics() throws IOException {
    List<String> small = names("small-%03d", SMALL_TOPICS);
    Topic.create(servers, small, 3, Map.of(TopicConfig.RETENTION_MS_CONFIG, "-1"));
    try (KafkaProducer<byte[], byte[]> producer = Workload.producer(servers, Batching.USUAL)) {
      small.stream().flatMap(topic -> History.hashed(topic, 0, 60, 20)).forEach(producer::send);
    }
    Path out = folder.resolve("run");
    long start = System.nanoTime();
    try (Launched backfill = launch("backfill", "small-.*", "--out", out)) {
      backfill.ended().ok();
    }
    say(
        "  backfill of %d topics of 1,200 records: %.1f s",
        SMALL_TOPICS, (System.nanoTime() - start) / 1e9);
    assertThat(Results.events(RunFolder.open(out).windows(small.get(SMALL_TOPICS - 1))))
        .isEqualTo(1_200);
    Topic.delete(servers, small);
  }

  private Cost watch(String pattern, int topics) throws IOException {
    int port = Broker.freePort();
    Rest rest = new Rest(folder);
    try (Launched job =
        launch(
            "watch",
            pattern,
            "--metrics-port",
            port,
            "--state-dir",
            folder.resolve("state-" + topics),
            rest.flags())) {
      await()
          .atMost(Kafka.PATIENCE)
          .pollInterval(Duration.ofSeconds(3))
          .until(
              () ->
                  Scrape.lines(port).stream()
                          .filter(line -> line.matches(".*_stalled\\{.* 0.0"))
                          .count()
                      == topics);
      awaitCheckpoints(rest, 2);
      long cpu = cpu(job);
      long start = System.nanoTime();
      JsonNode checkpoints = awaitCheckpoints(rest, CHECKPOINTS);
      double seconds = (System.nanoTime() - start) / 1e9;
      double cores = (cpu(job) - cpu) / 1e9 / seconds;
      Path process = Path.of("/proc", String.valueOf(job.handle().pid()));
      say(
          "  watch on %d idle topics: %d threads, %d sockets, %.2f cores, a checkpoint every %.1f s",
          topics,
          entries(process.resolve("task")).size(),
          sockets(process),
          cores,
          seconds / CHECKPOINTS);

      start = System.nanoTime();
      long bytes = Scrape.lines(port).stream().mapToLong(line -> line.length() + 1L).sum();
      long state = checkpoints.requiredAt("/latest/completed/state_size").asLong();
      say(
          "    one scrape: %.2f s, %.1f KB a topic; state: %.1f KB a topic",
          (System.nanoTime() - start) / 1e9, bytes / 1e3 / topics, state / 1e3 / topics);
      return new Cost(bytes, state);
    }
  }

  private Launched launch(String command, String pattern, Object... more) throws IOException {
    return new Launched(
        HEAP_MEGABYTES,
        Launched.release(),
        folder,
        Cli.words(
            command,
            "--bootstrap-servers",
            servers,
            "--topic-pattern",
            pattern,
            "--parallelism",
            Contender.PARALLELISM),
        Cli.words(more));
  }

  private static JsonNode awaitCheckpoints(Rest rest, int more) {
    int before = rest.job("/checkpoints").at("/counts/completed").asInt();
    return await()
        .atMost(Kafka.PATIENCE)
        .pollInterval(Duration.ofSeconds(1))
        .until(
            () -> rest.job("/checkpoints"),
            now -> now.at("/counts/completed").asInt() >= before + more);
  }

  private static long cpu(Launched job) {
    return job.handle().info().totalCpuDuration().orElseThrow().toNanos();
  }

  private static int sockets(Path process) throws IOException {
    int sockets = 0;
    for (Path descriptor : entries(process.resolve("fd"))) {
      sockets +=
          Files.exists(descriptor)
                  && Files.readSymbolicLink(descriptor).toString().startsWith("socket:")
              ? 1
              : 0;
    }
    return sockets;
  }

  private static List<Path> entries(Path directory) throws IOException {
    try (Stream<Path> listed = Files.list(directory)) {
      return listed.toList();
    }
  }

  private static List<String> names(String format, int count) {
    return IntStream.range(0, count).mapToObj(format::formatted).toList();
  }
}
