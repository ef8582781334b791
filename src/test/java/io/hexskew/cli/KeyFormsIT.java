package io.hexskew.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.model.Json;
import io.hexskew.model.Window;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Austin;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.KeyForms;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * One Austin day on a real broker, with each record on the same partition however it is written.
 */
@Tag("long")
class KeyFormsIT {
  private static final Instant END = Instant.parse("2016-11-25T06:00:00Z");

  private final Kafka kafka = Kafka.shared();
  private final List<Austin.Row> day =
      Austin.rows().stream().filter(row -> row.time() < END.toEpochMilli()).toList();
  @TempDir private Path folder;

  @Test
  void everyKeyFormGivesTheWindowsOfTheFile() {
    List<String> expected = fromTheFile();
    List<String> topics =
        Stream.of(KeyForms.values())
            .map(form -> produce(row -> form.spell(row.cell(7)), row -> new byte[] {-1}))
            .toList();
    RunFolder run =
        Cli.backfill(
            folder.resolve("keys"),
            "--bootstrap-servers",
            kafka.servers(),
            "--parallelism",
            1,
            topics.stream().map(topic -> List.of("--topic", topic)).toList());
    topics.forEach(
        topic -> assertThat(comparable(run.windows(topic))).as(topic).isEqualTo(expected));
  }

  @Test
  void soDoPositionsInTheValue() {
    String topic =
        produce(
            row -> row.vehicle().getBytes(UTF_8),
            row ->
                ("{\"specversion\":\"1.0\",\"data\":{\"type\":\"Point\",\"coordinates\":["
                        + row.lng()
                        + ","
                        + row.lat()
                        + "]}}")
                    .getBytes(UTF_8));
    RunFolder run = Cli.backfill(folder.resolve("values"), kafka.flags(topic), "--resolution", 7);
    assertThat(comparable(run.windows(topic))).isEqualTo(fromTheFile());
  }

  private List<String> fromTheFile() {
    RunFolder run =
        Cli.backfill(
            folder.resolve("file"),
            "--file",
            Austin.files().get(0),
            "--file",
            Austin.files().get(1),
            "--resolution",
            7,
            "--topic",
            "day",
            "--to",
            END);
    List<Window> windows = run.windows("day");
    assertThat(windows.stream().mapToLong(Window::events).sum()).isEqualTo(day.size());
    return comparable(windows);
  }

  private String produce(Function<Austin.Row, byte[]> key, Function<Austin.Row, byte[]> value) {
    String topic = kafka.topic("forms", Austin.PARTITIONS);
    kafka.produce(
        day.stream()
            .map(
                row ->
                    new ProducerRecord<>(
                        topic,
                        partition(row.cell(7)),
                        row.time(),
                        key.apply(row),
                        value.apply(row))));
    return topic;
  }

  private static int partition(long cell) {
    return KnownPartitioner.MURMUR2.partition(KeyForms.HEX.spell(cell), cell, Austin.PARTITIONS);
  }

  /** The windows with records, less their topic and their bytes. */
  private static List<String> comparable(List<Window> windows) {
    return windows.stream()
        .filter(w -> w.events() > 0)
        .map(
            w ->
                Json.write(
                    Arrays.asList(
                        w.start(),
                        w.counts(),
                        w.verdict(),
                        w.activeCells(),
                        w.unkeyed(),
                        w.late(),
                        w.topCells())))
        .toList();
  }
}
