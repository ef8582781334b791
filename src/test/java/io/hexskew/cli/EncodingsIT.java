package io.hexskew.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.geometry.S2CellId;
import com.google.common.geometry.S2LatLng;
import io.hexskew.model.Json;
import io.hexskew.model.TopCell;
import io.hexskew.model.Window;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Apicurio;
import io.hexskew.testing.Austin;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Encodings;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Registry;
import io.hexskew.testing.Results;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.avro.Schema;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One day of Austin's buses in each encoding and on other grids, with a real schema registry. */
@Tag("long")
class EncodingsIT {
  private static final Kafka KAFKA = Kafka.shared();
  private static final String AVRO_AT =
      "{'type':'record','name':'At','fields':[{'name':'lat','type':'double'},{'name':'lng','type':'double'}]}";

  /** The second version of the Avro schema, which refers to its position and puts it first. */
  private static final String AVRO_LATER =
      "{'type':'record','name':'Ping','fields':[{'name':'at','type':%s},{'name':'id','type':'string'}]}";

  private static List<Austin.Row> day;
  private static String json;
  private static String avro;
  private static String protobuf;
  private static String geohash;
  private static String s2;
  private static String inspected;
  private static RunFolder run;

  @BeforeAll
  static void backfill(@TempDir Path folder) throws Exception {
    List<Austin.Row> rows = Austin.rows();
    long end = rows.get(0).time() + Duration.ofDays(1).toMillis();
    day = rows.stream().filter(row -> row.time() < end).toList();
    long midway = day.get(day.size() / 2).time();
    try (Apicurio registry = new Apicurio(folder.resolve("apicurio.log"))) {
      int first = registry.register("ping", "AVRO", Encodings.AVRO_PING.toString());
      registry.register("At", "AVRO", AVRO_AT.replace('\'', '"'));
      int second =
          registry.register("ping", "AVRO", AVRO_LATER.formatted("'At'").replace('\'', '"'), "At");
      registry.register(
          "at.proto",
          "PROTOBUF",
          "syntax = \"proto3\"; message At { double lat = 1; double lng = 2; }");
      int proto =
          registry.register(
              "proto-ping",
              "PROTOBUF",
              "syntax = \"proto3\"; import \"at.proto\"; message Ping { string id = 1; At at = 2; }",
              "at.proto");
      Schema later = Encodings.schema(AVRO_LATER.formatted(AVRO_AT));

      json = load("json", Austin.Row::vehicle, row -> text(row).getBytes(UTF_8));
      avro =
          load(
              "avro",
              Austin.Row::vehicle,
              row ->
                  row.time() < midway
                      ? Registry.framed(first, Encodings.avro(Encodings.AVRO_PING, text(row)))
                      : Registry.framed(second, Encodings.avro(later, text(row))));
      protobuf =
          load(
              "protobuf",
              Austin.Row::vehicle,
              row ->
                  Registry.framed(
                      proto, Encodings.protoPing(row.vehicle(), row.lat(), row.lng()), 0));
      geohash = load("geohash", EncodingsIT::geohash, row -> new byte[0]);
      s2 = load("s2", EncodingsIT::s2, row -> new byte[0]);

      String job =
          """
          hexskew.overrides:
            - {topics: "%s", grid: geohash}
            - {topics: "%s", grid: s2}
            - {topics: ".*", lat-field: at.lat, lng-field: at.lng, resolution: 7}
          """
              .formatted(geohash, s2);
      List<String> flags =
          Cli.words(
              "--bootstrap-servers",
              KAFKA.servers(),
              "--schema-registry",
              registry.url(),
              List.of(json, avro, protobuf, geohash, s2).stream().map("--topic="::concat).toList());
      Path out = folder.resolve("run");
      run =
          Cli.backfill(out, flags, "--config", Files.writeString(folder.resolve("job.yaml"), job));
      inspected = Cli.run("inspect", flags).ok().out();
    }
  }

  @Test
  void everyEncodingGivesTheSameWindows() {
    assertThat(Results.events(run.windows(json))).isEqualTo(day.size());
    assertThat(withoutBytes(avro)).isEqualTo(withoutBytes(json));
    assertThat(withoutBytes(protobuf)).isEqualTo(withoutBytes(json));
    assertThat(Results.cellTotals(run, avro))
        .isEqualTo(
            day.stream().collect(Collectors.groupingBy(row -> row.cell(7), Collectors.counting())));
  }

  @Test
  void otherGridsMatchAnIndependentCountAndLieInAustin() {
    assertTopCells(geohash, EncodingsIT::geohash);
    assertTopCells(s2, EncodingsIT::s2);
  }

  @Test
  void inspectFindsTheEncodingTheFieldsAndTheGrid() {
    String fields = " --lat-field at.lat --lng-field at.lng --resolution 7";
    assertThat(inspected)
        .contains("avro (100%)", "protobuf (100%)", "json (100%)")
        .contains(avro + fields, protobuf + fields, json + fields)
        .contains(geohash + " --grid geohash", s2 + " --grid s2");
  }

  private static void assertTopCells(String topic, Function<Austin.Row, String> cellOf) {
    long size = Duration.ofMinutes(5).toMillis();
    Map<Long, Map<String, List<Austin.Row>>> expected =
        day.stream()
            .collect(
                Collectors.groupingBy(
                    row -> row.time() / size * size, Collectors.groupingBy(cellOf)));
    List<Window> windows = run.windows(topic).stream().filter(w -> w.events() > 0).toList();
    assertThat(windows).hasSameSizeAs(expected.keySet());
    for (Window window : windows) {
      Map<String, List<Austin.Row>> cells = expected.get(window.start().toEpochMilli());
      assertThat(window.activeCells()).isEqualTo(cells.size());
      assertThat(window.topCells().get(0).events())
          .isEqualTo(cells.values().stream().mapToInt(List::size).max().orElseThrow());
      for (TopCell top : window.topCells()) {
        assertThat(cells.get(top.cell())).hasSize((int) top.events());
        assertThat(top.lat()).isCloseTo(cells.get(top.cell()).get(0).lat(), within(0.025));
        assertThat(top.lng()).isCloseTo(cells.get(top.cell()).get(0).lng(), within(0.025));
      }
    }
  }

  private static List<ObjectNode> withoutBytes(String topic) {
    return run.windows(topic).stream()
        .map(
            window -> {
              ObjectNode fields = Json.MAPPER.valueToTree(window);
              fields.remove(List.of("topic", "bytes", "bytes_cov", "bytes_ratio"));
              fields.findParents("bytes").forEach(key -> ((ObjectNode) key).remove("bytes"));
              return fields;
            })
        .toList();
  }

  private static String load(
      String stem, Function<Austin.Row, String> key, Function<Austin.Row, byte[]> value) {
    String topic = KAFKA.topic(stem, Austin.PARTITIONS);
    KAFKA.produce(
        day.stream()
            .map(
                row ->
                    new ProducerRecord<>(
                        topic,
                        null,
                        row.time(),
                        key.apply(row).getBytes(UTF_8),
                        value.apply(row))));
    return topic;
  }

  private static String text(Austin.Row row) {
    return "{\"id\":\"%s\",\"at\":{\"lat\":%s,\"lng\":%s}}"
        .formatted(row.vehicle(), row.lat(), row.lng());
  }

  private static String s2(Austin.Row row) {
    return S2CellId.fromLatLng(S2LatLng.fromDegrees(row.lat(), row.lng())).parent(12).toToken();
  }

  /** Five characters, by halving the ranges in turn. */
  private static String geohash(Austin.Row row) {
    double[] point = {row.lng(), row.lat()};
    double[][] ranges = {{-180, 180}, {-90, 90}};
    StringBuilder text = new StringBuilder();
    for (int bit = 0, digit = 0; bit < 25; bit++) {
      double[] range = ranges[bit % 2];
      double middle = (range[0] + range[1]) / 2;
      int upper = point[bit % 2] >= middle ? 1 : 0;
      range[1 - upper] = middle;
      digit = (2 * digit + upper) % 32;
      text.append(
          bit % 5 == 4 ? "0123456789bcdefghjkmnpqrstuvwxyz".substring(digit, digit + 1) : "");
    }
    return text.toString();
  }
}
