package io.hexskew.rollout;

import static io.hexskew.rollout.Scenario.CELLS;
import static io.hexskew.rollout.Scenario.COLLIDING;
import static io.hexskew.rollout.Scenario.HOT;
import static io.hexskew.rollout.Scenario.RELIEF;
import static io.hexskew.rollout.Scenario.STOCK;
import static io.hexskew.rollout.Scenario.TARGET;
import static io.hexskew.rollout.Scenario.place;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.hexskew.cli.Main;
import io.hexskew.routing.CellPartitioner;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.KafkaProxy;
import io.hexskew.testing.Launched;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * What goes wrong in production, on a real broker. Each case ends in order or with a refusal. They
 * mostly wait, so several run at once.
 */
@Tag("long")
class RolloutFaultsIT {
  private static final int AT_ONCE = 6;

  /** For a table of this resolution any partition may be a source, so it takes several switches. */
  private static final RoutingTable SWEEPING = Scenario.table(7, COLLIDING, i -> i % 4);

  private final List<KafkaProxy> proxies =
      List.of(new KafkaProxy(), new KafkaProxy(), new KafkaProxy());
  private final Kafka kafka = new Kafka(listeners());
  private final ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
  private final List<DynamicTest> tests = new ArrayList<>();

  @TempDir Path folder;

  private interface Case {
    void run(Scenario scenario) throws Exception;
  }

  @AfterEach
  void stop() throws IOException {
    threads.shutdownNow();
    kafka.close();
    for (KafkaProxy proxy : proxies) {
      proxy.close();
    }
  }

  @TestFactory
  List<DynamicTest> keepsOrderOrRefuses() {
    start("a named group vanishes, with the default patience and settle", this::vanishing);
    start("a client cannot read the routing topic within the default timeout", this::unreachable);
    start("a producer with linger.ms=25000", this::lingering);
    start("a wrapped group never commits", this::neverCommitting);
    start("all producers are cut off and retry", this::allCutOff);
    start("one producer loses the network for 8 s", this::oneCutOff);
    start("one producer is paused for 8 s", s -> paused(s, 8));
    start("one producer is paused for longer than its lease", s -> paused(s, 20));
    start("one of a producer's threads stalls inside send", this::stalledThread);
    start("a producer's thread is blocked on another topic", this::blockedElsewhere);
    start("the callback of a record that is too large sends another", this::tooLarge);
    start("the command is interrupted during a hold", this::interrupted);
    start("an ordered group replays", this::replaying);
    start("a group is stuck on the hot partition", this::stuck);
    start("members commit every 200 records, and one partition is nearly idle", this::nearlyIdle);
    start("auto-commit every 30 s", this::committingSeldom);
    start("the routing topic is deleted", this::deleted);
    start("a rare producer lacks the plug-in", this::outsider);
    start("a dry run with the default stages and roll call", this::byDefault);
    start("clients are not set up", this::unready);
    start("a Streams join reads the topic", s -> streams(s, "classic"));
    start("a named Streams group on the new protocol is behind", s -> streams(s, "streams"));
    return tests;
  }

  private void lingering(Scenario s) {
    s.service.producers.get(0).putAll(Map.of("linger.ms", 25_000, "batch.size", 1 << 20));
    s.service.start();

    s.assertLiveInOrder(s.switchKeys(RELIEF), RELIEF);
  }

  private void oneCutOff(Scenario s) {
    KafkaProxy network = proxies.get(0);
    s.service
        .producers
        .get(0)
        .putAll(Map.of("bootstrap.servers", network.servers(), "linger.ms", 1_000));
    s.service.start();

    s.assertLiveInOrder(
        s.during(() -> s.switchKeys(RELIEF), routes -> routes.made() > 0, () -> cut(network, 8)),
        RELIEF);
  }

  private void paused(Scenario s, int seconds) throws IOException {
    s.service.start();
    Path end = folder.resolve(s.topic + ".end");
    try (Launched producer =
        Launched.main(
            ProducerProcess.class, folder, kafka.servers(), s.topic, s.routing, end, COLLIDING)) {
      s.service.patiently().until(() -> !producer.out().isEmpty());

      Cli.Result result =
          s.during(
              () -> s.switchKeys(RELIEF),
              routes -> routes.made() > 0,
              () -> pause(producer, seconds));

      assertThat(result.err()).contains("Ready: 3 producers");
      int printed = producer.out().length();
      s.service.patiently().until(() -> producer.out().length() > printed);
      Files.createFile(end);
      List<String> written = producer.ended().ok().out().lines().toList();
      assertThat(written).isSubsetOf(COLLIDING);
      written.forEach(key -> s.group.order.next(ProducerProcess.ID, key));
      s.assertLiveInOrder(result, RELIEF);
    }
  }

  /** Another thread's records overtake it on its old partition, and are answered. */
  private void stalledThread(Scenario s) {
    s.service.start();
    String moving = COLLIDING.get(0);
    try (KafkaProducer<byte[], byte[]> shared = s.service.producer(2, Map.of())) {
      Runnable staying =
          () -> Kafka.done(shared.send(s.service.record(2, COLLIDING.get(5), () -> {})));
      staying.run();
      AtomicBoolean busy = new AtomicBoolean(true);
      CompletableFuture<Void> other =
          CompletableFuture.runAsync(
              () -> {
                while (busy.get()) {
                  staying.run();
                }
              },
              task -> new Thread(task).start());
      AtomicBoolean stalled = new AtomicBoolean();
      Runnable stall =
          () -> {
            if (!stalled.getAndSet(true)) {
              Instant limit = Instant.now().plusSeconds(6);
              s.awaitRoutes(
                  routes ->
                      Instant.now().isAfter(limit)
                          || routes.barriers().stream().anyMatch(b -> b.fence() != null));
            }
          };
      Cli.Result result;
      try {
        result =
            s.during(
                () -> s.switchKeys(RELIEF),
                routes -> routes.next() != null,
                () -> {
                  Kafka.done(shared.send(s.service.record(2, moving, stall)));
                  Kafka.done(shared.send(s.service.record(2, moving, () -> {})));
                });
      } finally {
        busy.set(false);
        other.join();
      }
      assertThat(stalled).isTrue();
      s.assertLiveInOrder(result, RELIEF);
    }
  }

  private void blockedElsewhere(Scenario s) {
    s.service.start();
    Semaphore blocked = new Semaphore(0);
    ProducerRecord<byte[], byte[]> elsewhere =
        new ProducerRecord<>(kafka.topic("elsewhere", 1), new byte[1]) {
          @Override
          public Long timestamp() {
            blocked.acquireUninterruptibly();
            blocked.release();
            return null;
          }
        };
    try (KafkaProducer<byte[], byte[]> shared = s.service.producer(2, Map.of())) {
      CompletableFuture<Void> sending =
          CompletableFuture.runAsync(
              () -> {
                Kafka.done(shared.send(s.service.record(2, COLLIDING.get(0), () -> {})));
                Kafka.done(shared.send(elsewhere));
              },
              task -> new Thread(task).start());
      s.service.patiently().until(blocked::hasQueuedThreads);
      Cli.Result result;
      try {
        result = s.switchKeys(RELIEF);
      } finally {
        blocked.release();
        sending.join();
      }
      assertThat(result.err()).contains("Ready: 3 producers");
      s.assertLiveInOrder(result, RELIEF);
    }
  }

  /** The producer then sends nothing that could make up for a wrong count. */
  private void tooLarge(Scenario s) {
    s.service.start();
    String other =
        CELLS.stream().filter(cell -> place(STOCK, cell) != HOT).findFirst().orElseThrow();
    try (KafkaProducer<byte[], byte[]> idle = s.service.producer(2, Map.of())) {
      Future<RecordMetadata> refused =
          idle.send(
              new ProducerRecord<>(s.topic, COLLIDING.get(0).getBytes(UTF_8), new byte[1 << 20]),
              (unwritten, failure) -> Kafka.done(idle.send(s.service.record(2, other, () -> {}))));
      assertThatThrownBy(refused::get).hasCauseInstanceOf(RecordTooLargeException.class);

      Cli.Result result = s.switchKeys(RELIEF);

      assertThat(result.err()).contains("Ready: 3 producers");
      s.assertLiveInOrder(result, RELIEF);
    }
  }

  private void interrupted(Scenario s) throws IOException {
    s.service.start();
    try (Launched command =
        Launched.main(Main.class, folder, s.command(RELIEF, "--stages", 1, "--roll-call", "2s"))) {
      s.awaitRoutes(
          routes -> !command.handle().isAlive() || (routes != null && routes.next() != null));
      s.group.stuckOn = HOT;
      s.awaitRoutes(
          routes ->
              !command.handle().isAlive()
                  || routes.barriers().stream().anyMatch(barrier -> barrier.fence() != null));

      assertThat(command.terminate().err())
          .contains("In group " + s.group.id + ", OrderedConsumer holds", "--release");
    }
  }

  /** For longer than their leases, and than many of their requests wait. */
  private void allCutOff(Scenario s) {
    KafkaProxy network = proxies.get(1);
    for (Map<String, Object> producer : s.service.producers) {
      producer.putAll(
          Map.of(
              "bootstrap.servers",
              network.servers(),
              "linger.ms",
              1_000,
              "request.timeout.ms",
              5_000));
    }
    s.service.start();

    s.assertLiveInOrder(
        s.during(() -> s.switchKeys(RELIEF), routes -> routes.made() > 0, () -> cut(network, 30)),
        RELIEF);
  }

  private void unready(Scenario s) {
    KafkaProxy network = proxies.get(2);
    RideService.Group typo = s.service.addGroup();
    typo.settings.put(CellPartitioner.FOLLOW, "hexskew-ruoting");
    RideService.Group cutOff = s.service.addGroup();
    cutOff.settings.putAll(
        Map.of("bootstrap.servers", network.servers(), "session.timeout.ms", 300_000));
    RideService.Group plain = s.service.addGroup();
    plain.wrapped = false;
    s.service.producers.get(1).put("interceptor.classes", "");
    s.service.start();
    cut(network, 3_600);

    Cli.Result result = s.switchKeys(RELIEF);

    s.assertRefused(
        result,
        "Ready: group " + s.group.id + ",",
        "Group " + typo.id + " would read moved keys out of order",
        "Group " + cutOff.id + " would read moved keys out of order",
        "Group " + plain.id + " would read moved keys out of order",
        "Producer " + s.topic + "-producer-1 lacks io.hexskew.routing.RoutingInterceptor",
        "--allow-reorder");
    assertThat(result.err()).doesNotContain("Group " + s.group.id + " would");
  }

  private void byDefault(Scenario s) {
    s.service.start();

    Cli.Result result = Cli.run(s.command(Scenario.table(15, COLLIDING, i -> i), "--dry-run")).ok();

    assertThat(result.err()).contains("Roll call for 10s");
    assertThat(result.out()).contains("Stage 3 of 3", "nothing changed");
  }

  private void vanishing(Scenario s) {
    s.service.start();
    String group = Kafka.name("vanishing");
    Kafka.done(
        kafka
            .admin()
            .alterConsumerGroupOffsets(
                group, Map.of(new TopicPartition(s.topic, HOT), new OffsetAndMetadata(0)))
            .all());

    Cli.Result result =
        s.during(
            () -> s.rollOut(RELIEF, "--consumer-group", group, "--allow-reorder"),
            routes -> routes.next() != null,
            () -> Kafka.done(kafka.admin().deleteConsumerGroups(List.of(group)).all()));

    assertThat(result.refused())
        .contains("For 2m, the lag of " + group + " was unknown", "Rolled back");
    assertThat(
            Duration.between(
                s.published(routes -> routes.made() > 0),
                s.published(routes -> routes.barriers().stream().anyMatch(b -> b.fence() != null))))
        .isGreaterThanOrEqualTo(Duration.ofSeconds(3));
  }

  private void unreachable(Scenario s) throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Map<String, Object> address =
          Map.of("bootstrap.servers", "127.0.0.1:" + silent.getLocalPort());

      assertThatThrownBy(() -> s.service.producer(2, address))
          .cause()
          .hasMessageContaining(s.routing + " within hexskew.routing.timeout.ms=30000");
    }
  }

  private void outsider(Scenario s) {
    s.service.start();
    s.service.startOutsider(COLLIDING.get(0));

    s.assertRefused(
        Cli.run(s.command(RELIEF)), "Roll call for 10s", "from a producer without the interceptor");

    Cli.Result waived = s.rollOut(RELIEF, "--allow-reorder", "--for", "6s");
    assertThat(waived.status()).as(waived.err()).isEqualTo(5);
    assertThat(waived.out()).contains("reached the old partition after the fence", "Rolled back");
    s.assertPlacedBy(STOCK, COLLIDING);
  }

  private void streams(Scenario s, String protocol) {
    s.service.start();
    StreamsBuilder topology = new StreamsBuilder();
    topology.<String, String>stream(s.topic)
        .join(
            topology.table(
                kafka.topic("zones", Scenario.PARTITIONS),
                Materialized.<String, String>as(Stores.inMemoryKeyValueStore("zones"))),
            (ride, zone) -> zone);
    String application = Kafka.name("pricing");
    Properties settings = new Properties();
    settings.putAll(kafka.config());
    settings.put(StreamsConfig.APPLICATION_ID_CONFIG, application);
    settings.put(StreamsConfig.GROUP_PROTOCOL_CONFIG, protocol);
    settings.put(StreamsConfig.STATE_DIR_CONFIG, folder.resolve(application).toString());
    settings.put(StreamsConfig.DEFAULT_KEY_SERDE_CLASS_CONFIG, Serdes.StringSerde.class);
    settings.put(StreamsConfig.DEFAULT_VALUE_SERDE_CLASS_CONFIG, Serdes.StringSerde.class);
    try (KafkaStreams streams = new KafkaStreams(topology.build(), settings)) {
      streams.start();
      s.service.patiently().until(() -> streams.state() == KafkaStreams.State.RUNNING);
      boolean named = protocol.equals("streams");
      if (named) {
        streams.pause();
      }

      s.assertRefused(
          s.rollOut(
              RELIEF,
              "--allow-reorder",
              named ? List.of("--consumer-group", application) : List.of()),
          "The Kafka Streams application " + application + " reads " + s.topic);
    }
  }

  private void replaying(Scenario s) {
    s.service.start();
    s.assertLiveInOrder(s.switchKeys(RELIEF), RELIEF);
    long hold = s.routes().barriers().get(0).holds().get(TARGET);

    // The source is slow for longer than the members may take to seek.
    s.group.stuckOn = HOT;
    s.group.replaying = true;
    s.service
        .patiently()
        .during(Duration.ofSeconds(7))
        .until(() -> s.group.hasRewound() && s.group.processed.get(TARGET) == hold - 1);
    s.group.stuckOn = -1;

    long written = kafka.written(s.topic);
    s.service.patiently().until(() -> -s.group.replay.unprocessed() == written);
    assertThat(s.group.replay.overtaken()).isZero();
  }

  private void deleted(Scenario s) {
    s.service.start();
    s.switchKeys(RELIEF).ok();
    Kafka.done(kafka.admin().deleteTopics(List.of(s.routing)).all());
    s.service.patiently().until(() -> !kafka.has(s.routing));
    Map<String, Object> following =
        Map.of("partitioner.class", CellPartitioner.class, CellPartitioner.FOLLOW, s.routing);

    assertThatThrownBy(() -> kafka.producer(following)).cause().hasMessageContaining("was deleted");
    assertThat(s.rollOut(SWEEPING).refused()).contains("was deleted");
    assertThat(kafka.has(s.routing)).isFalse();

    assertThat(s.rollOut(RELIEF).ok().out()).contains("now published, and moved no key");
    kafka.producer(following).close();
    s.service.drain();
    s.assertPlacedBy(RELIEF, COLLIDING);
    assertThat(s.group.order.overtaken()).isZero();
  }

  private void nearlyIdle(Scenario s) {
    String rare = CELLS.stream().filter(cell -> place(STOCK, cell) == 5).findFirst().orElseThrow();
    List<String> others = CELLS.stream().filter(cell -> place(STOCK, cell) != 5).toList();
    AtomicBoolean first = new AtomicBoolean(true);
    s.service.keys =
        random -> first.getAndSet(false) ? rare : Scenario.halfOn(COLLIDING, others).apply(random);
    s.group.members = Scenario.PARTITIONS;
    s.group.commitEvery = 200;
    s.service.start();

    s.assertLiveInOrder(s.switchKeys(SWEEPING), SWEEPING);
    assertThat(s.routes().barriers()).anyMatch(barrier -> barrier.sources().contains(5));
  }

  private void committingSeldom(Scenario s) {
    s.group.settings.put("auto.commit.interval.ms", 30_000);
    s.service.start();

    s.assertLiveInOrder(s.switchKeys(SWEEPING, Duration.ofSeconds(15)), SWEEPING);
  }

  private void neverCommitting(Scenario s) {
    s.group.commitEvery = Integer.MAX_VALUE;
    s.service.start();

    s.assertRefused(s.rollOut(RELIEF), "Group " + s.group.id + " would hold", "--max-hold is 1m");
  }

  private void stuck(Scenario s) {
    s.group.settings.put("auto.commit.interval.ms", 200);
    s.service.producers.get(0).put("linger.ms", 1_000);
    s.service.start();
    s.group.stuckOn = HOT;
    s.assertRefused(
        s.switchKeys(RELIEF, Duration.ofSeconds(8)), "with no end in sight", "on partition 3");

    s.group.stuckOn = -1;
    Cli.Result late =
        s.during(
            () -> s.rollOut(RELIEF, "--max-hold", "8s"),
            routes -> routes.next() != null,
            () -> s.group.stuckOn = HOT);
    assertThat(late.refused())
        .contains("Rolled back", "In group " + s.group.id + ", OrderedConsumer holds", "--release");
    long hold = s.routes().barriers().get(0).holds().get(TARGET);
    assertThat(s.group.processed.get(TARGET)).isLessThan(hold);

    assertThat(s.rollOut(RELIEF, "--release").ok().out()).contains(s.group.id, "Released");
    s.service.patiently().until(() -> s.group.processed.get(TARGET) > hold);
  }

  private void start(String name, Case body) {
    Future<?> running =
        threads.submit(
            () -> {
              try (Scenario scenario = new Scenario(kafka, folder)) {
                body.run(scenario);
              }
              return null;
            });
    tests.add(
        dynamicTest(
            name,
            () -> {
              try {
                running.get();
              } catch (ExecutionException e) {
                throw e.getCause();
              }
            }));
  }

  private static void pause(Launched process, int seconds) {
    try {
      process.signal("STOP");
      Thread.sleep(seconds * 1_000L);
      process.signal("CONT");
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private static void cut(KafkaProxy network, int seconds) {
    Instant until = Instant.now().plusSeconds(seconds);
    network.delay((header, body) -> Duration.between(Instant.now(), until));
  }

  /** One for each proxy, so that each case has a network of its own to cut. */
  private Map<String, String> listeners() {
    Map<String, String> settings = new HashMap<>();
    for (int i = 0; i < proxies.size(); i++) {
      String name = "PROXIED" + i;
      proxies
          .get(i)
          .brokerSettings()
          .forEach(
              (key, value) ->
                  settings.merge(key, value.replace("PROXIED", name), (a, b) -> a + "," + b));
    }
    settings.computeIfPresent(
        "listener.security.protocol.map",
        (key, all) -> String.join(",", List.of(all.split(",")).stream().distinct().toList()));
    return settings;
  }
}
