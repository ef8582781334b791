package io.hexskew.routing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.hexskew.routing.internal.RoutesFormat;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.routing.internal.TopicRoutes;
import io.hexskew.testing.Kafka;
import java.io.IOException;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.NetworkClient;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FollowingProducerIT {
  /** The table moves this key from partition 1 to 3. */
  private static final byte[] KEY = "87489e346ffffff".getBytes(UTF_8);

  private final Kafka kafka = Kafka.shared();
  private final String routing = Kafka.name("routing");
  private final Map<String, Object> following =
      Map.of("partitioner.class", CellPartitioner.class, CellPartitioner.FOLLOW, routing);

  @Test
  void takesUpATableWithoutARestartAndKeepsItThroughDamageAndLoss() {
    String topic = kafka.topic("followed", 12);
    RoutingTable table = RoutingTable.parse(RoutingTableTest.BY_HAND.getBytes(UTF_8), "by hand");
    try (KafkaProducer<byte[], byte[]> running = kafka.producer(following)) {
      assertThat(send(running, topic)).isEqualTo(1);
      assertThat(kafka.has(routing)).isFalse();

      kafka.create(routing, 1, Map.of());
      kafka.produce(
          Stream.of(RoutesFormat.write(TopicRoutes.of(table)), "{".getBytes(UTF_8))
              .map(value -> new ProducerRecord<>(routing, topic.getBytes(UTF_8), value)));
      await().atMost(Kafka.PATIENCE).until(() -> send(running, topic) == 3);
      try (KafkaProducer<byte[], byte[]> fresh = kafka.producer(following)) {
        assertThat(send(fresh, topic)).isEqualTo(3);
      }

      StringWriter said = new StringWriter();
      WriterAppender appender = WriterAppender.newBuilder().setName("said").setTarget(said).build();
      appender.start();
      List<Logger> logs =
          Stream.of(KafkaLink.class, NetworkClient.class)
              .map(type -> (Logger) LogManager.getLogger(type))
              .toList();
      logs.forEach(log -> log.addAppender(appender));
      logs.forEach(log -> log.setLevel(Level.WARN));
      try {
        Kafka.done(kafka.admin().deleteTopics(List.of(routing)).all());
        await().atMost(Kafka.PATIENCE).until(() -> said.toString().contains("was deleted"));
        said.getBuffer().setLength(0);
        await()
            .during(Duration.ofSeconds(1))
            .atMost(Kafka.PATIENCE)
            .until(() -> send(running, topic) == 3);
        assertThat(said.toString().lines().filter(line -> line.contains(routing)))
            .hasSizeLessThan(5);
      } finally {
        logs.forEach(log -> log.removeAppender(appender));
      }
    }
    await()
        .atMost(Kafka.PATIENCE)
        .until(
            () ->
                Thread.getAllStackTraces().keySet().stream()
                    .noneMatch(thread -> thread.getName().equals("hexskew-routing-follower")));
  }

  @Test
  void doesNotStartWhereItCannotReadTheRoutingTopic() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Map<String, Object> settings = new HashMap<>(following);
      settings.put("bootstrap.servers", "127.0.0.1:" + silent.getLocalPort());
      settings.put(CellPartitioner.TIMEOUT, 200);

      assertThatThrownBy(() -> kafka.producer(settings))
          .cause()
          .hasMessageStartingWith("Cannot read the routing topic " + routing);
    }
  }

  /** Otherwise a record that the producer takes would go uncounted. */
  @ParameterizedTest
  @CsvSource({"linger.ms, 0", "max.request.size, 500", "buffer.memory, 20000"})
  void theProducerRefusesEachRecordThatThePlugInTakesToBeTooLarge(String setting, int value) {
    Map<String, Object> settings = Map.of(setting, value);
    long largest =
        new SendTracker(settings, new SimulatedProducer(new SimulatedKafka(1), ""), () -> 0)
            .largestRecord;
    String topic = kafka.topic("large", 1);
    try (KafkaProducer<byte[], byte[]> producer = kafka.producer(settings)) {
      assertThatThrownBy(
              () -> producer.send(new ProducerRecord<>(topic, new byte[(int) largest + 1])).get())
          .hasCauseInstanceOf(RecordTooLargeException.class);
      Kafka.done(producer.send(new ProducerRecord<>(topic, new byte[(int) largest - 5])));
    }
    assertThat(kafka.written(topic)).isOne();
  }

  @Test
  void theInterceptorNeedsThePartitioner() {
    assertThatThrownBy(
            () -> kafka.producer(Map.of("interceptor.classes", RoutingInterceptor.class.getName())))
        .rootCause()
        .hasMessageContaining("needs partitioner.class");
  }

  private static int send(KafkaProducer<byte[], byte[]> producer, String topic) {
    return Kafka.done(producer.send(new ProducerRecord<>(topic, KEY, KEY))).partition();
  }
}
