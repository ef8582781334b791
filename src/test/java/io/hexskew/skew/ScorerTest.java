package io.hexskew.skew;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.count.LocalAggregator;
import io.hexskew.count.PartialCounts;
import io.hexskew.count.WindowSummary;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.Cause;
import io.hexskew.model.CountMode;
import io.hexskew.model.Diagnosis;
import io.hexskew.model.Json;
import io.hexskew.model.Placing;
import io.hexskew.model.Rule;
import io.hexskew.model.Tumbling;
import io.hexskew.model.Window;
import io.hexskew.testing.History;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** From records, through both stages of counting, to a window and its cause. */
class ScorerTest {
  private static final int PARTITIONS = 12;
  private static final Scorer SCORER =
      new Scorer("rides", new Tumbling(300_000), Rule.DEFAULT, CountMode.RECORDS, Placing.UNKNOWN);

  private final LocalAggregator tally = new LocalAggregator();

  @Test
  void writesTheDocumentedRecord() {
    IntStream.range(0, 400).forEach(i -> tally.slot(0, 3).record(0x85283473fffffffL, 130));
    String cell =
        "{\"cell\":\"85283473fffffff\",\"partition\":3,\"events\":400,\"share\":1.0,\"lat\":37.3458,\"lng\":-121.9764}";

    assertThat(Json.write(score(tally.drain(), 4)))
        .isEqualTo(
            """
            {"schema":1,"topic":"rides","start":"1970-01-01T00:00:00Z","end":"1970-01-01T00:05:00Z","events":400,\
            "counts":[0,0,0,400],"bytes":[0,0,0,52000],"cov":1.7320508075688772,"gini":0.75,"ratio":4.0,"band":"watch",\
            "disparity":null,"bytes_cov":1.7320508075688772,"bytes_ratio":4.0,"top_cell_share":1.0,"top_key_share":1.0,"active_cells":1,\
            "unkeyed":0,"late":0,"verdict":"breach","top_cells":[CELL],\
            "diagnosis":{"cause":"hot_cell","partition":3,"cell":CELL}}"""
                .replace("CELL", cell));
  }

  @Property(seed = "1", tries = 50)
  void topCellsAreExactHoweverRecordsAreSplit(@ForAll long seed) {
    Random random = new Random(seed);
    Map<String, Long> totals = new HashMap<>();
    List<PartialCounts> readings = new ArrayList<>();
    LocalAggregator split = new LocalAggregator();
    for (int i = 0; i < 2_000; i++) {
      long cell = History.cell(random.nextInt(1 + random.nextInt(300)));
      totals.merge(Cells.hex(cell), 1L, Long::sum);
      split.slot(0, random.nextInt(PARTITIONS)).record(cell, 10);
      if (random.nextInt(200) == 0) {
        readings.addAll(split.drain());
      }
    }
    readings.addAll(split.drain());
    Window window = score(readings, PARTITIONS);

    assertThat(window.events()).isEqualTo(2_000);
    assertThat(window.activeCells()).isEqualTo(totals.size());
    assertThat(window.topCells().stream().map(top -> Map.entry(top.cell(), top.events())))
        .containsExactlyElementsOf(
            totals.entrySet().stream()
                .sorted(
                    Map.Entry.<String, Long>comparingByValue()
                        .reversed()
                        .thenComparing(Map.Entry.comparingByKey()))
                .limit(10)
                .toList());
  }

  @Test
  void unkeyed() {
    background();
    add(Cells.NONE, 5, 1_000);
    assertCause(Cause.UNKEYED);
  }

  @Test
  void nullIsland() {
    background();
    add(Geo.cellAt(0, 0, 8), 5, 1_000);
    assertCause(Cause.NULL_ISLAND);
  }

  @Test
  void hotCell() {
    background();
    add(History.cell(999), 5, 1_000);
    assertCause(Cause.HOT_CELL);
  }

  @Test
  void aCellCountsAsHotOnlyByItsPartOnTheHotPartition() {
    IntStream.range(0, PARTITIONS).forEach(p -> add(History.cell(999), p, 30));
    IntStream.range(0, 8).forEach(i -> add(History.cell(i), 5, 40));
    assertThat(score(tally.drain(), PARTITIONS).diagnosis().cause()).isNotEqualTo(Cause.HOT_CELL);
  }

  @Test
  void fewCells() {
    IntStream.range(0, 5).forEach(i -> add(History.cell(i), 5 + i, 100));
    assertCause(Cause.FEW_CELLS);
  }

  @Test
  void partitioner() {
    IntStream.range(0, 300).forEach(i -> add(History.cell(i), 5 + i % 3, 2));
    assertCause(Cause.PARTITIONER);
  }

  @Test
  void collision() {
    background();
    IntStream.range(0, 5).forEach(i -> add(History.cell(900 + i), 5, 100));
    assertCause(Cause.COLLISION);
  }

  private void background() {
    IntStream.range(0, 120).forEach(i -> add(History.cell(i), i % PARTITIONS, 5));
  }

  private void add(long cell, int partition, long events) {
    LongStream.range(0, events).forEach(i -> tally.slot(0, partition).record(cell, 0));
  }

  private void assertCause(Cause cause) {
    Window window = score(tally.drain(), PARTITIONS);

    assertThat(window.diagnosis())
        .extracting(Diagnosis::cause, Diagnosis::partition)
        .containsExactly(cause, 5);
  }

  private static Window score(List<PartialCounts> readings, int partitions) {
    Map<Integer, PartialCounts> buckets =
        readings.stream()
            .collect(Collectors.toMap(PartialCounts::bucket, rows -> rows, PartialCounts::plus));
    WindowSummary summary =
        buckets.values().stream()
            .map(rows -> WindowSummary.of(rows, 10))
            .reduce((a, b) -> a.plus(b, 10))
            .orElseThrow();
    return SCORER.score(summary, partitions, null, Map.of());
  }
}
