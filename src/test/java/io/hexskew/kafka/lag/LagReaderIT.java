package io.hexskew.kafka.lag;

import static io.hexskew.testing.Kafka.done;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.kafka.KafkaAccess;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.lag.Impacts;
import io.hexskew.lag.LagMonitor;
import io.hexskew.lag.LagRound;
import io.hexskew.lag.LagRule;
import io.hexskew.model.GroupLag;
import io.hexskew.model.Impact;
import io.hexskew.model.Json;
import io.hexskew.model.Tumbling;
import io.hexskew.testing.Kafka;
import java.lang.reflect.Proxy;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The cases that lag monitors get wrong, on a real broker. The clock is set, to skip minutes. */
@Tag("long")
class LagReaderIT {
  private static final long MINUTE = 60_000;

  private final Kafka kafka = Kafka.shared();
  private final String topic = kafka.topic("lag", 2);
  private final String group = Kafka.name("group");
  private final LagRule rule = new LagRule(List.of(group), MINUTE, new Tumbling(5 * MINUTE));
  private final List<String> problems = new ArrayList<>();
  private Admin admin = kafka.admin();
  private LagMonitor monitor = new LagMonitor();
  private long now = System.currentTimeMillis() - 600 * MINUTE;

  @Test
  void aDrainedTransactionalTopicIsNotLagging() {
    try (KafkaProducer<byte[], byte[]> producer = transactional()) {
      writeInTransaction(producer, 10);
      producer.commitTransaction();
    }
    awaitStable(11);
    commit(0, 10);

    assertThat(watch(20 * MINUTE))
        .allSatisfy(
            lag -> {
              assertThat(lag.records().get(0)).isEqualTo(1);
              assertThat(lag.seconds().get(0)).isZero();
              assertThat(Impacts.on(0, List.of(lag))).isEqualTo(Impact.ABSORBED);
            });
  }

  @Test
  void anOpenAndThenAbortedTransactionIsNotTheGroupsFault() {
    commit(0, 0);
    try (KafkaProducer<byte[], byte[]> producer = transactional()) {
      writeInTransaction(producer, 100);
      assertThat(watch(17 * MINUTE)).allMatch(lag -> lag.straggling().get(0).equals(false));
      producer.abortTransaction();
    }
    awaitStable(101);

    assertThat(watch(17 * MINUTE))
        .noneMatch(lag -> lag.stopped() || lag.straggling().contains(true));
  }

  @Test
  void aCommitBetweenTheTwoReadsMakesNoNegativeLag() {
    write(0, 10, now);
    commit(0, 10);
    List<String> calls = new ArrayList<>();
    admin =
        (Admin)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Admin.class},
                (proxy, method, args) -> {
                  // Before every call, the log grows and the group commits all of it.
                  calls.add(method.getName());
                  write(0, 10, now);
                  commit(0, 10 + 10L * calls.size());
                  return method.invoke(kafka.admin(), args);
                });

    GroupLag lag = sample();

    assertThat(calls).contains("listConsumerGroupOffsets", "listOffsets");
    assertThat(lag.records().get(0)).isNotNegative();
    assertThat(lag.seconds().get(0)).isNotNegative();
  }

  @Test
  void aPartitionWithNoCommitIsUnknown() {
    write(0, 10, now);
    write(1, 500, now);
    commit(0, 4);

    GroupLag lag = sample();

    assertThat(lag.records()).containsExactly(6L, null);
    assertThat(lag.seconds().get(1)).isNull();
    assertThat(Impacts.on(1, List.of(lag))).isEqualTo(Impact.UNKNOWN);
  }

  @Test
  void aConsumerThatAssignsItsPartitionsIsSeen() {
    write(0, 10, now);
    try (KafkaConsumer<String, String> consumer =
        kafka.consumer(
            Map.of("group.id", group, "enable.auto.commit", false, "max.poll.records", 3))) {
      consumer.assign(List.of(new TopicPartition(topic, 0)));
      assertThat(consumer.poll(Kafka.PATIENCE)).hasSize(3);
      consumer.commitSync();

      assertThat(sample().records()).containsExactly(7L, null);
    }
  }

  @Test
  void aConsumerRestartedFromTheEarliestOffsetIsAsFarBehindAsTheDataIsOld() {
    kafka.produce(
        IntStream.range(0, 2700)
            .mapToObj(s -> Kafka.record(topic, 0, now - (2700 - s) * 1000L, "k")));
    commit(0, 2700);
    assertThat(sample().seconds().get(0)).isZero();

    commit(0, 5);
    GroupLag lag = sample();

    assertThat(lag.seconds().get(0)).isCloseTo(2700, within(40.0));
    assertThat(lag.straggling().get(0)).isTrue();
  }

  @Test
  void oneNewRecordOnALongSilentPartitionIsSecondsBehind() {
    write(0, 10, now - 600 * MINUTE);
    commit(0, 10);
    watch(20 * MINUTE);
    write(0, 1, now);

    GroupLag lag = sample();
    assertThat(lag.records().get(0)).isEqualTo(1);
    assertThat(lag.seconds().get(0)).isBetween(1.0, 5.0);
    assertThat(lag.straggling().get(0)).isFalse();

    monitor = new LagMonitor();
    assertThat(sample().seconds().get(0)).as("at launch").isLessThan(15);
  }

  @Test
  void aConsumerThatCommitsOnlyOnFiveMinuteCheckpointsIsNoStraggler() {
    commit(0, 0);
    List<GroupLag> reports = new ArrayList<>();
    for (int minute = 1; minute <= 20; minute++) {
      write(0, 100, now);
      if (minute % 5 == 0) {
        commit(0, 100L * minute - 3);
      }
      reports.addAll(watch(MINUTE));
    }

    assertThat(reports)
        .noneMatch(lag -> lag.stopped() || lag.straggling().contains(true))
        .anyMatch(lag -> lag.seconds().get(0) > 200 && lag.straggling().contains(false));
  }

  @Test
  void aDeletedGroupLeavesNoValue() {
    write(0, 100, now);
    commit(0, 10);
    watch(4 * MINUTE);
    assertThat(sample().records().get(0)).isEqualTo(90);

    done(admin.deleteConsumerGroups(List.of(group)).all());

    List<Long> none = Arrays.asList(null, null);
    assertThat(Json.MAPPER.<JsonNode>valueToTree(sample()))
        .isEqualTo(
            Json.MAPPER.valueToTree(
                Map.of(
                    "group",
                    group,
                    "finding",
                    "unknown",
                    "stopped",
                    false,
                    "records",
                    none,
                    "seconds",
                    none,
                    "straggling",
                    none,
                    "straggled",
                    none)));
  }

  @Test
  void aTopicMadeAnewStartsAfresh() {
    write(0, 100, now);
    commit(0, 50);
    assertThat(watch(16 * MINUTE)).last().matches(GroupLag::stopped);

    done(admin.deleteTopics(List.of(topic)).all());
    await().atMost(Kafka.PATIENCE).until(() -> !kafka.has(topic));
    kafka.create(topic, 3, Map.of("retention.ms", String.valueOf(6000 * MINUTE)));
    write(0, 60, now);
    await()
        .atMost(Kafka.PATIENCE)
        .untilAsserted(
            () -> assertThat(reader().commits(List.of(group)).byGroup().get(group)).isEmpty());
    commit(0, 50);
    commit(1, 7);

    GroupLag lag = sample();
    assertThat(lag.stopped()).isFalse();
    assertThat(lag.records())
        .as("a commit past the end is unknown")
        .containsExactly(10L, null, null);
    assertThat(lag.seconds().get(0)).isCloseTo(5, within(1.0));
    assertThat(lag.retentionLeftSeconds()).isCloseTo(6000 * 60 - 5, within(1.0));
  }

  private LagReader reader() {
    KafkaAccess access = new KafkaAccess(Map.of("bootstrap.servers", kafka.servers()));
    Clock clock = Clock.fixed(Instant.ofEpochMilli(now), ZoneOffset.UTC);
    return new LagReader(new KafkaAdmin(admin, access), clock, problems::add);
  }

  private GroupLag sample() {
    now += rule.interval();
    LagReader reader = reader();
    LagRound round =
        reader.round(
            monitor,
            Set.of(group),
            reader.commits(List.of(group)),
            Map.of(topic, rule),
            Set.of(topic));
    assertThat(problems).isEmpty();
    return round.groups().get(group).lag().get(topic);
  }

  /** Samples as rarely as still counts as unbroken. */
  private List<GroupLag> watch(long span) {
    List<GroupLag> reports = new ArrayList<>();
    for (long end = now + span; now < end; ) {
      now += 2 * rule.interval();
      reports.add(sample());
    }
    return reports;
  }

  private void write(int partition, int records, long time) {
    kafka.produce(
        IntStream.range(0, records).mapToObj(i -> Kafka.record(topic, partition, time, "k")));
  }

  private void commit(int partition, long offset) {
    done(
        kafka
            .admin()
            .alterConsumerGroupOffsets(
                group, Map.of(new TopicPartition(topic, partition), new OffsetAndMetadata(offset)))
            .all());
  }

  private KafkaProducer<byte[], byte[]> transactional() {
    KafkaProducer<byte[], byte[]> producer =
        kafka.producer(Map.of("transactional.id", topic, "transaction.timeout.ms", 600_000));
    producer.initTransactions();
    return producer;
  }

  private void writeInTransaction(KafkaProducer<byte[], byte[]> producer, int records) {
    producer.beginTransaction();
    IntStream.range(0, records)
        .mapToObj(i -> producer.send(Kafka.record(topic, 0, now, "k")))
        .toList()
        .forEach(Kafka::done);
  }

  private void awaitStable(long offset) {
    TopicPartition first = new TopicPartition(topic, 0);
    ListOffsetsOptions committed = new ListOffsetsOptions(IsolationLevel.READ_COMMITTED);
    await()
        .atMost(Kafka.PATIENCE)
        .until(
            () ->
                done(kafka
                            .admin()
                            .listOffsets(Map.of(first, OffsetSpec.latest()), committed)
                            .partitionResult(first))
                        .offset()
                    == offset);
  }
}
