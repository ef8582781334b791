package io.hexskew.flink;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.finding.Finding;
import io.hexskew.model.Alert;
import io.hexskew.model.Json;
import io.hexskew.model.Tumbling;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Arrivals;
import io.hexskew.testing.Cli;
import io.hexskew.testing.History;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Results;
import io.hexskew.testing.Watch;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.TopicConfig;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Fleets with wrong clocks, on twelve partitions and under default options. The truth is arrival.
 */
class WrongClocksIT {
  private static final Kafka KAFKA = Kafka.shared();
  private static final int HOT = 3;

  private final String topic =
      KAFKA.create(
          Kafka.name("clocks"),
          Arrivals.PARTITIONS,
          Map.of(
              TopicConfig.MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG, String.valueOf(Long.MAX_VALUE)));
  private final Arrivals log = new Arrivals(History.minute(0), 1);

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"records", "offsets"})
  void aPhoneADayFastLosesNoRecordAndHidesNoIncident(String count) {
    log.even(0, 360, 6).device(HOT, 60, 360, 0.5, 0).upload(HOT, 20, 50, 0.01, 24 * 60);

    RunFolder run = backfill("--count", count, "--to", Instant.ofEpochMilli(log.at(360)));

    assertThat(Results.events(run.windows(topic))).isEqualTo(log.inOrder().size());
    assertOneIncidentSince(run, 60);
  }

  @ParameterizedTest
  @ValueSource(strings = {"records", "offsets"})
  @Tag("long")
  void anUploadThatIsFastByMoreThanAnIncidentLastsDoesNotHideIt(String count) {
    log.even(0, 2880, 30).device(HOT, 1440, 1500, 1, 0).upload(HOT, 1439, 50, 0.01, 65);

    assertOneIncidentSince(backfill("--count", count), 1440);
  }

  @ParameterizedTest
  @ValueSource(strings = {"records", "offsets"})
  @Tag("long")
  void catchingUpOverAFastPhonesUploadsPagesNobody(String count) {
    Arrivals recent =
        new Arrivals(
            new Tumbling(Arrivals.WINDOW).start(System.currentTimeMillis())
                - Duration.ofHours(7).toMillis(),
            1);
    recent.even(0, 420, 6);
    for (int p = 0; p < 8; p++) {
      recent.upload(p, 90, 50, 0.01, 180);
    }
    KAFKA.produce(recent.records(topic));

    try (Watch watch =
        new Watch(KAFKA, folder, KAFKA.flags(topic), "--from", "6h", "--count", count)) {
      List<Window> windows =
          Results.until(Instant.ofEpochMilli(recent.at(415)), watch.windowsThrough(recent.at(415)));

      assertThat(windows).hasSizeGreaterThan(65).allMatch(w -> w.verdict() == Verdict.CLEAR);
      assertThat(watch.alerts()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"records", "offsets"})
  @Tag("long")
  void oneFastDeviceLeavesNoIncidentAfterTheTrafficHasEnded(String count) {
    for (int device = 0; device < 120; device++) {
      log.device(device % Arrivals.PARTITIONS, 0, 60, 4, device == HOT ? 60 : 0);
    }

    RunFolder run = backfill("--count", count);

    assertThat(Results.events(run.windows(topic))).isEqualTo(log.inOrder().size());
    assertThat(run.windows(topic)).noneMatch(w -> w.verdict() == Verdict.BREACH);
    assertThat(Results.findings(run, topic).outcome()).isEqualTo(Finding.Outcome.BALANCED);
  }

  @Test
  @Tag("long")
  void oneFastRecordInFiftyThousandHidesNoIncidentFromOffsets() {
    log.even(0, 360, 2).device(HOT, 180, 240, 0.1, 0);
    List<Arrivals.Arrival> sent = List.copyOf(log.inOrder());
    for (int i = 10_000; i < sent.size(); i += 50_000) {
      log.upload(HOT, (sent.get(i).time() - log.at(0)) / 60_000.0, 1, 0, 120);
    }

    assertOneIncidentSince(backfill("--count", "offsets"), 180);
  }

  @Test
  @Tag("long")
  void aFewDevicesThatAreHoursOffBreachNoWindowByOffsets() {
    Random random = new Random(1);
    for (int device = 0; device < 600; device++) {
      double off =
          device % 50 == 0 ? (3 + random.nextInt(178)) * (random.nextBoolean() ? 1 : -1) : 0;
      log.device(device % Arrivals.PARTITIONS, 0, 360, 120, off);
    }

    RunFolder run = backfill("--count", "offsets");

    assertThat(Results.events(run.windows(topic))).isEqualTo(log.inOrder().size());
    assertThat(run.windows(topic))
        .filteredOn(w -> w.verdict() == Verdict.BREACH)
        .extracting(Json::write)
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"records", "offsets"})
  @Tag("long")
  void daysStampedInSecondsGiveTheirIncidents(String count) {
    int days = 14;
    log.even(0, days * 1440, 240);
    for (int day = 0; day < days; day++) {
      log.device(HOT, day * 1440 + 600, day * 1440 + 780, 6, 0);
    }
    KAFKA.produce(
        log.records(topic)
            .map(
                r ->
                    new ProducerRecord<>(
                        topic, r.partition(), r.timestamp() / 1000, r.key(), r.value())));

    RunFolder run =
        Cli.backfill(
            folder.resolve("run"), KAFKA.flags(topic), "--count", count, "--window", "30m");

    assertThat(Results.events(run.windows(topic))).isEqualTo(log.inOrder().size());
    assertThat(Results.findings(run, topic).incidents()).hasSize(days);
    assertThat(Results.findings(run, topic).caveats())
        .anyMatch(note -> note.contains("timestamps are seconds"));
  }

  private RunFolder backfill(Object... flags) {
    KAFKA.produce(log.records(topic));
    return Cli.backfill(folder.resolve("run"), KAFKA.flags(topic), Cli.words(flags));
  }

  private void assertOneIncidentSince(RunFolder run, int minute) {
    assertThat(run.alerts(topic))
        .filteredOn(alert -> alert.status() == Alert.Status.FIRING)
        .singleElement()
        .satisfies(
            alert -> {
              assertThat(alert.hotPartition()).isEqualTo(HOT);
              assertThat(alert.since())
                  .isBetween(
                      Instant.ofEpochMilli(log.at(minute - 5)),
                      Instant.ofEpochMilli(log.at(minute)));
            });
  }
}
