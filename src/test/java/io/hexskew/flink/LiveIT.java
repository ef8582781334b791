package io.hexskew.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.hexskew.demo.Broker;
import io.hexskew.model.Alert;
import io.hexskew.model.Tumbling;
import io.hexskew.model.Verdict;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Flow;
import io.hexskew.testing.History;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Results;
import io.hexskew.testing.Scrape;
import io.hexskew.testing.Watch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LiveIT {
  private static final Kafka KAFKA = Kafka.shared();

  @TempDir Path folder;

  @Test
  void oneHotPartitionFiresOnceAndResolvesWhenTrafficStops() {
    String topic = KAFKA.create("geo.events-v1", 4, Map.of());
    String label = "topic=\"geo.events-v1\"";
    try (Watch watch =
        new Watch(KAFKA, folder, KAFKA.flags(topic), Flow.QUICK, "--quiet-timeout", "6s")) {
      try (Flow unused = new Flow(KAFKA, topic, 0, 0, 0, 2)) {
        watch.eventually(
            () -> {
              assertThat(watch.gauge("firing", label)).contains(1.0);
              assertThat(watch.gauge("cov", label)).contains(Math.sqrt(3));
              assertThat(watch.gauge("gini", label)).contains(0.75);
              assertThat(watch.gauge("partition_rate", label, "partition=\"3\"").orElseThrow())
                  .isBetween(80.0, 120.0);
              assertThat(watch.gauge("cell_share", label, "rank=\"1\"")).contains(1.0);
              assertThat(watch.gauge("cell_share", label, "rank=\"2\"")).contains(Double.NaN);
              assertThat(watch.alerts())
                  .extracting(Alert::status, Alert::hotPartition)
                  .containsExactly(tuple(Alert.Status.FIRING, 3));
            });
        assertThat(Scrape.lines(watch.port())).noneMatch(line -> line.contains(History.key(3)));
      }
      watch.eventually(
          () -> {
            assertThat(
                    Stream.of("cov", "gini", "ratio", "events", "firing", "stalled")
                        .map(name -> watch.gauge(name, label)))
                .containsOnly(Optional.of(0.0));
            assertThat(watch.alerts())
                .extracting(Alert::reason)
                .containsExactly(null, Alert.Reason.QUIET);
          });
      assertThat(watch.alerts())
          .extracting(Alert::id)
          .containsOnly(topic + "/" + watch.alerts().get(0).since());
      assertThat(Results.events(watch.windows())).isEqualTo(KAFKA.written(topic));
    }
  }

  @Test
  void theFirstVerdictComesFromTheWindowsBeforeLaunch() {
    String topic = KAFKA.topic("recent", 4);
    long now = System.currentTimeMillis();
    KAFKA.produce(
        LongStream.range(0, 3_000)
            .mapToObj(i -> Kafka.record(topic, 1, now - (3_000 - i) * 1_000, History.key(1))));

    try (Watch watch = new Watch(KAFKA, folder, KAFKA.flags(topic))) {
      watch.eventually(() -> assertThat(watch.alerts()).hasSize(1));
      assertThat(watch.alerts().get(0).since()).isEqualTo(watch.windows().get(0).start());
      assertThat(watch.alerts().get(0).at()).isBefore(Instant.now());
    }
  }

  @Test
  @Tag("long")
  void incidentsThatEndedBeforeLaunchPageNobodyByDefault() throws InterruptedException {
    String topic = KAFKA.topic("past", 4);
    KAFKA.produce(
        Stream.concat(History.minutes(topic, 0, 5, 50), History.minutes(topic, 5, 10, 9, 9, 9, 9)));
    long began = new Tumbling(60_000).start(System.currentTimeMillis()) - 600_000;
    KAFKA.produce(
        LongStream.range(0, 600)
            .mapToObj(i -> Kafka.record(topic, 1, began + i * 1_000, History.key(1))));
    Thread watch =
        new Thread(
            () ->
                Cli.run(
                    "watch",
                    KAFKA.flags(topic),
                    History.MINUTES,
                    "--from",
                    History.START,
                    "--state-dir",
                    folder,
                    "--metrics-port",
                    Broker.freePort()));
    watch.start();
    try {
      List<Alert> alerts =
          await()
              .atMost(Kafka.PATIENCE)
              .until(
                  () ->
                      KAFKA.read("hexskew-alerts", Alert.class).stream()
                          .filter(alert -> alert.topic().equals(topic))
                          .toList(),
                  sent -> !sent.isEmpty());
      assertThat(alerts)
          .extracting(Alert::status, Alert::since)
          .containsExactly(tuple(Alert.Status.FIRING, Instant.ofEpochMilli(began)));
    } finally {
      watch.interrupt();
      watch.join();
    }
  }

  @Test
  @Tag("long")
  void anApplicationsFileMovesNoGroupOffsets() throws IOException {
    String topic = KAFKA.topic("application", 3);
    String group = Kafka.name("billing");
    KAFKA.produce(History.minutes(topic, 0, 5, 20, 20, 20));
    Map<TopicPartition, OffsetAndMetadata> committed =
        Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(7));
    Kafka.done(KAFKA.admin().alterConsumerGroupOffsets(group, committed).all());
    Path file =
        Files.writeString(
            folder.resolve("app.properties"),
            """
        bootstrap.servers=%s
        group.id=%s
        group.instance.id=one
        enable.auto.commit=true
        auto.commit.interval.ms=10
        auto.offset.reset=latest
        transactional.id=billing
        key.deserializer=com.example.Missing
        value.serializer=com.example.Missing
        """
                .formatted(KAFKA.servers(), group));

    try (Watch watch =
        new Watch(
            KAFKA,
            folder,
            "--kafka-config",
            file,
            "--topic",
            topic,
            History.MINUTES,
            "--from",
            History.START)) {
      assertThat(Results.events(watch.windowsThrough(History.minute(5)))).isEqualTo(300);
    }
    assertThat(
            Kafka.done(
                KAFKA.admin().listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata()))
        .isEqualTo(committed);
  }

  @Test
  @Tag("long")
  void clustersShareNoStateAndOneClustersStateIsLocked() {
    String topic = KAFKA.topic("twin", 3);
    KAFKA.produce(History.minutes(topic, 0, 5, 20));
    List<String> flags = Cli.words(History.MINUTES, "--from", History.START);
    try (Kafka other = new Kafka(Map.of());
        Watch first = new Watch(KAFKA, folder, KAFKA.flags(topic), flags)) {
      other.produce(History.minutes(other.create(topic, 3, Map.of()), 0, 5, 0, 7));
      assertThat(Results.events(first.windowsThrough(History.minute(5)))).isEqualTo(100);

      try (Watch second = new Watch(other, folder, other.flags(topic), flags)) {
        assertThat(Results.events(second.windowsThrough(History.minute(5)))).isEqualTo(35);
        assertThat(second.stop().err()).doesNotContain("Resuming");
      }
      assertThat(new Watch(KAFKA, folder, KAFKA.flags(topic), flags).ended().refused())
          .contains("already watches");
    }
  }

  @Test
  @Tag("long")
  void liveOffsetsSurviveARecordFromTheFuture() {
    String topic = KAFKA.topic("offsets", 4);
    try (Watch watch =
        new Watch(KAFKA, folder, KAFKA.flags(topic), Flow.QUICK, "--count", "offsets")) {
      watch.windowsThrough(0);
      try (Flow unused = new Flow(KAFKA, topic, 2, 2, 2, 2)) {
        watch.windowsThrough(System.currentTimeMillis() + 2_000);
        KAFKA.produce(
            Stream.of(
                Kafka.record(
                    topic,
                    0,
                    System.currentTimeMillis() + Duration.ofMinutes(50).toMillis(),
                    "stray")));
        long from = System.currentTimeMillis() + 2_000;

        assertThat(watch.windowsThrough(from + 8_000))
            .filteredOn(w -> w.start().toEpochMilli() >= from)
            .isNotEmpty()
            .allMatch(w -> w.verdict() == Verdict.CLEAR && w.counts()[0] > 0);
        watch.eventually(() -> assertThat(watch.gauge("events").orElseThrow()).isPositive());
        assertThat(watch.gauge("top_cell_share")).contains(Double.NaN);
      }
      assertThat(Results.events(watch.windowsThrough(System.currentTimeMillis() + 2_000)))
          .isEqualTo(KAFKA.written(topic));
    }
  }
}
