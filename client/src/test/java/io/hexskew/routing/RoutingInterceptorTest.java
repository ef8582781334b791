package io.hexskew.routing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.junit.jupiter.api.Test;

class RoutingInterceptorTest {
  private static final byte[] KEY = "k".getBytes(UTF_8);
  private static final Cluster CLUSTER =
      new Cluster(
          "",
          List.of(),
          List.of(
              new PartitionInfo("rides", 0, null, null, null),
              new PartitionInfo("dead-letters", 0, null, null, null)),
          Set.of(),
          Set.of());

  private final SendTracker tracker =
      new SendTracker(Map.of(), new SimulatedProducer(new SimulatedKafka(1), "link"), () -> 0);
  private final CellPartitioner partitioner = new CellPartitioner(tracker);
  private final RoutingInterceptor<byte[], byte[]> interceptor = new RoutingInterceptor<>(tracker);

  /** The producer runs the callback of a record that it refuses before it tells interceptors. */
  @Test
  void aDeadLetterFromACallbackIsNotTakenForTheRecordThatFailed() {
    send("rides");
    send("dead-letters");
    interceptor.onAcknowledgement(metadata("rides", -1, -1), new RecordTooLargeException());

    assertThat(isDrained("rides")).isTrue();
    assertThat(isDrained("dead-letters")).isFalse();
    interceptor.onAcknowledgement(metadata("dead-letters", 0, 7), null);
    assertThat(isDrained("dead-letters")).isTrue();
  }

  @Test
  void aRecordThatFailsBeforeItHasAPartitionLeavesTheOneBeforeItPending() {
    send("rides");
    interceptor.onSend(new ProducerRecord<>("rides", KEY, null));
    interceptor.onAcknowledgement(metadata("rides", -1, -1), new RecordTooLargeException());

    assertThat(isDrained("rides")).isFalse();
  }

  private void send(String topic) {
    interceptor.onSend(new ProducerRecord<>(topic, KEY, null));
    partitioner.partition(topic, KEY, KEY, null, null, CLUSTER);
  }

  private boolean isDrained(String topic) {
    return tracker.topics.of(topic).pending.drain().isOver();
  }

  private static RecordMetadata metadata(String topic, int partition, long offset) {
    return new RecordMetadata(new TopicPartition(topic, partition), offset, 0, 0, 0, 0);
  }
}
