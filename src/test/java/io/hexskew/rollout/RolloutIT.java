package io.hexskew.rollout;

import static io.hexskew.rollout.Scenario.CELLS;
import static io.hexskew.rollout.Scenario.COLLIDING;
import static io.hexskew.rollout.Scenario.HOT;
import static io.hexskew.rollout.Scenario.RELIEF;
import static io.hexskew.rollout.Scenario.STOCK;
import static io.hexskew.rollout.Scenario.halfOn;
import static io.hexskew.rollout.Scenario.place;
import static io.hexskew.rollout.Scenario.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.cli.Main;
import io.hexskew.key.KeySpace;
import io.hexskew.routing.internal.Promise;
import io.hexskew.routing.internal.RoutingLog;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Launched;
import io.hexskew.testing.SecondBroker;
import io.hexskew.testing.SecuredKafka;
import io.hexskew.testing.SecuredKafka.Grant;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command, the plug-in and the wrapper on a real broker. */
class RolloutIT {
  @TempDir Path folder;

  @Test
  void movesKeysInOrder() {
    try (Scenario s = new Scenario(Kafka.shared(), folder)) {
      s.service.producers.get(0).put("linger.ms", 300);
      s.service.start();

      Cli.Result result =
          Cli.run(s.command(RELIEF, "--stages", 1, "--roll-call", "500ms", "--for", "2s"));

      assertThat(result.err())
          .contains("Ready: 2 producers", "Ready: group " + s.group.id, Promise.TEXT);
      s.assertLiveInOrder(result, RELIEF);
    }
  }

  @Test
  @Tag("long")
  void endsTheSkewInOrderThoughAConsumerAndTheCommandAreKilled() throws IOException {
    try (Scenario s = new Scenario(Kafka.shared(), folder)) {
      RideService.Group plain = s.service.addGroup();
      plain.wrapped = false;
      s.group.commitEvery = 1;
      s.group.settings.put("session.timeout.ms", 6_000);
      s.service.start();
      plain.stuckOn = HOT;
      RoutingTable table = table(7, COLLIDING, i -> i);
      List<String> command =
          s.command(
              table,
              "--consumer-group",
              s.group.id,
              "--stages",
              2,
              "--roll-call",
              "1s",
              "--allow-reorder",
              "--settle",
              "100ms");

      try (Launched first = Launched.main(Main.class, folder, command)) {
        s.awaitRoutes(routes -> routes != null || !first.handle().isAlive());
        assertThat(Cli.run(command).refused()).contains("Another rollout of " + s.topic);
        s.awaitRoutes(routes -> routes != null && routes.made() > 0);
      }
      s.service.killAMemberOf(s.group);
      Cli.Result result = Cli.run(command);

      assertThat(result.err())
          .contains("Going on with the unfinished rollout", "Stage 2 of 2 moves");
      assertThat(result.out()).contains("a key's share", "The skew is gone");
      s.assertLiveInOrder(result, table);
      assertThat(plain.order.overtaken()).as("without the wrapper").isPositive();
    }
  }

  @Test
  @Tag("long")
  void aTableThatMakesThingsWorseIsRolledBackHoweverTheJobCounts() {
    try (Scenario s = new Scenario(Kafka.shared(), folder)) {
      List<String> busy = CELLS.subList(0, 200);
      List<String> idle = CELLS.subList(200, 400);
      s.service.keys = halfOn(busy, busy);
      s.service.start();

      Cli.Result foreseen = s.rollOut(table(15, busy, i -> HOT), "--count", "sample");
      assertThat(foreseen.status()).as(foreseen.err()).isEqualTo(3);
      assertThat(foreseen.out()).contains("fails the shadow check");

      // The shadow check cannot see this coming: the cells that it piles up wake only afterwards.
      Cli.Result result =
          s.during(
              () -> s.rollOut(table(15, idle, i -> HOT), "--count", "sample"),
              routes -> routes.next() != null,
              () -> s.service.keys = halfOn(idle, idle));

      assertThat(result.status()).as(result.err()).isEqualTo(3);
      assertThat(result.out()).contains("Guardrail crossed: ratio", "Rolled back");
      s.assertPlacedBy(STOCK, idle);
      s.service.drain();
      assertThat(s.group.order.overtaken()).isZero();
    }
  }

  @Test
  @Tag("long")
  void keepsOrderThoughTheRoutingTopicsLeaderDiesDuringASwitch() throws Exception {
    try (Kafka kafka = new Kafka(Map.of());
        Scenario s = new Scenario(kafka, folder)) {
      s.service.producers.get(0).put("linger.ms", 2_000);
      s.service.start();
      Map<String, String> abrupt =
          Map.of("controlled.shutdown.enable", "false", "broker.heartbeat.interval.ms", "500");
      try (SecondBroker leader = new SecondBroker(kafka, folder.resolve("2"), 2, abrupt);
          SecondBroker unused = new SecondBroker(kafka, folder.resolve("3"), 3, Map.of())) {
        Cli.Result dry = s.rollOut(RELIEF, "--dry-run").ok();
        assertThat(dry.err()).contains("Ready: 2 producers");
        assertThat(dry.out()).contains("Stage 1 of 1", "nothing changed").doesNotContain("is gone");
        assertThat(s.routes()).isNull();
        for (String topic : List.of(s.routing, RoutingLog.answerTopic(s.routing))) {
          assertThat(partition(kafka, topic).replicas()).hasSize(3);
          lead(s, topic);
        }

        s.assertLiveInOrder(
            s.during(() -> s.switchKeys(RELIEF), routes -> routes.made() > 0, leader::close),
            RELIEF);
        assertThat(partition(kafka, s.routing).leader().id()).isNotEqualTo(2);
      }
    }
  }

  @Test
  @Tag("long")
  void movesTextKeysInTransactionsAndRevertsWithTheDocumentedRights() throws Exception {
    List<String> tenants = IntStream.range(0, 400).mapToObj(i -> "tenant-" + i).toList();
    List<String> colliding =
        tenants.stream().filter(key -> place(STOCK, key) == HOT).limit(2).toList();
    try (SecuredKafka secured = new SecuredKafka(folder);
        Scenario s = new Scenario(secured.kafka(), folder)) {
      String answers = RoutingLog.answerTopic(s.routing);
      s.kafka.create(s.routing, 1, Map.of("cleanup.policy", "compact"));
      s.kafka.create(answers, 1, Map.of());
      List<String> application =
          scram(
              secured,
              new Grant(ResourceType.TOPIC, s.routing, AclOperation.READ),
              new Grant(ResourceType.TOPIC, answers, AclOperation.WRITE),
              new Grant(ResourceType.TOPIC, s.topic, AclOperation.ALL),
              new Grant(ResourceType.GROUP, s.group.id, AclOperation.READ),
              new Grant(ResourceType.TRANSACTIONAL_ID, s.topic + "*", AclOperation.WRITE));
      List<String> operator =
          scram(
              secured,
              new Grant(ResourceType.TOPIC, s.routing, AclOperation.READ),
              new Grant(ResourceType.TOPIC, s.routing, AclOperation.WRITE),
              new Grant(ResourceType.TOPIC, answers, AclOperation.READ),
              new Grant(ResourceType.TOPIC, s.topic, AclOperation.READ),
              new Grant(ResourceType.TOPIC, s.topic, AclOperation.DESCRIBE_CONFIGS),
              new Grant(ResourceType.GROUP, s.group.id, AclOperation.DESCRIBE));
      application.forEach(
          line -> s.service.settings.put(line.split("=", 2)[0], line.split("=", 2)[1]));
      s.service.modern = true;
      s.service.keys = halfOn(colliding, tenants);
      s.group.commitEvery = 1;
      s.service.start();
      Map<Long, int[]> entries = new HashMap<>();
      entries.put(KeySpace.H3.idOf(colliding.get(0).getBytes(UTF_8)), new int[] {0});
      RoutingTable moved = STOCK.withEntries(entries);

      s.logIn(application);
      assertThat(s.rollOut(moved).refused()).contains("write to topic " + s.routing);
      s.logIn(operator);
      Cli.Result result = s.rollOut(moved, "--mask-keys").ok();

      assertThat(result.err()).contains("Ready: group " + s.group.id);
      assertThat(result.out()).containsPattern("from 10% +2 +2").contains("The skew is not gone");
      assertThat(result.out() + result.err()).doesNotContain("tenant-");
      s.assertPlacedBy(moved, colliding);
      assertThat(s.rollOut(moved, "--revert").ok().out()).contains("stock producer");
      s.assertPlacedBy(STOCK, colliding);
      s.service.drain();
      assertThat(s.group.order.overtaken()).isZero();
    }
  }

  @Test
  void refusesWhatCannotWork() {
    try (Scenario s = new Scenario(Kafka.shared(), folder)) {
      assertThat(s.rollOut(RELIEF, "--dry-run").refused()).contains("no recent record");
      assertThat(Cli.run("rollout", s.kafka.flags(s.topic)).refused())
          .contains("Name the routing.json");
      assertThat(s.rollOut(RELIEF, "--topic", "other").refused()).contains("one --topic");

      s.kafka.configure(s.topic, "cleanup.policy", "compact");
      s.service
          .patiently()
          .untilAsserted(() -> s.assertRefused(s.rollOut(RELIEF, "--dry-run"), "is compacted"));
      assertThat(s.kafka.has(s.routing)).as("made by a dry run without a roll call").isFalse();

      s.kafka.create(s.routing, 1, Map.of("retention.ms", "86400000"));
      assertThat(s.rollOut(RELIEF).refused()).contains("cleanup.policy");
    }
  }

  private static void lead(Scenario s, String topic) {
    TopicPartition first = new TopicPartition(topic, 0);
    Kafka.done(
        s.kafka
            .admin()
            .alterPartitionReassignments(
                Map.of(first, Optional.of(new NewPartitionReassignment(List.of(2, 3, 1)))))
            .all());
    s.service
        .patiently()
        .until(
            () -> {
              Kafka.done(
                  s.kafka.admin().electLeaders(ElectionType.PREFERRED, Set.of(first)).partitions());
              return partition(s.kafka, topic).leader().id() == 2;
            });
  }

  private static TopicPartitionInfo partition(Kafka kafka, String topic) {
    return Kafka.done(kafka.admin().describeTopics(List.of(topic)).allTopicNames())
        .get(topic)
        .partitions()
        .get(0);
  }

  private List<String> scram(SecuredKafka secured, Grant... grants) {
    return secured.scramLines(folder, "PEM", secured.user(List.of(grants)), SecuredKafka.PASSWORD);
  }
}
