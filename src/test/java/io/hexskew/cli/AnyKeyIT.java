package io.hexskew.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.key.OpaqueKey;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.Json;
import io.hexskew.model.TriedKey;
import io.hexskew.model.Window;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Cli;
import io.hexskew.testing.History;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Needs;
import io.hexskew.testing.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One backfill of topics with every kind of key. Those named "located" have position fields. */
class AnyKeyIT {
  private static final Kafka KAFKA = Kafka.shared();
  private static final long HOT = Cells.ofHex("871fb4662ffffff");
  private static final Map<String, String> TOPICS = new HashMap<>();

  @TempDir private static Path folder;
  private static RunFolder run;
  private static String summary;

  @BeforeAll
  static void backfill() throws IOException {
    for (String form : List.of("json", "jsonschema", "protobuf", "struct")) {
      load(form, "cell-in-" + form + "-key");
    }
    load("located-json", "cell-in-json-key");
    load("located-quoted", "double-encoded");
    load("constant", "constant-key");
    load("located-constant", "constant-key");
    load("seconds", "stamped-in-seconds");
    tenants("tenants", "tenant-7");
    tenants("located-tenants", "tenant-7");
    tenants("masked", "ada@example.com");
    tenants("markup", "<script>alert(1)</script>\u001b[2J" + "x".repeat(2_000));
    String job =
        """
        hexskew.overrides:
          - {topics: "located.*", lat-field: lat, lng-field: lon, resolution: 7, try-key: [id]}
          - {topics: "masked.*", mask-keys: true}
        """;
    summary =
        Cli.run(
                "backfill",
                "--bootstrap-servers",
                KAFKA.servers(),
                TOPICS.values().stream().map("--topic="::concat).toList(),
                "--config",
                Files.writeString(folder.resolve("job.yaml"), job),
                "--out",
                folder.resolve("run"))
            .ok()
            .out();
    run = RunFolder.open(folder.resolve("run"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "jsonschema", "protobuf", "struct", "located-json"})
  void aCellInsideAStructuredKeyIsFound(String stem) {
    assertThat(alert(stem).cause()).isEqualTo(Cause.HOT_CELL);
    assertThat(Results.cellTotals(run, TOPICS.get(stem))).containsEntry(HOT, 90L);
    assertThat(windows(stem)).allMatch(w -> w.unkeyed() == 0 && w.topKeys() == null);
  }

  @Test
  void positionsAreFoundInsideQuotedJson() {
    Map<Long, Long> cells = Results.cellTotals(run, TOPICS.get("located-quoted"));
    assertThat(cells).containsEntry(HOT, 90L);
    assertThat(cells.values().stream().mapToLong(Long::longValue).sum()).isEqualTo(180);
  }

  @ParameterizedTest
  @ValueSource(strings = {"constant", "located-constant"})
  void aConstantKeyMustChange(String stem) {
    assertThat(alert(stem).cause()).isEqualTo(Cause.HOT_KEY);
    assertThat(alert(stem).summary()).contains("100% of all records", "change the key");
  }

  @Test
  void timestampsInSecondsGiveTheSameWindows() {
    assertThat(windows("seconds").stream().map(w -> Arrays.toString(w.counts())))
        .containsExactly(
            "[2, 3, 1, 5, 0, 3, 4, 31, 1, 4, 3, 3]",
            "[2, 3, 4, 1, 4, 0, 4, 31, 1, 3, 2, 5]",
            "[3, 2, 1, 3, 4, 4, 4, 31, 0, 3, 3, 2]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"tenants", "located-tenants"})
  void aTenantWithHalfTheRecordsIsNamed(String stem) {
    assertThat(alert(stem).cause()).isEqualTo(Cause.HOT_KEY);
    assertThat(alert(stem).summary()).contains("key \"tenant-7\" (50% of all records)");
    assertThat(Results.busiestKey(run, TOPICS.get(stem)).records()).isEqualTo(300);
    assertThat(windows(stem).get(0).topCells()).hasSize(stem.equals("tenants") ? 0 : 1);
  }

  @Test
  void aFieldIsTriedAsTheKeyAloneAndJoined() {
    List<TriedKey> tried = new ArrayList<>();
    run.forEachCells(
        TOPICS.get("located-tenants"),
        line -> tried.addAll(line.tried() == null ? List.of() : line.tried()));

    assertThat(tried)
        .extracting(TriedKey::joined)
        .containsExactly(false, true, false, true, false, true);
    for (TriedKey trial : tried) {
      assertThat(LongStream.of(trial.counts()).sum()).isEqualTo(200);
      assertThat(LongStream.of(trial.counts()).max().orElseThrow()).isLessThan(34);
    }
  }

  @Test
  void aMaskedKeyIsNowhereAndAnyOtherStaysText() throws IOException {
    String mask = Cli.run("mask", "ada@example.com").ok().out().split(" ", -1)[0];
    String id = Long.toHexString(OpaqueKey.idOf("ada@example.com".getBytes(UTF_8)));
    assertThat(alert("masked").summary()).contains(mask);
    assertThat(Results.busiestKey(run, TOPICS.get("masked")).records()).isEqualTo(300);
    Path plan = folder.resolve("run/plan");
    assertThat(
            Cli.run("plan", run.path(), "--topic", TOPICS.get("masked"), "--out", plan).ok().out())
        .doesNotContain(id);
    assertThat(plan.resolve("plan.json")).content().contains(mask);
    assertThat(summary).contains(mask).doesNotContain(id);
    assertThat(summary).doesNotContain("ada@", "\u001b");
    try (Stream<Path> files = Files.walk(folder.resolve("run"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String content = new String(Files.readAllBytes(file), UTF_8);
        assertThat(content).as("%s", file).doesNotContain("ada@");
        boolean placesKeys = file.toString().matches(".*/(cells/.*|options/.*|routing.json)");
        assertThat(content.contains(id) && !placesKeys).as("%s has the id", file).isFalse();
      }
    }
    assertThat(folder.resolve("run/report.html")).content().doesNotContain("<script>alert");
  }

  @Test
  void theTopKeyOfRealRequestsIsCountedOverTheRun() {
    Path file = Needs.shared("data/web-requests.csv.gz");
    Cli.Result result =
        Cli.run(
            "backfill",
            "--file",
            file,
            "--key-field",
            "path",
            "--window",
            "1h",
            "--out",
            folder.resolve("web"));

    assertThat(result.ok().out().lines().filter(line -> line.startsWith("  Key")).findFirst())
        .hasValue("  Key        \"/favicon.ico\" takes 8% (807 records) on partition 5");
  }

  private static Alert alert(String stem) {
    return run.alerts(TOPICS.get(stem)).get(0);
  }

  private static List<Window> windows(String stem) {
    return run.windows(TOPICS.get(stem));
  }

  /** Three windows of 200 records, every other one with the hot key. */
  private static void tenants(String stem, String hot) {
    String topic = create(stem);
    KAFKA.produce(
        IntStream.range(0, 600)
            .mapToObj(
                i ->
                    new ProducerRecord<>(
                        topic,
                        null,
                        History.minute(0) + 1_500L * i,
                        (i % 2 == 0 ? hot : "small-" + i % 90).getBytes(UTF_8),
                        ("{\"id\":" + i + ",\"lat\":48.86,\"lon\":2.36}").getBytes(UTF_8))));
  }

  private static void load(String stem, String file) throws IOException {
    String topic = create(stem);
    KAFKA.produce(
        Files.readAllLines(Path.of("src/test/resources/inputs/topics", file + ".jsonl")).stream()
            .map(line -> Json.read(line, JsonNode.class))
            .map(
                line ->
                    new ProducerRecord<>(
                        topic,
                        line.get("partition").asInt(),
                        line.get("ts").asLong(),
                        line.has("key_hex")
                            ? HexFormat.of().parseHex(line.get("key_hex").asText())
                            : line.get("key").asText().getBytes(UTF_8),
                        line.get("value").asText().getBytes(UTF_8))));
  }

  private static String create(String stem) {
    return TOPICS.computeIfAbsent(stem, unused -> KAFKA.topic(stem, 12));
  }
}
