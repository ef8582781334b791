package io.hexskew.job;

import io.hexskew.grid.Cells;
import io.hexskew.model.CellCounts;
import io.hexskew.model.Counts;
import io.hexskew.model.Json;
import io.hexskew.run.RunLayout;
import io.hexskew.skew.Summary;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.functions.windowing.ProcessWindowFunction;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/** Closes one bucket of one window: a summary for scoring and, for a run folder, every cell. */
final class Summarise extends ProcessWindowFunction<Counts, Evidence, Integer, TimeWindow> {
  private static final long serialVersionUID = 1L;

  static final OutputTag<Line> CELLS = new OutputTag<>("cells", TypeInformation.of(Line.class));

  private final String topic;
  private final int topCells;
  private final boolean keepCells;

  Summarise(String topic, int topCells, boolean keepCells) {
    this.topic = topic;
    this.topCells = topCells;
    this.keepCells = keepCells;
  }

  @Override
  public void process(
      Integer bucket, Context context, Iterable<Counts> merged, Collector<Evidence> out) {
    Counts rows = merged.iterator().next();
    out.collect(new Evidence(Summary.of(rows, topCells), null));
    if (keepCells) {
      int[] placed = IntStream.range(0, rows.size()).filter(rows::isCell).toArray();
      int[] finer =
          IntStream.range(0, rows.size())
              .filter(i -> rows.partitions()[i] == Counts.FINER)
              .toArray();
      if (placed.length + finer.length > 0) {
        context.output(CELLS, Line.of(RunLayout.CELLS, topic, spelled(rows, placed, finer)));
      }
    }
  }

  private CellCounts spelled(Counts rows, int[] placed, int[] finer) {
    return new CellCounts(
        Json.SCHEMA,
        topic,
        Instant.ofEpochMilli(rows.window()),
        cells(rows, placed),
        IntStream.of(placed).map(i -> rows.partitions()[i]).toArray(),
        amounts(rows, placed),
        cells(rows, finer),
        amounts(rows, finer));
  }

  private static List<String> cells(Counts rows, int[] chosen) {
    return IntStream.of(chosen).mapToObj(i -> Cells.hex(rows.cells()[i])).toList();
  }

  private static long[] amounts(Counts rows, int[] chosen) {
    return IntStream.of(chosen).mapToLong(i -> rows.amounts()[i]).toArray();
  }
}
