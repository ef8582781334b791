package io.hexskew.read;

import static io.hexskew.testing.History.minute;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.count.PartitionLoad;
import io.hexskew.flink.source.PartitionSplit;
import io.hexskew.flink.source.SourceState;
import io.hexskew.flink.state.JsonSerializer;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.model.CountMode;
import io.hexskew.model.Notice;
import io.hexskew.model.Tumbling;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.testing.Cli;
import io.hexskew.testing.History;
import io.hexskew.testing.Inputs;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.SetClock;
import io.hexskew.testing.Starts;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.MockAdminClient;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A reader of two topics, on Kafka's mock clients and a clock that the test sets. */
class CountingFetcherTest {
  private final SetClock clock = new SetClock(minute(0));
  private final MockAdminClient admin = MockAdminClient.create().numBrokers(1).build();
  private final Map<TopicPartition, List<Long>> logs = new HashMap<>();
  private final Handed handed = new Handed();

  /** Partitions from which nothing arrives, as from a slow broker. */
  private final List<TopicPartition> slow = new ArrayList<>();

  private LogConsumer consumer;
  private CountingFetcher fetcher;

  @BeforeEach
  void startOnTwoTopics() {
    List<Split> splits = new ArrayList<>();
    for (String topic : List.of("a", "b")) {
      splits.addAll(
          Split.opening(
              Starts.live(topic, create(topic, 2), 2), new Tumbling(60_000), CountMode.RECORDS));
    }
    start(splits, "--topic", "a", "--topic", "b");
  }

  @AfterEach
  void closeFetcher() {
    fetcher.close();
  }

  @Test
  void aWindowClosesAfterItsGraceEvenOnAnEmptyPartition() {
    write("a", 0, minute(0) + 5_000, 3);

    runAt(minute(1) + 9_000);
    assertThat(handed.floor("a")).isEqualTo(minute(0));
    runAt(minute(1) + 10_000);

    assertThat(handed.floors).containsEntry("a", minute(1)).containsEntry("b", minute(1));
    assertThat(handed.eventsByWindow("a")).isEqualTo(Map.of(minute(0), 3L));
  }

  @Test
  void unreadRecordsHoldTheirOwnTopicBackAndNoOther() {
    write("a", 1, minute(0), 3);
    slow.add(new TopicPartition("a", 1));

    runAt(minute(5));
    assertThat(handed.floors).containsEntry("a", minute(0)).containsEntry("b", minute(4));

    slow.clear();
    runAt(minute(6));
    assertThat(handed.floor("a")).isEqualTo(minute(5));
    assertThat(handed.eventsByWindow("a")).isEqualTo(Map.of(minute(0), 3L));
  }

  @Test
  void aTopicThatMayNoLongerBeReadStallsAloneAndLosesNothing() {
    runAt(minute(0));
    write("a", 0, minute(0), 3);
    write("b", 0, minute(0), 4);
    consumer.refused = "a";

    runAt(minute(3));
    assertThat(handed.floors).containsEntry("a", minute(0)).containsEntry("b", minute(2));

    consumer.refused = null;
    runAt(minute(4));
    assertThat(handed.eventsByWindow("a")).isEqualTo(Map.of(minute(0), 3L));
    assertThat(handed.eventsByWindow("b")).isEqualTo(Map.of(minute(0), 4L));
  }

  @Test
  void aTopicThatIsMadeAgainIsFollowedAtItsNewSize() {
    runAt(minute(1));
    Kafka.done(admin.deleteTopics(List.of("a")).all());
    runAt(minute(2));
    assertThat(handed.notices(Notice.Missing.class)).hasSize(1);
    assertThat(handed.floors).containsEntry("a", minute(0)).containsEntry("b", minute(1));

    create("a", 3);
    write("a", 2, minute(3), 5);
    runAt(minute(5));

    assertThat(handed.notices(Notice.Resized.class))
        .containsExactly(new Notice.Resized(minute(0), 3));
    assertThat(handed.notices(Notice.Gap.class))
        .anyMatch(gap -> gap.from() == minute(0) && gap.to() >= minute(3));
    assertThat(handed.eventsByWindow("a")).isEqualTo(Map.of(minute(3), 5L));
  }

  @Test
  void aRestoreReadsAgainWhatOnlyWaitedForTheClock() throws IOException {
    IntStream.range(0, 300).forEach(second -> write("a", 0, minute(0) + second * 1_000L, 100));
    // The log goes on beyond what arrives, so the newest records cannot be placed yet.
    admin.updateEndOffsets(Map.of(new TopicPartition("a", 0), 30_001L));
    runAt(minute(9));
    assertThat(handed.eventsByWindow("a").values().stream().mapToLong(n -> n).sum())
        .isBetween(1L, 29_999L);

    write("a", 0, minute(5), 1);
    restore("--topic", "a");
    runAt(minute(10));

    assertThat(handed.eventsByWindow("a").values())
        .containsExactly(6_000L, 6_000L, 6_000L, 6_000L, 6_000L, 1L);
    assertThat(handed.splits).containsOnlyKeys("a/0", "a/1");
    assertThat(handed.dropped).containsExactly("b");
  }

  @Test
  void aPartitionThatIsFarAheadOfAnotherReaderWaits() throws IOException {
    runAt(minute(0));
    handed.splits.keySet().retainAll(Set.of("a/0"));
    IntStream.range(0, 100).forEach(m -> write("a", 0, minute(m), 1_000));
    restore("--topic", "a");

    runAt(minute(200));
    assertThat(handed.floor("a")).isBetween(minute(10), minute(20));

    fetcher.slowestReadersAt(Map.of("a", minute(199)));
    runAt(minute(201));
    assertThat(handed.floor("a")).isEqualTo(minute(200));
  }

  @Test
  void quietPartitionsAreFetchedOnlyOnceTheirEndsMove() {
    runAt(minute(0));
    assertThat(consumer.paused()).hasSize(4);

    write("a", 0, minute(0), 3);
    runAt(minute(0) + 5_000);

    assertThat(consumer.paused()).hasSize(3).doesNotContain(new TopicPartition("a", 0));
  }

  @Test
  void nothingIsKeptOfADroppedTopic() {
    runAt(minute(0));
    LogConsumer thatKnewIt = consumer;
    write("b", 0, minute(0), 4);

    fetcher.drop("a");
    runAt(minute(2));

    assertThat(thatKnewIt.closed()).isTrue();
    assertThat(consumer.assignment()).extracting(TopicPartition::topic).containsOnly("b");
    assertThat(handed.splits).containsOnlyKeys("b/0", "b/1");
    assertThat(handed.eventsByWindow("b")).isEqualTo(Map.of(minute(0), 4L));
  }

  @ParameterizedTest
  @EnumSource
  void underARoutingTableEveryWayOfCountingReadsTheRecords(CountMode count) {
    fetcher.close();
    // More than a sampled topic would be read whole for.
    write("a", 0, minute(0), 50_000);
    KafkaInput given = input("--topic", "a", "--count", count);
    RoutingTable table = RoutingTable.stock(100);
    start(
        Split.opening(Starts.live("a", idOf("a"), 2), new Tumbling(60_000), count),
        new KafkaInput(
            given.access(), given.topics(), given.options(), null, null, table, 1, Long.MAX_VALUE));

    runAt(minute(2));

    assertThat(
            handed.updates.stream()
                .flatMap(update -> update.counts().stream())
                .flatMap(counts -> Stream.of(counts.loads())))
        .extracting(PartitionLoad::partition)
        .containsOnly(table.partition("871fb4662ffffff".getBytes(UTF_8), null))
        .doesNotContain(0);
    assertThat(handed.eventsByWindow("a")).isEqualTo(Map.of(minute(0), 50_000L));
  }

  private String create(String topic, int partitions) {
    Kafka.done(admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1))).all());
    for (int p = 0; p < partitions; p++) {
      logs.put(new TopicPartition(topic, p), new ArrayList<>());
      admin.updateEndOffsets(Map.of(new TopicPartition(topic, p), 0L));
    }
    return idOf(topic);
  }

  private String idOf(String topic) {
    return Kafka.done(admin.describeTopics(List.of(topic)).allTopicNames())
        .get(topic)
        .topicId()
        .toString();
  }

  private void write(String topic, int partition, long time, int records) {
    List<Long> log = logs.get(new TopicPartition(topic, partition));
    IntStream.range(0, records).forEach(i -> log.add(time));
    admin.updateEndOffsets(Map.of(new TopicPartition(topic, partition), (long) log.size()));
  }

  private void start(List<Split> splits, String... topics) {
    start(splits, input(List.of(topics)));
  }

  private static KafkaInput input(Object... flags) {
    return Inputs.watch(
        History.START,
        "--bootstrap-servers",
        "localhost:1",
        History.MINUTES,
        "--grace",
        "10s",
        Cli.words(flags));
  }

  private void start(List<Split> splits, KafkaInput input) {
    fetcher =
        new CountingFetcher(
            input,
            new KafkaAdmin(admin, input.access()),
            (partitions, tiered, keys, values) -> consumer = new LogConsumer(keys),
            bytes -> {},
            clock);
    fetcher.add(splits);
  }

  private void restore(String... topics) throws IOException {
    JsonSerializer<PartitionSplit> json = SourceState.SPLIT;
    List<Split> restored = new ArrayList<>();
    for (Split split : handed.splits.values()) {
      restored.add(
          json.deserialize(json.getVersion(), json.serialize(PartitionSplit.of(split))).toSplit());
    }
    fetcher.close();
    start(restored, topics);
  }

  /** Lets the fetcher work for most of a second. */
  private void runAt(long time) {
    for (int step = 0; step < 90; step++) {
      clock.set(time + 10L * step);
      // A fetcher with nothing to read would wait.
      LockSupport.unpark(Thread.currentThread());
      Optional.ofNullable(fetcher.fetch()).ifPresent(handed::add);
    }
  }

  /** Serves the test's logs, 2,000 records of a partition at a time. */
  private final class LogConsumer extends MockConsumer<DecodedKey, ByteBuffer> {
    private final KeyDeserializer keys;
    String refused;

    LogConsumer(KeyDeserializer keys) {
      super("none");
      this.keys = keys;
    }

    @Override
    public synchronized ConsumerRecords<DecodedKey, ByteBuffer> poll(Duration timeout) {
      if (assignment().stream().anyMatch(partition -> partition.topic().equals(refused))) {
        throw new TopicAuthorizationException(Set.of(refused));
      }
      for (TopicPartition partition : assignment()) {
        List<Long> log = logs.get(partition);
        int from = (int) position(partition);
        boolean served = !slow.contains(partition) && !paused().contains(partition);
        for (int offset = from; served && offset < Math.min(log.size(), from + 2_000); offset++) {
          addRecord(record(partition, offset, log.get(offset), keys));
        }
      }
      return super.poll(timeout);
    }

    @Override
    public OptionalLong currentLag(TopicPartition partition) {
      return OptionalLong.empty();
    }
  }

  private static ConsumerRecord<DecodedKey, ByteBuffer> record(
      TopicPartition partition, long offset, long time, KeyDeserializer keys) {
    DecodedKey key = keys.deserialize(partition.topic(), "871fb4662ffffff".getBytes(UTF_8));
    return new ConsumerRecord<>(
        partition.topic(),
        partition.partition(),
        offset,
        time,
        TimestampType.CREATE_TIME,
        15,
        0,
        key,
        null,
        new RecordHeaders(),
        Optional.empty());
  }
}
