package io.hexskew.flink.operator;

import io.hexskew.count.PartialCounts;
import io.hexskew.count.WindowSummary;
import io.hexskew.flink.sink.Line;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.CellCounts;
import io.hexskew.model.Json;
import io.hexskew.run.RunLayout;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.functions.windowing.ProcessWindowFunction;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/** Closes one bucket of one window: a summary for scoring and, for a run folder, every cell. */
public final class Summarise
    extends ProcessWindowFunction<PartialCounts, ScorerInput, Integer, TimeWindow> {
  private static final long serialVersionUID = 1L;

  public static final OutputTag<Line> CELLS =
      new OutputTag<>("cells", TypeInformation.of(Line.class));

  private final String topic;
  private final int topCells;
  private final boolean keepCells;

  public Summarise(String topic, int topCells, boolean keepCells) {
    this.topic = topic;
    this.topCells = topCells;
    this.keepCells = keepCells;
  }

  @Override
  public void process(
      Integer bucket, Context context, Iterable<PartialCounts> merged, Collector<ScorerInput> out) {
    PartialCounts rows = merged.iterator().next();
    out.collect(new ScorerInput(WindowSummary.of(rows, topCells), null));
    if (keepCells) {
      int[] placed = IntStream.range(0, rows.size()).filter(rows::isCell).toArray();
      int[] finer =
          IntStream.range(0, rows.size())
              .filter(i -> rows.partitions()[i] == PartialCounts.FINER)
              .toArray();
      if (placed.length + finer.length > 0) {
        context.output(CELLS, Line.of(RunLayout.CELLS, topic, spelled(rows, placed, finer)));
      }
    }
  }

  private CellCounts spelled(PartialCounts rows, int[] placed, int[] finer) {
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

  private static List<String> cells(PartialCounts rows, int[] chosen) {
    return IntStream.of(chosen).mapToObj(i -> Cells.hex(rows.cells()[i])).toList();
  }

  private static long[] amounts(PartialCounts rows, int[] chosen) {
    return IntStream.of(chosen).mapToLong(i -> rows.amounts()[i]).toArray();
  }
}
