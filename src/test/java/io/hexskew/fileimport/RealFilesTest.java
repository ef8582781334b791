package io.hexskew.fileimport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hexskew.key.CellFields;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.InputException;
import io.hexskew.testing.Austin;
import io.hexskew.testing.Needs;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shared data, as it was published and as people would save it again. */
class RealFilesTest {
  private final Replay.Ask ask = new Replay.Ask();
  @TempDir private Path folder;

  @Test
  void austinIsTheSameHoweverItIsSaved() throws Exception {
    String clean =
        Files.readAllLines(Austin.files().get(0)).stream()
            .limit(2000)
            .collect(Collectors.joining("\n", "", "\n"));
    String header = clean.lines().findFirst().orElseThrow();
    Map<List<Long>, Long> expected = read(clean).records();
    Map<String, String> saved = new LinkedHashMap<>();
    saved.put("byte-order mark", "\uFEFF" + clean.replaceAll("(?m)^[^,]*,", ""));
    saved.put("CRLF", clean.replace("\n", "\r\n"));
    saved.put("CR", clean.replace('\n', '\r'));
    saved.put("semicolons and decimal commas", clean.replace(',', ';').replace('.', ','));
    saved.put("tabs", clean.replace(',', '\t'));
    saved.put("spaces", clean.replace(",", " , "));
    saved.put("quotes", clean.replaceAll("[^,\n]+", "\"$0\""));
    saved.put("capitals", clean.replace(header, header.toUpperCase(Locale.ROOT)));
    saved.put("blank rows", "\n" + clean.replace("\n", "\n\n,,,,,,,\n  \n"));
    saved.put(
        "title",
        "\"Bus positions, by time, with latitude and longitude\nExported at,2016-12-01 10:00\n\n"
            + clean);
    saved.put("header again", clean + header + "\n");
    for (Map.Entry<String, String> variant : saved.entrySet()) {
      Replay replay = read(variant.getValue());
      assertThat(replay.records()).as(variant.getKey()).isEqualTo(expected);
      assertThat(replay.scope.notes()).as(variant.getKey()).hasSize(2);
    }
  }

  @Test
  void orderAndGzipChangeNothing() throws Exception {
    List<String> rows = new ArrayList<>(Files.readAllLines(awkward("helsinki-transit.jsonl")));
    Collections.shuffle(rows, new Random(4));
    Path zipped = folder.resolve("b.jsonl.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(zipped))) {
      out.write(String.join("\n", rows.subList(0, 3000)).getBytes(UTF_8));
    }
    Path plain = Files.write(folder.resolve("a.jsonl"), rows.subList(3000, rows.size()));
    assertThat(ask.read(folder, List.of(zipped, plain)).rows)
        .isEqualTo(readAwkward("helsinki-transit.jsonl").rows);
  }

  @Test
  void helsinkiNeedsNoFlagsAndItsNullPositionsAreLeftOut() throws Exception {
    Replay replay = readAwkward("helsinki-transit.jsonl");
    assertThat(replay.events()).isEqualTo(5000 - 146);
    assertThat(replay.scope.from()).isEqualTo("2018-10-09T04:30:00Z");
    assertThat(replay.notes())
        .contains("VP.tsi", "VP.lat and VP.long", "146 rows were left out", "and 141 more");
  }

  @Test
  void eachRowIsReadByItsOwnOffset() throws Exception {
    Replay replay = readAwkward("austin-daylight-saving.csv");
    assertThat(replay.events()).isEqualTo(12_354);
    assertThat(replay.by(0))
        .containsKeys(
            Instant.parse("2015-03-08T07:55:00Z").toEpochMilli(),
            Instant.parse("2015-03-09T00:50:00Z").toEpochMilli());
  }

  @Test
  void earthquakesProveThatTheirMonthComesFirst() throws Exception {
    Replay replay = readAwkward("earthquakes.csv");
    assertThat(replay.events()).isEqualTo(23_412);
    assertThat(replay.scope.from()).isEqualTo("1965-01-02T00:00:00Z");
    assertThat(replay.scope.to()).isEqualTo("2016-12-30T00:05:00Z");
    assertThat(replay.notes()).contains("month first", "23,409 rows were counted at midnight");
  }

  @Test
  void taxisHaveTwoPlacesAndTwoTimesUntilTheFlagsChoose() throws Exception {
    List<Path> taxis = List.of(awkward("nyc-yellow-taxi.csv"));
    assertThatThrownBy(() -> ask.read(folder, taxis))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll(
            "startLat and startLon", "endLat and endLon", "--lat-field", "--time-field");
    ask.fields = new CellFields(null, "startLat", "startlon", 7);
    assertThatThrownBy(() -> ask.read(folder, taxis))
        .hasMessageContainingAll("tpepPickupDateTime", "tpepDropoffDateTime", "--time-field");
    ask.timeField = "tpepPickupDateTime";
    Replay utc = ask.read(folder, taxis);
    assertThat(utc.events()).isEqualTo(5000);
    assertThat(utc.by(1).get(Geo.cellAt(0, 0, 7))).isEqualTo(86);
    ask.zone = ZoneId.of("America/New_York");
    assertThat(ask.read(folder, taxis).scope.from())
        .isEqualTo(utc.scope.from().plus(Duration.ofHours(5)));
  }

  @Test
  void aHeaderAloneIsNamedAsSuch() throws Exception {
    Path header = awkward("austin-header-only.csv");
    assertThatThrownBy(() -> ask.read(folder, List.of(header)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("austin-header-only.csv has no rows");
    Replay both = ask.read(folder, List.of(header, awkward("austin-daylight-saving.csv")));
    assertThat(both.events()).isEqualTo(12_354);
    assertThat(both.notes()).contains("austin-header-only.csv has no rows");
  }

  @Test
  void aRestoredReaderGoesOnWhereItStopped() throws Exception {
    Replay resumed = ask.stage(folder, List.of(awkward("austin-daylight-saving.csv")));
    int restores = 0;
    for (long offset = 0; offset >= 0; restores++) {
      offset = resumed.play(offset, 97);
    }
    assertThat(restores).isGreaterThan(10);
    assertThat(resumed.rows).isEqualTo(readAwkward("austin-daylight-saving.csv").rows);
  }

  private Replay read(String text) throws Exception {
    return ask.read(folder, List.of(Files.writeString(folder.resolve("austin.csv"), text)));
  }

  private Replay readAwkward(String name) throws Exception {
    return ask.read(folder, List.of(awkward(name)));
  }

  private static Path awkward(String name) {
    return Needs.shared("data/awkward/" + name);
  }
}
