package io.hexskew.bench;

import static io.hexskew.bench.Bench.say;
import static org.awaitility.Awaitility.await;

import io.hexskew.demo.Broker;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Launched;
import io.hexskew.testing.Program;
import io.hexskew.testing.Scrape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** What a watch keeps of topics and groups that have come and gone. */
record ChurnBench(String servers, Path folder) {
  private static final int HEAP_MEGABYTES = 256;
  private static final int ROUNDS = 10;
  private static final int TOPICS = 100;
  private static final int GROUPS_A_TOPIC = 10;

  /** Each of the threads of Flink's reporter keeps a buffer as large as its largest scrape. */
  private static final int REPORTER_THREADS = 5;

  void run() throws IOException {
    Files.createDirectories(folder);
    int port = Broker.freePort();
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", servers));
        Launched watch =
            new Launched(
                HEAP_MEGABYTES,
                Launched.release(),
                folder,
                "watch",
                "--bootstrap-servers",
                servers,
                "--topic-pattern",
                "churn-.*",
                "--consumer-group-pattern",
                "churn-.*",
                "--state-dir",
                folder.resolve("state"),
                "--metrics-port",
                port)) {
      List<String> steady = create(admin, "churn-steady", 10);
      awaitGroups(port, "churn-steady", 10);
      awaitScrape(port, lines -> count(lines, ".*_stalled\\{.* 0.0") == steady.size());
      say(
          "  at the start: %,d series, %.1f MB of heap",
          series(port), liveBytes(watch, "start") / 1e6);
      // A first round grows the reporter's buffers, which later ones must not add to.
      churn(admin, port, "churn-brief-first-", 1);
      long heap = liveBytes(watch, "first");
      churn(admin, port, "churn-brief-", ROUNDS);
      long heapAfter = liveBytes(watch, "end");
      say(
          "  after %,d groups and %,d topics, in %d MB: %,d series, %.1f MB of heap, %+.0f%% on the %.1f after a first 1,000 groups",
          ROUNDS * TOPICS * GROUPS_A_TOPIC,
          ROUNDS * TOPICS,
          HEAP_MEGABYTES,
          series(port),
          heapAfter / 1e6,
          100.0 * (heapAfter - heap) / heap,
          heap / 1e6);
      delete(admin, steady);
    }
  }

  private void churn(Admin admin, int port, String prefix, int rounds) {
    for (int round = 0; round < rounds; round++) {
      List<String> topics = create(admin, prefix + round, TOPICS);
      awaitGroups(port, prefix + round, TOPICS);
      IntStream.range(0, 2 * REPORTER_THREADS).forEach(scrape -> Scrape.lines(port));
      delete(admin, topics);
    }
    // The readers let go of a deleted topic after a minute, and its tombstone lasts two more.
    awaitScrape(port, lines -> count(lines, ".*churn-brief.*") == 0);
  }

  private List<String> create(Admin admin, String stem, int count) {
    List<String> topics = IntStream.range(0, count).mapToObj(i -> stem + "-" + i).toList();
    Topic.create(servers, topics, 1, Map.of());
    for (String topic : topics) {
      Map<TopicPartition, OffsetAndMetadata> commit =
          Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(0));
      groupsOf(topic).stream()
          .map(group -> admin.alterConsumerGroupOffsets(group, commit).all())
          .toList()
          .forEach(Kafka::done);
    }
    return topics;
  }

  private void delete(Admin admin, List<String> topics) {
    Kafka.done(
        admin
            .deleteConsumerGroups(
                topics.stream().flatMap(topic -> groupsOf(topic).stream()).toList())
            .all());
    Topic.delete(servers, topics);
  }

  private static List<String> groupsOf(String topic) {
    return IntStream.range(0, GROUPS_A_TOPIC).mapToObj(i -> topic + "-reader-" + i).toList();
  }

  private static void awaitGroups(int port, String stem, int topics) {
    awaitScrape(
        port,
        lines ->
            count(lines, ".*_lag_records\\{.*" + stem + "-.*") == (long) topics * GROUPS_A_TOPIC);
  }

  private static void awaitScrape(int port, Predicate<List<String>> holds) {
    await()
        .atMost(Duration.ofMinutes(6))
        .pollInterval(Duration.ofSeconds(3))
        .until(() -> Scrape.lines(port), holds);
  }

  private static long series(int port) {
    return count(Scrape.lines(port), "[^#].*");
  }

  private static long count(List<String> lines, String regex) {
    return lines.stream().filter(Pattern.compile(regex).asMatchPredicate()).count();
  }

  /** The histogram collects garbage first. It is kept, to show what has grown. */
  private static long liveBytes(Launched job, String when) throws IOException {
    Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    String histogram =
        Program.run(jcmd, job.handle().pid(), "GC.class_histogram").ok().out().strip();
    Files.writeString(Path.of("target", "churn-" + when + ".txt"), histogram);
    return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
  }
}
