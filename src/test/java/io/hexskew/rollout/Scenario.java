package io.hexskew.rollout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.diff.Diff;
import io.hexskew.diff.Guardrail;
import io.hexskew.kafka.KafkaAccess;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.routing.internal.RoutesFormat;
import io.hexskew.routing.internal.RoutingLog;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.routing.internal.TopicRoutes;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Kafka;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A skewed topic with its application and a routing topic of its own, and the command on them. */
final class Scenario implements AutoCloseable {
  static final int PARTITIONS = 6;
  static final int HOT = 3;
  static final int TARGET = 0;
  static final RoutingTable STOCK = RoutingTable.stock(PARTITIONS);
  static final List<String> CELLS =
      IntStream.range(0, 400).mapToObj(i -> Cells.hex(Geo.cellAt(20 + i * 0.1, -97, 7))).toList();

  /** Cells that the stock hash puts on one partition. They have half of the traffic. */
  static final List<String> COLLIDING =
      CELLS.stream().filter(cell -> place(STOCK, cell) == HOT).limit(6).toList();

  /** It moves two of them, in one switch. */
  static final RoutingTable RELIEF = table(15, COLLIDING.subList(0, 2), i -> TARGET);

  final Kafka kafka;
  final String topic;
  final String routing = Kafka.name("routing");
  final RideService service;
  final RideService.Group group;

  private final Path folder;
  private final RoutingLog log;
  private Path login;

  Scenario(Kafka kafka, Path folder) {
    this.kafka = kafka;
    this.folder = folder;
    topic = kafka.topic("rolled", PARTITIONS);
    service = new RideService(kafka, topic, routing);
    service.keys = halfOn(COLLIDING, CELLS);
    group = service.addGroup();
    log = new RoutingLog(kafka.config(), routing, (key, note) -> {});
    logIn(List.of("bootstrap.servers=" + kafka.servers()));
  }

  static RoutingTable table(int resolution, List<String> cells, IntUnaryOperator partition) {
    Map<Long, int[]> entries = new HashMap<>();
    for (int i = 0; i < cells.size(); i++) {
      entries.put(Cells.ofHex(cells.get(i)), new int[] {partition.applyAsInt(i)});
    }
    return new RoutingTable(
        new RoutingTable.Header(resolution, PARTITIONS, KnownPartitioner.MURMUR2, "hex"), entries);
  }

  static Function<SplittableRandom, String> halfOn(List<String> hot, List<String> others) {
    return random -> {
      List<String> keys = random.nextBoolean() ? hot : others;
      return keys.get(random.nextInt(keys.size()));
    };
  }

  static int place(RoutingTable table, String cell) {
    return table.partition(cell.getBytes(UTF_8), null);
  }

  void logIn(List<String> lines) {
    login =
        write(".properties", String.join("\n", Cli.words(lines, "default.api.timeout.ms=60000")));
  }

  /** With windows of a second, and every other option at its default unless the flags name it. */
  List<String> command(RoutingTable table, Object... flags) {
    return Cli.words(
        "rollout",
        write(".json", table.toJson()),
        List.of("--kafka-config", login, "--topic", topic, "--routing-topic", routing),
        List.of("--window", "1s", "--grace", "500ms", "--parallelism", 1),
        List.of(flags));
  }

  /** In one stage, after a short roll call. */
  Cli.Result rollOut(RoutingTable table, Object... flags) {
    return Cli.run(command(table, "--stages", 1, "--roll-call", "2s", List.of(flags)));
  }

  /**
   * The same without the command line and its backfills, which take most of a rollout's CPU: every
   * stage's skew passes. The status is 0, or 2 for any other end.
   */
  Cli.Result switchKeys(RoutingTable table, Duration maxHold) {
    Duration second = Duration.ofSeconds(1);
    RolloutConfig config =
        new RolloutConfig(
            1,
            new Guardrail(Guardrail.Measure.RATIO, 0.2, second),
            second.multipliedBy(2),
            second,
            null,
            Set.of(),
            second,
            routing,
            second.multipliedBy(2),
            maxHold,
            Duration.ZERO,
            Kafka.PATIENCE,
            false);
    Comparisons passing =
        new Comparisons() {
          @Override
          public Optional<Diff.Topic> shadow(Range baseline, RoutingTable next) {
            return RolloutTest.compared(false, false);
          }

          @Override
          public Optional<Diff.Topic> compare(Range baseline, Range after) {
            return RolloutTest.compared(false, false);
          }
        };
    List<String> said = new ArrayList<>();
    KafkaAccess access =
        new KafkaAccess(
            Map.of("bootstrap.servers", kafka.servers(), "default.api.timeout.ms", "60000"));
    try (KafkaAdmin admin = KafkaAdmin.connect(access);
        KafkaLiveTopic live = new KafkaLiveTopic(admin, topic, second, said::add);
        RoutingTopic store = new RoutingTopic(admin, routing, topic)) {
      store.lock();
      Rollout rollout = new Rollout(store, live, passing, config, Pacer.SYSTEM, said::add);
      Outcome outcome = rollout.apply(table, false);
      said.add(outcome.summary());
      said.addAll(rollout.openHolds());
      return new Cli.Result(
          outcome.kind() == Outcome.Kind.PASSED ? 0 : 2,
          outcome.summary(),
          String.join("\n", said));
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  Cli.Result switchKeys(RoutingTable table) {
    return switchKeys(table, Kafka.PATIENCE);
  }

  /** Runs a rollout, and does something once a record like this is published. */
  Cli.Result during(Supplier<Cli.Result> rollout, Predicate<TopicRoutes> when, Runnable fault) {
    CompletableFuture<Cli.Result> running =
        CompletableFuture.supplyAsync(rollout, task -> new Thread(task).start());
    awaitRoutes(routes -> running.isDone() || (routes != null && when.test(routes)));
    if (!running.isDone()) {
      fault.run();
    }
    return running.join();
  }

  /** The condition is given null while nothing is published. */
  void awaitRoutes(Predicate<TopicRoutes> condition) {
    service
        .patiently()
        .atMost(Kafka.PATIENCE.multipliedBy(2))
        .pollInterval(Duration.ofMillis(20))
        .pollInSameThread()
        .until(() -> condition.test(routes()));
  }

  TopicRoutes routes() {
    log.catchUp(Kafka.PATIENCE);
    return log.routes(topic);
  }

  /** When the first record like this was published. */
  Instant published(Predicate<TopicRoutes> which) {
    List<Instant> times = new ArrayList<>();
    kafka.forEach(
        routing,
        record -> {
          if (record.key().equals(topic)
              && record.value() != null
              && which.test(RoutesFormat.read(record.value().getBytes(UTF_8)))) {
            times.add(Instant.ofEpochMilli(record.timestamp()));
          }
        });
    return times.get(0);
  }

  /** The table went live, and no record was lost or read out of order. */
  void assertLiveInOrder(Cli.Result result, RoutingTable table) {
    assertThat(result.ok().out()).contains("is live on " + topic);
    assertThat(result.err()).doesNotContain("--release");
    assertThat(routes().table()).isEqualTo(table);
    service.drain();
    assertThat(COLLIDING).allMatch(cell -> service.placed.get(cell) == place(table, cell));
    assertThat(group.order.overtaken()).isZero();
  }

  void assertRefused(Cli.Result result, String... why) {
    assertThat(result.refused()).contains(why).contains("No key was moved");
    assertThat(routes()).as("what stays published").isNull();
  }

  void assertPlacedBy(RoutingTable table, List<String> cells) {
    service
        .patiently()
        .until(
            () ->
                cells.stream()
                    .allMatch(c -> service.placed.getOrDefault(c, -1) == place(table, c)));
  }

  @Override
  public void close() {
    try (log) {
      service.close();
    }
  }

  private Path write(String suffix, String text) {
    try {
      return Files.writeString(Files.createTempFile(folder, topic, suffix), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
