package io.hexskew.why;

import static io.hexskew.why.Estate.CAPACITY;
import static io.hexskew.why.WhyIT.byGroup;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import io.hexskew.kafka.KafkaAccess;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.KafkaGroups;
import io.hexskew.model.GroupDiagnosis;
import io.hexskew.model.GroupFinding;
import io.hexskew.model.GroupMembers;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Kafka;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.flink.core.execution.JobClient;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.KafkaStreams;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every finding with real consumers, all at once on one broker and under one {@code why}. */
@Tag("long")
class RealConsumersIT {
  private static final Duration PAST = ofMinutes(20);
  private static final int HOT = Utils.toPositive(Utils.murmur2("acme".getBytes(UTF_8))) % 4;
  private static final List<String> SMALL = List.of("small-a", "small-b", "small-c", "small-d");
  private static final Map<String, String> NEW_PROTOCOL = Map.of("group.protocol", "consumer");
  private static final Executor THREAD = task -> new Thread(task).start();

  private static Kafka kafka;
  private static Cli.Result json;
  private static Cli.Result text;
  private static Map<String, GroupDiagnosis> found;

  @BeforeAll
  static void watchThemAll(@TempDir Path folder) throws Exception {
    kafka =
        new Kafka(
            Map.of(
                "group.consumer.heartbeat.interval.ms", "500",
                "group.consumer.min.heartbeat.interval.ms", "500",
                "group.streams.heartbeat.interval.ms", "500",
                "group.streams.min.heartbeat.interval.ms", "500",
                "group.streams.initial.rebalance.delay.ms", "0"));
    try (Estate estate = new Estate(kafka)) {
      OtherClients clients = new OtherClients(kafka, estate, folder);
      topics(estate);
      commits(estate);
      JobClient flink = clients.flink("flink", "orders", 4);
      try (KafkaStreams classic = clients.streams("streams", "classic", "push");
          KafkaStreams modern = clients.streams("streams-new", "streams", "push")) {
        clients.kcat("kcat", 0, "orders");
        clients.kcat("kcat", 1, "orders");
        javaMembers(estate);
        awaitAssigned(
            Map.of(
                "billing",
                4,
                "billing-new",
                4,
                "ledger",
                4,
                "search",
                4,
                "mailer",
                2,
                "kcat",
                2,
                "streams",
                1,
                "streams-new",
                1,
                "audit",
                4,
                "archive",
                1));
        awaitCommits("flink", "streams", "streams-new", "kcat");

        CompletableFuture<Cli.Result> inWords =
            CompletableFuture.supplyAsync(() -> why().ok(), THREAD);
        json = why("--json").ok();
        text = inWords.join();
        assertThat(List.of(classic.state(), modern.state()))
            .containsOnly(KafkaStreams.State.RUNNING);
      } finally {
        flink.cancel().join();
      }
    }
    found = byGroup(json);
  }

  @AfterAll
  static void stopBroker() {
    kafka.close();
  }

  @ParameterizedTest
  @CsvSource({
    "billing, HOT_PARTITION",
    "billing-new, HOT_PARTITION",
    "kcat, HOT_PARTITION",
    "flink, HOT_PARTITION",
    "ledger, UNEVEN_ASSIGNMENT",
    "search, SLOW_MEMBER",
    "mailer, STUCK",
    "streams, TOO_SLOW",
    "streams-new, TOO_SLOW",
    "restless, REBALANCING",
    "audit, CATCHING_UP",
    "archive, UNKNOWN",
    "left, STOPPED",
    "forgotten, ABANDONED",
    "eta, KEEPING_UP",
    "fares, KEEPING_UP"
  })
  void eachGroupGetsItsFinding(String group, GroupFinding finding) {
    assertThat(found.get(group).finding()).as(found.get(group).summary()).isEqualTo(finding);
    assertThat(found.get(group).summary()).startsWith(group).contains(finding.step());
  }

  @ParameterizedTest
  @CsvSource({"billing, 4", "billing-new, 4", "kcat, 2", "flink, 0"})
  void aHotPartitionHasItsKeyItsRatesAndWhatWouldSplitIt(String group, int members) {
    GroupDiagnosis hot = found.get(group);

    assertThat(hot)
        .returns("orders", GroupDiagnosis::topic)
        .returns(HOT, GroupDiagnosis::partition)
        .returns(members, GroupDiagnosis::members)
        .returns("acme", GroupDiagnosis::topKey)
        .returns(GroupDiagnosis.Trend.RISING, GroupDiagnosis::trend);
    assertThat(hot.seconds()).isBetween(600.0, 1500.0);
    assertThat(hot.topKeyShare()).isBetween(0.85, 1.0);
    assertThat(hot.splitBy().field()).isEqualTo("order_id");
    assertThat(hot.inRate()).isBetween(150.0, 200.0);
    assertThat(hot.outRate()).isCloseTo(CAPACITY, withinPercentage(15));
  }

  @Test
  void aMemberWithSeveralBacklogsIsJudgedOverAllItsTopics() {
    GroupDiagnosis ledger = found.get("ledger");

    assertThat(ledger.inRate()).isCloseTo(4 * 35, withinPercentage(10));
    assertThat(ledger.outRate()).isCloseTo(CAPACITY, withinPercentage(15));
    assertThat(ledger.summary())
        .contains("2 of 4 members hold none", "group.remote.assignor=uniform");
  }

  @Test
  void theSlowMemberIsNamedByItsInstanceIdAndItsHost() {
    assertThat(found.get("search").member()).isEqualTo("pod-3");
    assertThat(found.get("search").summary()).contains("pod-3 (127.0.0.1)");
  }

  @Test
  void aPoisonRecordThatBlocksAWholeMemberIsPointedAt() {
    GroupDiagnosis mailer = found.get("mailer");

    assertThat(mailer)
        .returns(1, GroupDiagnosis::partition)
        .returns("mailer-0", GroupDiagnosis::member);
    assertThat(text.out())
        .contains(
            "\n    kafka-console-consumer.sh --bootstrap-server %s --topic push --partition 1 --offset %d --max-messages 1\n"
                .formatted(kafka.servers(), mailer.offset()));
  }

  @Test
  void aStreamsApplicationIsToldItsSizeOnEitherProtocol() {
    assertThat(Stream.of("streams", "streams-new").map(found::get))
        .allSatisfy(
            app ->
                assertThat(app)
                    .returns(1, GroupDiagnosis::members)
                    .returns(4, GroupDiagnosis::membersNeeded));
  }

  @Test
  void theWorstComeFirstAndProgressIsShownApart() {
    assertThat(found.values()).map(GroupDiagnosis::finding).isSorted();
    assertThat(text.out())
        .startsWith("mailer is stuck on push partition 1 at offset ")
        .endsWith("\n2 groups keep up: eta, fares.\n");
    assertThat(json.err()).contains("30s left", "s left\n").hasLineCount(3);
  }

  /** These start with no backlog, and a short threshold, so that what they gather soon drains. */
  @Test
  void theNamedStepDrainsTheLag() {
    try (Estate estate = new Estate(kafka)) {
      List<String> parts =
          SMALL.stream().map(name -> kafka.create("fix-" + name, 2, Map.of())).toList();
      List<String> keyed = List.of(kafka.create("fix-orders", 4, Map.of()));
      List<String> busy = List.of(kafka.create("fix-push", 4, Map.of()));
      estate.members("fix-hot", 4, keyed, Map.of());
      List<Estate.Running> uneven =
          estate.members("fix-uneven", 4, parts, Map.of("max.partition.fetch.bytes", 1000));
      estate.members("fix-slow", 1, busy, Map.of());
      awaitAssigned(Map.of("fix-hot", 4, "fix-uneven", 4, "fix-slow", 1));
      Estate.Running byTenant = estate.traffic(Estate.tenants("fix-orders", false), 200);
      parts.forEach(topic -> estate.traffic(Estate.even(topic, 2), 70));
      estate.traffic(Estate.even("fix-push", 4), 220);

      Map<String, GroupDiagnosis> before = whyFix("14s");

      assertThat(before.get("fix-hot").splitBy()).as(before.get("fix-hot").summary()).isNotNull();
      assertThat(before.get("fix-hot").splitBy().field()).isEqualTo("order_id");
      byTenant.close();
      estate.traffic(Estate.tenants("fix-orders", true), 200);

      String assignor = "org.apache.kafka.clients.consumer.RoundRobinAssignor";
      assertThat(before.get("fix-uneven").summary())
          .contains("Its 4 members are enough with partition.assignment.strategy=" + assignor);
      uneven.parallelStream().forEach(Estate.Running::close);
      estate.members("fix-uneven", 4, parts, Map.of("partition.assignment.strategy", assignor));

      assertThat(before.get("fix-slow").finding()).isEqualTo(GroupFinding.TOO_SLOW);
      estate.members("fix-slow", before.get("fix-slow").membersNeeded() - 1, busy, Map.of());

      await()
          .atMost(Kafka.PATIENCE)
          .untilAsserted(
              () ->
                  assertThat(whyFix("2s").values())
                      .map(GroupDiagnosis::finding)
                      .hasSize(3)
                      .containsOnly(GroupFinding.KEEPING_UP));
    }
  }

  private static Map<String, GroupDiagnosis> whyFix(String span) {
    return byGroup(
        why("--json", "--consumer-group-pattern", "fix-.*", "--lag-threshold", "2s", "--for", span)
            .ok());
  }

  private static void topics(Estate estate) {
    kafka.create("orders", 4, Map.of());
    estate.past(Estate.tenants("orders", false), 80_000, PAST);
    kafka.create("push", 4, Map.of());
    estate.past(Estate.even("push", 4), 160_000, PAST);
    for (String topic : SMALL) {
      kafka.create(topic, 2, Map.of());
      estate.past(Estate.even(topic, 2), 20_000, PAST);
    }
    kafka.create("legacy", 1, Map.of());
    estate.past(Estate.even("legacy", 1), 1000, Duration.ofDays(3));
    estate.traffic(Estate.tenants("orders", false), 200);
    estate.traffic(Estate.even("push", 4), 240);
    SMALL.forEach(topic -> estate.traffic(Estate.even(topic, 2), 70));
  }

  private static void commits(Estate estate) {
    for (String group : List.of("billing", "billing-new", "kcat", "flink")) {
      estate.behind(group, "orders", 4, p -> p == HOT ? PAST : ZERO);
    }
    for (String group : List.of("streams", "streams-new", "audit", "restless", "left")) {
      estate.behind(group, "push", 4, p -> PAST);
    }
    SMALL.forEach(topic -> estate.behind("ledger", topic, 2, p -> PAST));
    estate.behind("search", "push", 4, p -> p == 3 ? PAST : ZERO);
    estate.behind("mailer", "push", 4, p -> p < 2 ? ofMinutes(2 + p) : ZERO);
    estate.behind("archive", "push", 4, p -> ofMinutes(2));
    estate.behind("forgotten", "legacy", 1, p -> Duration.ofDays(2));
    estate.behind("eta", "orders", 4, p -> ZERO);
    estate.behind("fares", "orders", 4, p -> ZERO);
  }

  private static void javaMembers(Estate estate) {
    List<String> orders = List.of("orders");
    List<String> push = List.of("push");
    estate.members("billing", 4, orders, Map.of());
    estate.members("billing-new", 4, orders, NEW_PROTOCOL);
    estate.members(
        "ledger", 4, SMALL, Map.of("group.protocol", "consumer", "group.remote.assignor", "range"));
    estate.members("audit", 4, push, Map.of());
    for (int i = 0; i < 4; i++) {
      estate.member(
          "search",
          i,
          push,
          i == 3 ? 30 : CAPACITY,
          Map.of("group.instance.id", "pod-" + i),
          record -> false);
    }
    // Not before both have joined: a blocked member holds up a rebalance for five minutes.
    AtomicBoolean poisoned = new AtomicBoolean();
    estate.member("mailer", 0, push, 1, Map.of("max.poll.records", 1), record -> poisoned.get());
    estate.member(
        "mailer", 1, push, 1000, Map.of(), record -> poisoned.get() && record.partition() == 1);
    estate.member(
        "archive", 0, push, 1000, Map.of("auto.commit.interval.ms", 300_000), record -> false);
    estate.member("eta", 0, orders, 1000, Map.of(), record -> false);
    estate.member("fares", 0, orders, 1000, NEW_PROTOCOL, record -> false);
    estate.members("restless", 1, push, Map.of());
    estate.run(
        open -> {
          while (open.get()) {
            Estate.Running member =
                estate.member("restless", 1, push, CAPACITY, Map.of(), record -> false);
            await()
                .pollDelay(Duration.ofSeconds(2))
                .atMost(Kafka.PATIENCE)
                .until(() -> !open.get() || isAssigned("restless", 2));
            member.close();
          }
        });
    Estate.Running leaving = estate.members("left", 1, push, Map.of()).get(0);
    awaitAssigned(Map.of("left", 1, "mailer", 2));
    leaving.close();
    poisoned.set(true);
  }

  private static void awaitAssigned(Map<String, Integer> sizes) {
    sizes.forEach(
        (group, size) ->
            await(group)
                .atMost(Kafka.PATIENCE)
                .pollDelay(ZERO)
                .pollInterval(Duration.ofMillis(300))
                .until(() -> isAssigned(group, size)));
  }

  private static boolean isAssigned(String group, int size) {
    GroupMembers described = groups().members(List.of(group)).all().get(group);
    return described.members().size() == size && !described.rebalancing();
  }

  private static void awaitCommits(String... names) {
    KafkaGroups groups = groups();
    Map<String, ?> first = groups.commits(List.of(names)).all();
    await()
        .atMost(Kafka.PATIENCE)
        .pollInterval(Duration.ofMillis(500))
        .untilAsserted(
            () ->
                assertThat(groups.commits(List.of(names)).all())
                    .allSatisfy(
                        (group, now) -> assertThat(now).as(group).isNotEqualTo(first.get(group))));
  }

  private static KafkaGroups groups() {
    return new KafkaGroups(
        new KafkaAdmin(
            kafka.admin(), new KafkaAccess(Map.of("bootstrap.servers", kafka.servers()))));
  }

  private static Cli.Result why(String... flags) {
    return Cli.run("why", "--bootstrap-servers", kafka.servers(), List.of(flags));
  }
}
