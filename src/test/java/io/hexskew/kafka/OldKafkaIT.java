package io.hexskew.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import io.hexskew.testing.Cli;
import io.hexskew.testing.EveryCommand;
import io.hexskew.testing.FlinkCluster;
import io.hexskew.testing.Flow;
import io.hexskew.testing.History;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.OldKafka;
import io.hexskew.testing.Watch;
import io.hexskew.testing.ZooKeeper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kafka 2.8 with ZooKeeper. On the protocol of 2.7 between brokers, it gives topics no ids. */
@Tag("long")
class OldKafkaIT {
  private static ZooKeeper zooKeeper;

  @TempDir Path folder;

  @BeforeAll
  static void start(@TempDir Path home) throws IOException {
    zooKeeper = new ZooKeeper(home);
  }

  @AfterAll
  static void stop() {
    if (zooKeeper != null) {
      zooKeeper.close();
    }
  }

  @Test
  void everyCommandWorksAndATopicThatIsMadeAgainIsFollowed() throws IOException {
    try (OldKafka old = new OldKafka(zooKeeper, folder)) {
      Kafka kafka = old.kafka();
      String topic = kafka.topic("rides", 4);
      EveryCommand.skew(kafka, topic);

      EveryCommand.findsTheSkew(
          kafka, topic, folder, List.of("--bootstrap-servers", kafka.servers()));
      assertThat(
              Cli.run("watch", kafka.flags(topic), "--exactly-once", "--state-dir", folder)
                  .refused())
          .contains("--exactly-once needs", "Kafka 3.0");
      assertThat(id(kafka, topic)).isNotEqualTo(Uuid.ZERO_UUID);
      followsTopicsThatAreMadeAgain(kafka);
    }
  }

  @Test
  void withoutIdsATopicThatIsMadeAgainIsFollowedToo() throws IOException {
    try (OldKafka old = new OldKafka(zooKeeper, folder, "inter.broker.protocol.version=2.7")) {
      assertThat(id(old.kafka(), old.kafka().topic("plain", 1))).isEqualTo(Uuid.ZERO_UUID);
      followsTopicsThatAreMadeAgain(old.kafka());
    }
  }

  /** One comes back smaller and one at its old size. Their old offsets lie far ahead. */
  private void followsTopicsThatAreMadeAgain(Kafka kafka) {
    List<String> topics = List.of(kafka.topic("smaller", 6), kafka.topic("same", 3));
    topics.forEach(topic -> kafka.produce(History.minutes(topic, 0, 1, 20_000, 20_000, 20_000)));
    Kafka.done(
        kafka
            .admin()
            .alterConsumerGroupOffsets(
                "dispatch",
                Map.of(new TopicPartition(topics.get(1), 0), new OffsetAndMetadata(500)))
            .all());
    try (Watch watch =
        new Watch(
            kafka,
            folder.resolve("again"),
            kafka.flags(topics.get(0)),
            List.of("--topic", topics.get(1), "--consumer-group-pattern", "dis.*"),
            Flow.QUICK)) {
      watch.eventually(
          () -> {
            assertThat(watch.gauge("lag_records", "partition=\"0\"", label(topics.get(1))))
                .contains(19_500.0);
            assertThat(watch.windows()).extracting(Window::topic).containsAll(topics);
          });

      Kafka.done(kafka.admin().deleteTopics(topics).all());
      topics.forEach(topic -> FlinkCluster.eventually(() -> kafka.create(topic, 3, Map.of())));

      try (Flow unusedOne = new Flow(kafka, topics.get(0), 1, 1, 1);
          Flow unusedOther = new Flow(kafka, topics.get(1), 1, 1, 1)) {
        for (String topic : topics) {
          watch.eventually(
              () ->
                  assertThat(watch.windows())
                      .filteredOn(w -> w.topic().equals(topic) && w.verdict() == Verdict.CLEAR)
                      .anyMatch(w -> w.counts().length == 3 && w.events() > 0));
        }
      }
      List<Window> windows = watch.windowsThrough(System.currentTimeMillis() + 4_000);
      for (String topic : topics) {
        watch.eventually(
            () ->
                assertThat(
                        watch.windows().stream()
                            .filter(w -> w.topic().equals(topic))
                            .mapToLong(Window::events)
                            .sum())
                    .isEqualTo(kafka.written(topic)));
      }
      assertThat(windows).anyMatch(w -> w.verdict() == Verdict.INCOMPLETE);
      assertThat(watch.alerts()).isEmpty();
    }
  }

  private static String label(String topic) {
    return "topic=\"" + topic + "\"";
  }

  private static Uuid id(Kafka kafka, String topic) {
    return Kafka.done(kafka.admin().describeTopics(List.of(topic)).allTopicNames())
        .get(topic)
        .topicId();
  }
}
