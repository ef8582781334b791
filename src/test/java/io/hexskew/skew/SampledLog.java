package io.hexskew.skew;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.count.Cluster;
import io.hexskew.count.LocalAggregator;
import io.hexskew.count.PartialCounts;
import io.hexskew.count.RecordBuffer;
import io.hexskew.count.SampleCost;
import io.hexskew.count.WindowOffsets;
import io.hexskew.count.WindowReading;
import io.hexskew.count.WindowSample;
import io.hexskew.count.WindowSummary;
import io.hexskew.key.CountedKey;
import io.hexskew.key.format.KeyDecoder;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.CountMode;
import io.hexskew.model.Placing;
import io.hexskew.model.Rule;
import io.hexskew.model.Tumbling;
import io.hexskew.model.Window;
import io.hexskew.testing.History;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One window of a topic in memory, which can be counted whole or sampled with any seed. */
final class SampledLog {
  static final int NO_KEY = -1;
  static final int MARKER = -2;
  private static final int TOP = 10;

  private final List<IntArrayList> partitions;
  private final Map<Integer, CountedKey> opaque = new HashMap<>();
  private final Map<Integer, Double> diskBytes = new HashMap<>();
  private final Map<Integer, int[]> batchEnds = new HashMap<>();
  private boolean markers;
  private long window;
  private long[] cells = new long[0];
  private IntUnaryOperator sizes = key -> 100;

  SampledLog(int partitions) {
    this.partitions = Stream.generate(IntArrayList::new).limit(partitions).toList();
  }

  /** Its first so many keys are cells, and it has no others. */
  SampledLog ofCells(int count, IntToLongFunction cell) {
    cells = IntStream.range(0, count).mapToLong(cell).toArray();
    return this;
  }

  SampledLog ofCells(int count) {
    return ofCells(count, History::cell);
  }

  SampledLog at(long start) {
    window = start;
    return this;
  }

  SampledLog sized(IntUnaryOperator bytesOfKey) {
    sizes = bytesOfKey;
    return this;
  }

  void add(int partition, int key, int records) {
    markers |= key == MARKER;
    for (int i = 0; i < records; i++) {
      partitions.get(partition).add(key);
    }
  }

  WindowSummary whole() {
    LocalAggregator counts = new LocalAggregator();
    for (int p = 0; p < partitions.size(); p++) {
      LocalAggregator.Slot slot = counts.slot(window, p);
      for (int key : partitions.get(p)) {
        if (key >= cells.length) {
          slot.record(opaque(key), sizes.applyAsInt(key));
        } else if (key != MARKER) {
          slot.record(cell(key), sizes.applyAsInt(key));
        }
      }
    }
    return summary(counts.drain());
  }

  /** Of a topic whose size on disk is known. */
  WindowSummary sampled(int seed) {
    if (diskBytes.isEmpty()) {
      for (int p = 0; p < partitions.size(); p++) {
        diskBytes.put(p, partitions.get(p).intStream().map(this::bytesOf).average().orElse(0));
      }
    }
    return read(
        new WindowSample(
            offsets(seed),
            new WindowSample.Judging(
                Rule.DEFAULT.calmRatio(),
                counts -> new SkewScores(counts).breaches(Rule.DEFAULT),
                summary -> SampledCauses.isInDoubt(summary, partitions.size(), Rule.DEFAULT),
                TOP,
                time -> false),
            new WindowSample.Prior(
                SampleCost.typical(partitions.size()), markers, Set.of(), diskBytes)));
  }

  WindowOffsets offsets(int seed) {
    List<WindowOffsets.Range> ranges =
        IntStream.range(0, partitions.size())
            .filter(p -> !partitions.get(p).isEmpty())
            .mapToObj(p -> new WindowOffsets.Range(p, 0, partitions.get(p).size()))
            .toList();
    return new WindowOffsets("topic-" + seed, window, ranges, partitions.size());
  }

  WindowSummary read(WindowReading reading) {
    for (List<Cluster> next = reading.next(); !next.isEmpty(); next = reading.next()) {
      next.forEach(this::fill);
    }
    return summary(reading.counts());
  }

  Window scored(WindowSummary summary) {
    return new Scorer("t", new Tumbling(60_000), Rule.DEFAULT, CountMode.SAMPLE, Placing.UNKNOWN)
        .score(summary, partitions.size(), null, Map.of());
  }

  PooledCounts pooled(WindowSummary summary) {
    return PooledCounts.of(summary, partitions.size());
  }

  /** As a broker does: each fetch reaches to the end of a batch. */
  private void fill(Cluster cluster) {
    int partition = cluster.partition();
    int[] ends = batchEnds.computeIfAbsent(partition, this::cutIntoBatches);
    int offset = (int) cluster.from();
    do {
      int found = Arrays.binarySearch(ends, offset + 1);
      for (int end = ends[found < 0 ? -found - 1 : found]; offset < end; offset++) {
        int key = partitions.get(partition).getInt(offset);
        int at = offset;
        if (key != MARKER) {
          cluster.add(
              at, sizes.applyAsInt(key), () -> decode(at, key, partition, cluster.records()));
        }
      }
    } while (cluster.fetched(offset));
  }

  private int[] cutIntoBatches(int partition) {
    IntArrayList keys = partitions.get(partition);
    IntArrayList ends = new IntArrayList();
    for (int offset = 0, bytes = 0; offset < keys.size(); offset++) {
      int size = bytesOf(keys.getInt(offset));
      if (bytes > 0 && bytes + size > SampleCost.FETCH_BYTES) {
        ends.add(offset);
        bytes = 0;
      }
      bytes += size;
    }
    ends.add(keys.size());
    return ends.toIntArray();
  }

  private int bytesOf(int key) {
    return key == MARKER ? 78 : sizes.applyAsInt(key) + 10;
  }

  private void decode(int offset, int key, int partition, RecordBuffer into) {
    into.add(offset, 0, cell(key), sizes.applyAsInt(key), partition);
    if (key >= cells.length) {
      into.keyLast(opaque(key));
    }
  }

  private long cell(int key) {
    return key >= 0 && key < cells.length ? cells[key] : Cells.NONE;
  }

  private CountedKey opaque(int key) {
    return opaque.computeIfAbsent(key, k -> KeyDecoder.plain(("key-" + k).getBytes(UTF_8)));
  }

  private WindowSummary summary(List<PartialCounts> buckets) {
    return buckets.stream()
        .map(bucket -> WindowSummary.of(bucket, TOP))
        .reduce(WindowSummary.empty(window), (some, more) -> some.plus(more, TOP));
  }
}
