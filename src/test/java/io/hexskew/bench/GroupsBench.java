package io.hexskew.bench;

import static io.hexskew.bench.Bench.say;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hexskew.demo.Broker;
import io.hexskew.testing.Cli;
import io.hexskew.testing.IdleGroups;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.KafkaProxy;
import io.hexskew.testing.Launched;
import io.hexskew.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.tools.consumer.group.ConsumerGroupCommand;

/** A thousand groups without members on 20 topics, half of them behind, through a proxy. */
final class GroupsBench implements AutoCloseable {
  private static final int GROUPS = Integer.getInteger("groups", 1_000);
  private static final int HEAP_MEGABYTES = 256;
  private static final Duration LATENCY = Duration.ofMillis(10);

  private final KafkaProxy proxy = new KafkaProxy();
  private final Kafka kafka = new Kafka(proxy.brokerSettings());
  private final Path folder;

  private GroupsBench(Path folder) throws IOException {
    this.folder = Files.createDirectories(folder);
    IdleGroups.create(kafka, "idle", 20, GROUPS);
  }

  static void requests(Path folder) throws Exception {
    try (GroupsBench groups = new GroupsBench(folder)) {
      groups.watch();
    }
  }

  static void time(Path folder) throws IOException {
    try (GroupsBench groups = new GroupsBench(folder)) {
      groups.why();
    }
  }

  /** The requests that a watch of everything makes, once it has started. */
  private void watch() throws Exception {
    for (int parallelism : new int[] {1, 8, 32}) {
      proxy.reset();
      try (Launched watch =
          new Launched(
              Launched.release(),
              folder,
              "watch",
              "--bootstrap-servers",
              proxy.servers(),
              "--topic-pattern",
              ".*",
              "--consumer-group-pattern",
              ".*",
              "--parallelism",
              parallelism,
              "--metrics-port",
              Broker.freePort(),
              "--state-dir",
              "state-" + parallelism)) {
        await().atMost(Kafka.PATIENCE).until(() -> proxy.requests(ApiKeys.FIND_COORDINATOR) >= 9);
        proxy.reset();
        int seconds = 30;
        Thread.sleep(seconds * 1000L);
        assertThat(watch.handle().isAlive()).as(watch.err()).isTrue();
        say(
            "  watch at parallelism %d: %.1f requests a second, %s",
            parallelism, (double) proxy.requests() / seconds, proxy.requestsByApi());
      }
    }
  }

  /** One look against Kafka's own tool, and then the default half minute. */
  private void why() throws IOException {
    proxy.latency(LATENCY);
    double own = why("why --for 1s", "--for", "1s");
    proxy.reset();
    long start = System.nanoTime();
    String described =
        Program.run(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "-cp",
                System.getProperty("java.class.path"),
                ConsumerGroupCommand.class.getName(),
                "--bootstrap-server",
                proxy.servers(),
                "--describe",
                "--all-groups")
            .ok()
            .out();
    double stock = report("kafka-consumer-groups", start);
    assertThat(described.lines().filter(line -> line.startsWith("idle-group-")))
        .hasSize(6 * GROUPS);
    say(
        "  why against kafka-consumer-groups, with %d ms of latency: %.1fx as fast",
        LATENCY.toMillis(), stock / own);
    say("  it ends %.1f s after --for, in %d MB of heap", why("why") - 30, HEAP_MEGABYTES);
  }

  @Override
  public void close() throws IOException {
    kafka.close();
    proxy.close();
  }

  private double why(String name, Object... flags) throws IOException {
    proxy.reset();
    long start = System.nanoTime();
    try (Launched why =
        new Launched(
            HEAP_MEGABYTES,
            Launched.release(),
            folder,
            "why",
            "--bootstrap-servers",
            proxy.servers(),
            "--json",
            Cli.words(flags))) {
      String out = why.ended().ok().out();
      double seconds = report(name, start);
      assertThat(out.lines())
          .hasSize(GROUPS)
          .filteredOn(line -> line.contains("\"finding\":\"stopped\""))
          .hasSize(GROUPS / 2);
      return seconds;
    }
  }

  private double report(String name, long start) {
    double seconds = (System.nanoTime() - start) / 1e9;
    say("  %-28s %6.1f s, %,d requests", name, seconds, proxy.requests());
    return seconds;
  }
}
