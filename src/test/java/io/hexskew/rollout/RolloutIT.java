package io.hexskew.rollout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hexskew.cli.Main;
import io.hexskew.key.KeySpace;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.routing.internal.RoutingLog;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.routing.internal.TopicRoutes;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Launched;
import io.hexskew.testing.SecuredKafka;
import io.hexskew.testing.SecuredKafka.Grant;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command, the plug-in and the wrapper on a real broker. */
class RolloutIT {
  private static final int HOT = 3;
  private static final RoutingTable STOCK = RoutingTable.stock(12);
  private static final List<String> CELLS =
      IntStream.range(0, 400).mapToObj(i -> Cells.hex(Geo.cellAt(20 + i * 0.1, -97, 7))).toList();

  /** Twelve cells that the stock hash puts on one partition. */
  private static final List<String> COLLIDING =
      CELLS.stream().filter(cell -> place(STOCK, cell) == HOT).limit(12).toList();

  private final String routing = Kafka.name("routing");

  @TempDir Path folder;
  private Kafka kafka;
  private String topic;
  private List<String> login;
  private RideService service;
  private RoutingLog log;

  @AfterEach
  void stop() {
    service.close();
    log.close();
  }

  @Test
  @Tag("long")
  void endsTheSkewInOrderThoughAConsumerAndTheCommandAreKilled() throws IOException {
    use(Kafka.shared());
    RideService.Group wrapped = service.addGroup(true);
    RideService.Group plain = service.addGroup(false);
    service.keys = halfOn(COLLIDING, CELLS);
    service.slowPartition = HOT;
    service.start();
    Path table = table(COLLIDING, i -> i);

    assertThat(Cli.run(rollout(table, "--patience", "1s")).refused())
        .contains("Group " + wrapped.id() + " keeps each key in order", "No key was moved")
        .containsPattern(
            "\\(\\d\\d s\\) that group " + plain.id() + " has yet to read on partition 3")
        .doesNotContain(wrapped.id() + " has yet");

    List<String> command =
        rollout(table, "--consumer-group", wrapped.id(), "--stages", 2, "--allow-reorder");
    try (Launched first = launch(command)) {
      awaitSaid(first, "Shadow check");
      assertThat(Cli.run(command).refused()).contains("Another rollout of " + topic);
      awaitRoutes(routes -> routes.made() > 0);
    }
    service.killAMemberOf(wrapped);
    CompletableFuture<Cli.Result> second = CompletableFuture.supplyAsync(() -> Cli.run(command));
    awaitRoutes(routes -> routes.barriers().get(0).fence() != null);
    service.slowPartition = -1;
    Cli.Result result = second.join().ok();

    assertThat(result.err()).contains("Going on with the unfinished rollout", "Stage 2 of 2 moves");
    assertThat(result.out()).contains("a key's share", "The skew is gone", "is live on " + topic);
    assertPlacedBy(RoutingTable.load(table), COLLIDING);
    service.drain();
    assertThat(wrapped.order().overtaken()).isZero();
    assertThat(plain.order().overtaken()).as("without the wrapper").isPositive();
  }

  @Test
  @Tag("long")
  void aTableThatMakesThingsWorseIsRolledBack() throws IOException {
    use(Kafka.shared());
    List<String> busy = CELLS.subList(0, 200);
    List<String> idle = CELLS.subList(200, 400);
    RideService.Group group = service.addGroup(true);
    service.keys = halfOn(busy, busy);
    service.start();

    Cli.Result foreseen = Cli.run(rollout(table(busy, i -> HOT)));
    assertThat(foreseen.status()).as(foreseen.err()).isEqualTo(3);
    assertThat(foreseen.out()).contains("fails the shadow check");

    // The shadow check cannot see this coming: the cells that it piles up wake only afterwards.
    List<String> command = rollout(table(idle, i -> HOT));
    CompletableFuture<Cli.Result> running = CompletableFuture.supplyAsync(() -> Cli.run(command));
    awaitRoutes(routes -> routes.next() != null);
    service.keys = halfOn(idle, idle);
    Cli.Result result = running.join();

    assertThat(result.status()).as(result.err()).isEqualTo(3);
    assertThat(result.out()).contains("Guardrail crossed: ratio", "Rolled back");
    assertPlacedBy(STOCK, idle);
    service.drain();
    assertThat(group.order().overtaken()).isZero();
  }

  @Test
  @Tag("long")
  void movesTextKeysInTransactionsAndRevertsWithTheDocumentedRights() throws Exception {
    List<String> tenants = IntStream.range(0, 400).mapToObj(i -> "tenant-" + i).toList();
    List<String> colliding =
        tenants.stream().filter(key -> place(STOCK, key) == HOT).limit(3).toList();
    try (SecuredKafka secured = new SecuredKafka(folder)) {
      use(secured.kafka());
      kafka.create(routing, 1, Map.of("cleanup.policy", "compact"));
      RideService.Group group = service.addGroup(true);
      List<String> application =
          scram(
              secured,
              new Grant(ResourceType.TOPIC, routing, AclOperation.READ),
              new Grant(ResourceType.TOPIC, topic, AclOperation.ALL),
              new Grant(ResourceType.GROUP, group.id(), AclOperation.READ),
              new Grant(ResourceType.TRANSACTIONAL_ID, topic + "*", AclOperation.WRITE));
      List<String> operator =
          scram(
              secured,
              new Grant(ResourceType.TOPIC, routing, AclOperation.READ),
              new Grant(ResourceType.TOPIC, routing, AclOperation.WRITE),
              new Grant(ResourceType.TOPIC, topic, AclOperation.READ),
              new Grant(ResourceType.TOPIC, topic, AclOperation.DESCRIBE_CONFIGS),
              new Grant(ResourceType.GROUP, group.id(), AclOperation.DESCRIBE));
      application.forEach(
          line -> service.settings.put(line.split("=", 2)[0], line.split("=", 2)[1]));
      service.modern = true;
      service.keys = halfOn(colliding, tenants);
      service.slowPartition = HOT;
      service.start();
      Map<Long, int[]> entries = new HashMap<>();
      colliding.forEach(
          key -> entries.put(KeySpace.H3.idOf(key.getBytes(UTF_8)), new int[] {entries.size()}));
      RoutingTable moved =
          new RoutingTable(
              new RoutingTable.Header(15, 12, KnownPartitioner.MURMUR2, "hex").nested(15), entries);
      Path table = Files.write(folder.resolve("routing.json"), moved.toBytes());

      logIn(application);
      assertThat(Cli.run(rollout(table)).refused()).contains("write to topic " + routing);
      logIn(operator);
      Cli.Result result = Cli.run(rollout(table, "--stages", 1, "--mask-keys")).ok();

      assertThat(result.err()).contains("Group " + group.id() + " keeps each key in order");
      assertThat(result.out()).containsPattern("from 10% +3 +3").contains("The skew is not gone");
      assertThat(result.out() + result.err()).doesNotContain("tenant-");
      assertPlacedBy(moved, colliding);
      assertThat(Cli.run(rollout(table, "--revert")).ok().out()).contains("stock producer");
      assertPlacedBy(STOCK, colliding);
      service.drain();
      assertThat(group.order().overtaken()).isZero();
      service.close();
    }
  }

  @Test
  void refusesWhatCannotWork() throws IOException {
    use(Kafka.shared());
    Path table = table(COLLIDING, i -> i);
    assertThat(Cli.run(rollout(table, "--dry-run")).refused()).contains("no recent record");
    assertThat(kafka.has(routing)).as("made by a dry run").isFalse();
    assertThat(Cli.run("rollout", kafka.flags(topic)).refused()).contains("Name the routing.json");
    assertThat(Cli.run(rollout(table, "--topic", "other")).refused()).contains("one --topic");

    kafka.create(routing, 1, Map.of("retention.ms", "86400000"));
    assertThat(Cli.run(rollout(table)).refused()).contains("cleanup.policy");
  }

  private void use(Kafka broker) throws IOException {
    kafka = broker;
    topic = kafka.topic("rolled", 12);
    logIn(List.of("bootstrap.servers=" + kafka.servers()));
    service = new RideService(kafka, topic, routing);
    log = new RoutingLog(kafka.config(), routing, (key, note) -> {});
  }

  private List<String> scram(SecuredKafka secured, Grant... grants) {
    return secured.scramLines(folder, "PEM", secured.user(List.of(grants)), SecuredKafka.PASSWORD);
  }

  private void logIn(List<String> lines) throws IOException {
    login =
        Cli.words(
            "--kafka-config",
            Files.write(
                folder.resolve("client.properties"),
                Cli.words(lines, "default.api.timeout.ms=60000")),
            "--topic",
            topic);
  }

  private static Function<SplittableRandom, String> halfOn(List<String> hot, List<String> others) {
    return random -> {
      List<String> keys = random.nextBoolean() ? hot : others;
      return keys.get(random.nextInt(keys.size()));
    };
  }

  private Launched launch(List<String> command) throws IOException {
    return new Launched(
        Path.of(System.getProperty("java.home"), "bin", "java"),
        folder,
        List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Djava.io.tmpdir=" + folder),
        List.of("-cp", absoluteClassPath(), Main.class.getName()),
        command);
  }

  private static String absoluteClassPath() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .map(entry -> Path.of(entry).toAbsolutePath().toString())
        .collect(Collectors.joining(File.pathSeparator));
  }

  private static void awaitSaid(Launched process, String words) throws IOException {
    await()
        .atMost(Kafka.PATIENCE)
        .until(() -> process.err().contains(words) || !process.handle().isAlive());
    assertThat(process.err()).contains(words);
  }

  private List<String> rollout(Path table, Object... flags) {
    return Cli.words(
        "rollout",
        table,
        login,
        List.of("--routing-topic", routing, "--window", "1s", "--grace", "500ms"),
        List.of("--settle", "500ms", "--parallelism", 1),
        List.of(flags));
  }

  private Path table(List<String> cells, IntUnaryOperator partition) throws IOException {
    Map<Long, int[]> entries = new HashMap<>();
    for (int i = 0; i < cells.size(); i++) {
      entries.put(Cells.ofHex(cells.get(i)), new int[] {partition.applyAsInt(i)});
    }
    RoutingTable.Header header = new RoutingTable.Header(7, 12, KnownPartitioner.MURMUR2, "hex");
    return Files.write(folder.resolve("routing.json"), new RoutingTable(header, entries).toBytes());
  }

  private void awaitRoutes(Predicate<TopicRoutes> condition) {
    await()
        .atMost(Kafka.PATIENCE)
        .pollInSameThread()
        .until(
            () ->
                log.catchUp(Duration.ofSeconds(30))
                    && log.routes(topic) != null
                    && condition.test(log.routes(topic)));
  }

  private void assertPlacedBy(RoutingTable table, List<String> cells) {
    service.placed.clear();
    await().atMost(Kafka.PATIENCE).until(() -> service.placed.keySet().containsAll(cells));
    assertThat(service.placed)
        .allSatisfy((cell, partition) -> assertThat(partition).isEqualTo(place(table, cell)));
  }

  private static int place(RoutingTable table, String cell) {
    return table.partition(cell.getBytes(UTF_8), null);
  }
}
