package io.hexskew.fileimport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hexskew.key.CellFields;
import io.hexskew.key.DateOrder;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.InputException;
import io.hexskew.model.Scope;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.routing.internal.RoutingTable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CountedFilesTest {
  private static final long CELL = Geo.cellAt(30.25, -97.75, 7);
  private static final String NOON = "2024-01-31T12:00:00Z";

  private final Replay.Ask ask = new Replay.Ask();
  @TempDir private Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "time,lat,lng\n@,30.25,-97.75",
        "Longitude (deg)|Latitude (deg)|Recorded At\n97.75 W|30.25 N|@",
        "Date,Time,lat,lon\n31/01/2024,12:01,30.25,-97.75",
        "date,pickup_time,pickup_lat,pickup_long\n2024-01-01,@,30.25,-97.75",
        "timestamp,updated_at,lat,lon,dest_lat,dest_lon\n@,2025-01-01 00:00,30.25,-97.75,1,2",
        "Zeitpunkt;Telefon;lat;lon\n31.01.2024 12:00;1512555010;30,25;-97,75",
        "ts,travel_time,lat,lon,note\n1706702400000,35,30.25,-97.75,\"a, \"\"b\"\"\nc\"",
        "sep=;\ntime;lat;lng;note, a, b, c, d\n@;30.25;-97.75",
        "time,pos\n@,'(-97.75, 30.25)'",
        "time,body\n@,'{''lat'':30.25,''lon'':262.25}'",
        "[\n {\n  'time': '@',\n  'lat': 30.25, 'lon': -97.75\n }\n]",
        "{\n 'time': '@',\n 'features': [{'a': 1}],\n 'lat': 30.25, 'lon': -97.75\n}",
        "{'features':[{'geometry':{'coordinates':[-97.75,30.25]},'properties':{'time':'@'},'type':'Feature'}],'type':'FeatureCollection'}",
        "time,where\n@,CELL",
        "{'time':'@','data':{'geometry':{'type':'Point','coordinates':[-97.75,30.25]}}}",
        "{'a':{'createdAt':1706702400,'speed':NaN,'pos':{'lat':'30.25','lon':-97.75}}}"
      })
  void findsUsualColumnsWithoutFlags(String text) throws Exception {
    Replay replay = read(text.replace("CELL", Cells.hex(CELL)));
    assertThat(replay.by(1)).isEqualTo(Map.of(CELL, 1L));
    assertThat(replay.scope.from()).isEqualTo(NOON);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      value = {
        "`` => has no rows",
        "`@,30.25,-97.75\n@,30.25,-97.75` => no header was found",
        "`time,x,y\n@,30.25,-97.75` => which has time, x, y. Name them with --cell-field, or with --lat-field",
        "`id,lat,lng\n1706702400,30.25,-97.75` => Name their field with --time-field",
        "`time,lat,lng\n45322.5,30.25,-97.75` => time holds values such as \"45322.5\"",
        "`start_time,end_time,lat,lng\n@,2025-01-01 00:00,30.25,-97.75` => end_time, or start_time. Choose one with --time-field",
        "`time,a,b\n@,87489e346ffffff,87489e342ffffff` => a, or b. Choose one with --cell-field",
        "`time,lat,lng,lat\n@,30.25,-97.75,1` => two of its columns are named \"lat\"",
        "`time,lat,lng\n@,-97.75,30.25` => line 2 (the first reads \"-97.75 30.25\")",
        "`time,lat,lng\n@,30,25,-97,75` => more fields than the header",
        "`time,lat,lng\n01/02/2024,30.25,-97.75` => \"01/02/2024\" on line 2 may have the day or the month first. Say which with --date-order",
        "`time,lat,lng\n13/02/2024,1,2\n02/13/2024,1,2` => \"13/02/2024\" on line 2, and with the month first, as \"02/13/2024\" on line 3",
        "`time,lat,lng\n@,1,2\n@,\"1,2\n@,1,2` => a quote in the row at line 3",
        "`[{'time':'@','lat':1,'lng':2},\n{'time'` => malformed or cut short at line 2",
        "`[]` => has no rows",
        "`date,travel_time,lat,lng\n13/13/2024,1415,1,2` => Found no times",
        "`time,h3\n@,608543704398954500` => went through floating point",
        "`topic,partition,key,time\na,0,k,@\nb,0,k,@` => records of \"b\" after those of \"a\"",
        "`{'time':'@',` => none of its lines is a JSON object"
      })
  void namesTheCause(String text, String cause) {
    assertRefused(text, cause);
  }

  @Test
  void namesTheCauseWhereFlagsDoNotFit() {
    ask.fields = new CellFields(null, null, null, null);
    assertRefused("time,lat,lng\n@,1,2", "Add --resolution");
    ask.fields = new CellFields(null, "north", "lng", 7);
    assertRefused(
        "time,lat,lng\n@,1,2", "no column \"north\" for --lat-field. It has time, lat, lng.");
    assertRefused("{'time':'@','lat':1,'lng':2}", "has time, lat, lng.");
    ask.fields = new CellFields("time", null, null, 7);
    assertRefused("time,lat,lng\n@,1,2", "cannot serve twice");
  }

  @Test
  void refusesWhatIsNotOneReadableFile() throws Exception {
    assertRefused("t\0i\0m\0e\0", "not UTF-8");
    Path file = write("a.csv", "time,lat,lng\n" + "@,1,2\n".repeat(100));
    assertThatThrownBy(() -> ask.read(folder, List.of(file, folder.resolve("./a.csv"))))
        .hasMessageContaining("named twice");
    assertThatThrownBy(() -> ask.read(folder, List.of(folder))).hasMessageContaining("is a folder");
    assertThatThrownBy(() -> ask.read(folder, List.of(folder.resolve("b.csv"))))
        .hasMessageContaining("There is no file");
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(zipped)) {
      Files.copy(file, out);
    }
    Path cut =
        Files.write(
            folder.resolve("cut.csv.gz"), Arrays.copyOf(zipped.toByteArray(), zipped.size() - 12));
    assertThatThrownBy(() -> ask.read(folder, List.of(cut)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("cut short");
  }

  @Test
  void refusesAnEndlessRow() {
    assertRefused("time,lat,lng" + ",x".repeat(20_000), "more than 20,000 columns");
    String endless = ("x".repeat(1023) + "\n").repeat(TextFile.LONGEST_ROW / 1000);
    assertRefused("time,lat,lng\n@,1,2\n@,1,\"" + endless, "line 3 is longer than 16 MiB");
    assertRefused(
        "{'time':'@','lat':1,'lng':2}\n" + endless.replace('\n', 'x'),
        "line 2 is longer than 16 MiB");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void reportsEachBadRowByItsLineInTheFile(String end) throws Exception {
    Replay replay =
        read(
            "Title\n\ntime,lat,lng,note\n@,1,2,\"two\nlines\"\n\nx\033[2J,1,2\n@,91,2\n@,,\n@,1,2,a,b\n@,1,2\n"
                .replace("\n", end));
    assertThat(replay.events()).isEqualTo(2);
    assertThat(replay.notes().replace(folder + "/", ""))
        .contains(
            "1 row was left out for lack of a readable time: rows.txt line 7 (the first reads \"x\\u001b[2J\").",
            "2 rows were left out for lack of a readable position or cell: rows.txt lines 8, 9",
            "more fields than the header: rows.txt line 10");
  }

  @Test
  void reportsMalformedAndTooDeepJson() throws Exception {
    Replay replay =
        read("{'time':'@','lat':1,'lng':2}\n\n{'time':'@','lat':1,\n" + "[".repeat(1000));
    assertThat(replay.events()).isEqualTo(1);
    assertThat(replay.notes()).contains("2 rows were left out for malformed JSON", "lines 3, 4");
  }

  @Test
  void readsObjectsInARowHoweverTheyAreLaidOut() throws Exception {
    String row = "{'time':'@','lat':1,'lng':2}";
    assertThat(read(row + row + " " + row).events()).isEqualTo(3);
    assertThat(read((row + "\n").repeat(3).replace(",", ",\n  ")).events()).isEqualTo(3);
    assertThat(read("[" + row + "]\n[" + row + ",7]").notes())
        .contains("2 rows", "1 row was left out");
  }

  @Test
  void readsAnArrayOnOneLineThatIsLongerThanARowMayBe() throws Exception {
    String row = "{'time':'@','lat':1,'lng':2,'pad':'" + "x".repeat(1 << 20) + "'}";
    assertThat(read("[" + (row + ",").repeat(17) + row + "]").events()).isEqualTo(18);
  }

  @Test
  void aTimeOfDayInDigitsMayHaveLostItsZeros() throws Exception {
    Replay replay = read("lat,lng,acq_date,acq_time\n1,2,2024-01-31,5\n1,2,2024-01-31,312.0");
    assertThat(replay.scope.from()).isEqualTo("2024-01-31T00:05:00Z");
    assertThat(replay.scope.to()).isEqualTo("2024-01-31T03:15:00Z");
  }

  @Test
  void aDumpIsPlacedAnewOnlyOnRequest() throws Exception {
    String dump = "partition,offset,time,lat,lng\n2.0,0,@,1,2\n2,1,@,,\n0,0,@,1,2\nx,0,@,1,2";
    assertThat(read(dump).counts()).containsExactly("1 0 2");
    assertThat(read(dump).notes()).contains("dump's own partitions", "lack of a partition number");
    ask.producer = new SimulatedProducer(4, null, null);
    assertThat(read(dump).counts()).containsExactly("1 0 2 0");
    ask.producer = new SimulatedProducer(2, null, null);
    assertRefused(dump, "rows on partition 2, but --partitions is 2");
    ask.producer = new SimulatedProducer(1, KnownPartitioner.MURMUR2, null);
    assertThat(read(dump).counts()).containsExactly("3");
    assertThat(read(dump).notes()).contains("The placement is simulated");
  }

  @Test
  void theOrderOfDayAndMonthComesFromTheFlagTheFileOrItsNeighbours() throws Exception {
    Path open = write("a.csv", "time,lat,lng\n01/02/2024,1,2");
    Path dayFirst = write("b.csv", "time,lat,lng\n02/03/2024,1,2\n13/03/2024,1,2");
    assertThat(ask.read(folder, List.of(open, dayFirst)).scope.from())
        .isEqualTo("2024-02-01T00:00:00Z");
    ask.order = DateOrder.MDY;
    Replay told = ask.read(folder, List.of(open, dayFirst));
    assertThat(told.scope.from()).isEqualTo("2024-01-02T00:00:00Z");
    assertThat(told.notes()).contains("1 row was left out", "b.csv line 3");
  }

  @Test
  void saysWhereAChangeOfClocksMakesATimeUncertain() throws Exception {
    ask.zone = ZoneId.of("America/Chicago");
    Replay replay = read("time,lat,lng\n2016-11-06 01:30,1,2");
    assertThat(replay.scope.from()).isEqualTo("2016-11-06T06:30:00Z");
    assertThat(replay.notes()).contains("read as America/Chicago", "during a change of the clocks");
  }

  @Test
  void countsWholeWindowsBetweenFromAndTo() throws Exception {
    String rows = "time,lat,lng\n2024-01-31 11:59,1,2\n@,1,2\n2024-01-31 12:10,1,2";
    ask.from = Instant.parse("2024-01-31T11:58:00Z");
    ask.to = Instant.parse("2024-01-31T12:14:00Z");
    Replay replay = read(rows);
    assertThat(replay.events()).isEqualTo(1);
    assertThat(replay.scope)
        .extracting(Scope::from, Scope::to, Scope::openStart, Scope::openEnd)
        .containsExactly(Instant.parse(NOON), Instant.parse("2024-01-31T12:10:00Z"), false, false);
    assertThat(replay.notes()).contains("leave out 2 rows");
    ask.from = Instant.parse("2024-01-31T12:05:00Z");
    assertRefused(rows, "The rows run from 2024-01-31T11:59:00Z to 2024-01-31T12:10:00Z");
  }

  @Test
  void countsFinerCellsOnlyWhereTheRowsTellThem() throws Exception {
    Replay positions = read("time,lat,lng\n@,30.25,-97.75");
    long window = Instant.parse(NOON).toEpochMilli();
    assertThat(positions.scope.finerSample()).isEqualTo(1);
    assertThat(positions.rows)
        .containsEntry(List.of(window, Geo.cellAt(30.25, -97.75, 12), Replay.FINER), 1L);
    assertThat(read("time,h3\n@," + CELL).scope.finerSample()).isZero();
    assertThat(read("time,h3\n@," + Cells.parent(CELL, 5)).notes())
        .contains("coarser than --resolution");
  }

  @Test
  void aRoutingTableSpreadsACellByTheTextOfItsRows() throws Exception {
    RoutingTable table =
        new RoutingTable(
            new RoutingTable.Header(7, 4, KnownPartitioner.MURMUR2, "hex"),
            new TreeMap<>(Map.of(CELL, new int[] {1, 3})));
    ask.producer = new SimulatedProducer(4, KnownPartitioner.MURMUR2, table);
    List<String> rows =
        IntStream.range(0, 100).mapToObj(id -> id + "," + NOON + ",30.25,-97.75").toList();
    byte[] key = Cells.hex(CELL).getBytes(UTF_8);
    assertThat(read("id,time,lat,lng\n" + String.join("\n", rows)).by(2))
        .containsOnlyKeys(1L, 3L)
        .isEqualTo(
            rows.stream()
                .collect(
                    Collectors.groupingBy(
                        row -> (long) table.partition(key, row.getBytes(UTF_8)),
                        Collectors.counting())));
  }

  @Test
  void namesTheTopicAfterTheFileOrTheFolder() throws Exception {
    Path first = write("rides.2024.CSV", "time,lat,lng\n@,1,2");
    assertThat(ask.read(folder, List.of(first)).scope.topic()).isEqualTo("rides.2024");
    assertThat(
            ask.read(folder, List.of(first, write("b.csv", "time,lat,lng\n@,1,2"))).scope.topic())
        .isEqualTo(folder.getFileName().toString());
  }

  private void assertRefused(String text, String cause) {
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(cause);
  }

  private Replay read(String text) throws Exception {
    return ask.read(folder, List.of(write("rows.txt", text)));
  }

  /** In the text, @ stands for a time and a single quote for a double one. */
  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text.replace("@", NOON).replace('\'', '"'));
  }
}
