package io.hexskew.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.key.grid.Cells;
import io.hexskew.model.Alert;
import io.hexskew.model.Plan;
import io.hexskew.routing.CellPartitioner;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Watch;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From alert to fix and back, on a real broker. */
@Tag("long")
class ClosedLoopIT {
  private static final int WINDOWS = 6;
  private static final int PER_WINDOW = 400;
  private static final List<String> TIMING = List.of("--window", "1s", "--grace", "30s");

  private final Kafka kafka = Kafka.shared();
  private final String topic = kafka.topic("loop", 12);

  @TempDir Path folder;

  @Test
  void aPlanAppliedThroughThePlugInResolvesTheAlert() {
    Instant skewedFrom = produce(Duration.ofSeconds(60), Map.of());
    try (Watch watch =
        new Watch(
            kafka, folder.resolve("state"), kafka.flags(topic), TIMING, "--from", skewedFrom)) {
      watch.eventually(
          () -> assertThat(watch.alerts()).extracting(Alert::status).contains(Alert.Status.FIRING));

      RunFolder before = backfill("before", skewedFrom);
      Path table = folder.resolve("plan").resolve(Plan.ROUTING);
      Cli.run("plan", before.path(), "--out", table.getParent(), "--allow-spread").ok();
      RunFolder shadow = backfill("shadow", skewedFrom, "--routing", table);

      Instant fixedFrom =
          produce(
              Duration.ofSeconds(WINDOWS),
              Map.of(
                  ProducerConfig.PARTITIONER_CLASS_CONFIG, CellPartitioner.class.getName(),
                  CellPartitioner.FILE, table.toString()));
      watch.windowsThrough(fixedFrom.plusSeconds(WINDOWS).toEpochMilli());
      watch.eventually(
          () ->
              assertThat(watch.alerts()).extracting(Alert::reason).endsWith(Alert.Reason.CLEARED));

      RunFolder after = backfill("after", fixedFrom);
      assertThat(counts(after))
          .hasSize(WINDOWS)
          .isEqualTo(counts(shadow))
          .isNotEqualTo(counts(before));
      Cli.run("diff", before.path(), after.path()).ok();
      assertThat(Cli.run("diff", after.path(), before.path()).status()).isEqualTo(3);
    }
  }

  /** The same traffic each time, half of it in one cell. Returns the start of its first window. */
  private Instant produce(Duration age, Map<String, String> settings) {
    try (KafkaProducer<byte[], byte[]> producer = kafka.producer(settings)) {
      Instant from = Instant.now().minus(age).truncatedTo(ChronoUnit.SECONDS);
      List<Future<RecordMetadata>> sent = new ArrayList<>();
      for (int i = 0; i < WINDOWS * PER_WINDOW; i++) {
        byte[] key = Cells.hex(RunBuilder.cell(i % 2 == 0 ? 0 : i % 100, 7)).getBytes(UTF_8);
        long time = from.toEpochMilli() + 1000L * i / PER_WINDOW;
        sent.add(
            producer.send(
                new ProducerRecord<>(topic, null, time, key, ("ride " + i).getBytes(UTF_8))));
      }
      sent.forEach(Kafka::done);
      return from;
    }
  }

  private RunFolder backfill(String name, Instant from, Object... more) {
    return Cli.backfill(
        folder.resolve(name),
        kafka.flags(topic),
        TIMING,
        List.of("--from", from, "--to", from.plusSeconds(WINDOWS)),
        List.of(more));
  }

  private List<String> counts(RunFolder run) {
    return run.windows(topic).stream().map(window -> Arrays.toString(window.counts())).toList();
  }
}
