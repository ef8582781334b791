package io.hexskew.routing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.routing.internal.RoutingTable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The producer runs the callback of a record that it refuses before it tells interceptors. */
class RoutingInterceptorTest {
  private static final int LIMIT = 1_000;
  private static final Cluster CLUSTER =
      new Cluster(
          "",
          List.of(),
          Stream.of("rides", "dead-letters")
              .flatMap(t -> Stream.of(0, 1).map(p -> new PartitionInfo(t, p, null, null, null)))
              .toList(),
          Set.of(),
          Set.of());

  private final SendTracker tracker =
      new SendTracker(
          Map.of("max.request.size", LIMIT),
          new SimulatedProducer(new SimulatedKafka(1), "link"),
          () -> 0);
  private final CellPartitioner partitioner = new CellPartitioner(tracker);
  private final RoutingInterceptor<byte[], byte[]> interceptor = new RoutingInterceptor<>(tracker);

  /** Before kafka-clients 3.3, the report names the partition. */
  @ParameterizedTest
  @CsvSource({"1000, 0, -1", "0, 1000, -1", "460, 460, -1", "1000, 0, 0"})
  void aRecordFromACallbackIsNotTakenForTheOneThatWasTooLarge(int value, int header, int reported) {
    send("rides", 0, 1, 0);
    send("rides", 0, value, header);
    send("rides", 1, 1, 0);
    fail("rides", reported, new RecordTooLargeException());

    assertPendingOn("rides", 0, 1);
  }

  @Test
  void aCallbackMaySplitARecordUntilItFits() {
    send("rides", 0, 2 * LIMIT, 0);
    for (int half = 0; half < 2; half++) {
      send("rides", 0, LIMIT, 0);
      send("rides", 1, LIMIT / 2, 0);
      send("rides", 1, LIMIT / 2, 0);
      fail("rides", -1, new RecordTooLargeException());
    }
    fail("rides", -1, new RecordTooLargeException());

    assertPendingOn("rides", 1, 1, 1, 1);
  }

  /** As where a serializer's header makes it so. */
  @Test
  void aRecordThatWasNotSeenToBeTooLargeIsTakenBackFromItsOwnTopic() {
    send("rides", 0, LIMIT - 100, 0);
    send("dead-letters", 1, 1, 0);
    fail("rides", -1, new RecordTooLargeException());

    assertThat(isDrained("rides")).isTrue();
    assertPendingOn("dead-letters", 1);
  }

  @Test
  void aRecordThatFailsBeforeItHasAPartitionLeavesOthersPending() {
    send("rides", 0, 1, 0);
    interceptor.onSend(new ProducerRecord<>("rides", keyOf(0), null));
    send("rides", 1, 1, 0);
    fail("rides", -1, new TimeoutException());

    assertPendingOn("rides", 0, 1);
  }

  @Test
  void aRecordThatTheBrokerFindsTooLargeIsAnswered() {
    send("rides", 0, 1, 0);
    fail("rides", 0, new RecordTooLargeException());

    assertThat(isDrained("rides")).isTrue();
  }

  private void send(String topic, int partition, int valueBytes, int headerBytes) {
    ProducerRecord<byte[], byte[]> record =
        new ProducerRecord<>(topic, keyOf(partition), new byte[valueBytes]);
    record.headers().add("trace", new byte[headerBytes]);
    interceptor.onSend(record);
    assertThat(partitioner.partition(topic, "", record.key(), "", record.value(), CLUSTER))
        .isEqualTo(partition);
  }

  private void fail(String topic, int partition, Exception failure) {
    interceptor.onAcknowledgement(metadata(topic, partition, -1), failure);
  }

  /** It takes all of these answers to end a drain, and no more. */
  private void assertPendingOn(String topic, int... partitions) {
    for (int partition : partitions) {
      assertThat(isDrained(topic)).isFalse();
      interceptor.onAcknowledgement(metadata(topic, partition, 7), null);
    }
    assertThat(isDrained(topic)).isTrue();
  }

  private boolean isDrained(String topic) {
    return tracker.topics.of(topic).pending.drain().isOver();
  }

  private static byte[] keyOf(int partition) {
    return IntStream.range(0, 10)
        .mapToObj(i -> String.valueOf(i).getBytes(UTF_8))
        .filter(key -> RoutingTable.stock(2).partition(key, null) == partition)
        .findFirst()
        .orElseThrow();
  }

  private static RecordMetadata metadata(String topic, int partition, long offset) {
    return new RecordMetadata(new TopicPartition(topic, partition), offset, 0, 0, 0, 0);
  }
}
