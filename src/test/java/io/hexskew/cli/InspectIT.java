package io.hexskew.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.Json;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InspectIT {
  private static final long START = Instant.parse("2024-01-31T12:00:00Z").toEpochMilli();
  private static final List<String> CELLS =
      IntStream.range(0, 200).mapToObj(i -> Cells.hex(Geo.cellAt(30 + i * 0.1, -97, 7))).toList();

  private final Kafka kafka = Kafka.shared();
  private final String topic = kafka.topic("inspected", 12);
  @TempDir private Path folder;

  @Test
  void identifiesKcatAndThenAJavaClientBesideIt() throws Exception {
    Path lines =
        Files.write(folder.resolve("records"), CELLS.stream().map(cell -> cell + "=x").toList());
    Process kcat =
        new ProcessBuilder(
                Needs.program("kcat").toString(), "-P", "-b", kafka.servers(), "-t", topic, "-K=")
            .redirectInput(lines.toFile())
            .start();
    try {
      assertThat(kcat.waitFor(Kafka.PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
    } finally {
      kcat.destroy();
    }
    JsonNode found = json();
    assertThat(found.get("sampled").asInt()).isEqualTo(200);
    assertThat(found.at("/partitioners/0")).hasToString("{\"name\":\"crc32\",\"share\":1.0}");
    assertThat(found.at("/keys/forms")).hasToString("{\"hex\":200}");
    assertThat(text()).contains("Records are placed by crc32.").endsWith(watch(""));

    kafka.produce(
        CELLS.stream()
            .skip(100)
            .map(cell -> Kafka.record(topic, null, System.currentTimeMillis(), cell)));
    assertThat(text())
        .contains("some place keys by crc32 and some by murmur2", "on several partitions");
  }

  @Test
  void readsOnlyTheNewestRecordsAndJoinsNoGroup() throws IOException {
    kafka.produce(
        IntStream.range(0, 30_000)
            .mapToObj(
                i -> Kafka.record(topic, i % 2, START + i, i < 10_000 ? "old" : CELLS.get(0))));
    String group = Kafka.name("application");
    Path client = Files.writeString(folder.resolve("my client.properties"), "group.id=" + group);
    JsonNode found = json("--kafka-config", client);
    assertThat(found.get("sampled").asInt()).isEqualTo(20_000);
    assertThat(found.at("/keys/unreadable").asInt(-1)).isZero();
    assertThat(found.get("watch").asText()).contains("--kafka-config '" + client + "'");
    assertThat(Kafka.done(kafka.admin().listGroups().all()))
        .noneMatch(listed -> listed.groupId().equals(group));
  }

  @Test
  void suggestsTheFieldsAndTheGraceAndKeepsHostileTextAsText() {
    byte[] value = "{\"it's $(here)\":{\"lat\":30.25,\"lon\":-97.75}}".getBytes(UTF_8);
    kafka.produce(
        IntStream.range(0, 50)
            .mapToObj(
                i ->
                    new ProducerRecord<>(
                        topic,
                        null,
                        START - i % 2 * 100_000L,
                        "bus\033[2J".getBytes(UTF_8),
                        value)));
    assertThat(text())
        .doesNotContain("\033")
        .contains("\"bus\\u001b[2J\" (100%)", "25 records (50%) out of order")
        .endsWith(
            watch(
                " --lat-field 'it'\\''s $(here).lat' --lng-field 'it'\\''s $(here).lon' --resolution 7 --grace 2m"));
    assertThat(text("--cell-field", "h3")).contains("0% hold a cell in h3", "there will be no map");
  }

  @Test
  void readsToTheEndPastTransactionMarkers() {
    try (KafkaProducer<byte[], byte[]> producer =
        kafka.producer(Map.of("transactional.id", topic))) {
      producer.initTransactions();
      producer.beginTransaction();
      Kafka.done(producer.send(Kafka.record(topic, 3, START, CELLS.get(0))));
      producer.commitTransaction();
    }
    assertThat(json().toString()).contains("\"sampled\":1,\"complete\":true");
  }

  @Test
  void saysSoWhereATopicIsEmptyOrMissing() {
    assertThat(text()).contains("holds no records").endsWith(watch(""));
    String missing = Kafka.name("missing");
    assertThat(Cli.run("inspect", kafka.flags(missing)).refused()).contains("does not exist");
    assertThat(kafka.has(missing)).isFalse();
  }

  private String watch(String more) {
    return "hexskew watch --bootstrap-servers "
        + kafka.servers()
        + " --topic "
        + topic
        + more
        + "\n";
  }

  private String text(Object... flags) {
    return Cli.run("inspect", kafka.flags(topic), List.of(flags)).ok().out();
  }

  private JsonNode json(Object... flags) {
    return Json.read(text("--json", List.of(flags)), JsonNode.class);
  }
}
