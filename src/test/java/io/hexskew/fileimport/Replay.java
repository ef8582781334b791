package io.hexskew.fileimport;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.count.KeyCounts;
import io.hexskew.count.PartialCounts;
import io.hexskew.count.PartitionLoad;
import io.hexskew.flink.format1.Format1Counts;
import io.hexskew.flink.message.Message;
import io.hexskew.flink.source.CountsFileSource;
import io.hexskew.flink.source.CountsFormat;
import io.hexskew.key.CellFields;
import io.hexskew.key.DateOrder;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.Scope;
import io.hexskew.model.Tumbling;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.reader.BulkFormat;

/** Reads files and replays them with no job, checking the contract of a source as it goes. */
final class Replay {
  /** In a row, the id of a partition's bytes and the partition of finer cells. */
  static final long BYTES = 1;

  static final long FINER = -1;

  /** Records by the cell of their position, where the key holds none. */
  final Map<Long, Long> places = new HashMap<>();

  static final Tumbling WINDOWS = new Tumbling(300_000);

  final Scope scope;
  final CountsFileSource source;
  private final CountsFormat format;

  /** Amounts by window, cell and partition. */
  final Map<List<Long>, Long> rows = new HashMap<>();

  long floor = Long.MIN_VALUE;

  /** A request to vary. */
  static final class Ask {
    CellFields fields = new CellFields(null, null, null, 7);
    String timeField;
    ZoneId zone = ZoneOffset.UTC;
    DecodingConfig decoding = DecodingConfig.of(new CellFields(null, null, null, null));
    DateOrder order;
    SimulatedProducer producer = new SimulatedProducer(null, null, null);
    Instant from;
    Instant to;

    Replay stage(Path scratch, List<Path> files) throws IOException {
      FileRequest request =
          new FileRequest(
              files,
              null,
              decoding.with(fields),
              timeField,
              zone,
              order,
              producer,
              WINDOWS,
              from,
              to);
      try (CountedFiles counted = CountedFiles.read(request, name -> {})) {
        Path staged = Files.createTempDirectory(scratch, "run").resolve(".counts");
        try (OutputStream out = Files.newOutputStream(staged)) {
          counted.writeTo(out);
        }
        return new Replay(counted.scope(), staged);
      }
    }

    Replay read(Path scratch, List<Path> files) throws Exception {
      Replay replay = stage(scratch, files);
      replay.play(0, Integer.MAX_VALUE);
      assertThat(replay.floor)
          .isEqualTo(replay.rows.isEmpty() ? Long.MIN_VALUE : replay.scope.to().toEpochMilli());
      return replay;
    }
  }

  Replay(Scope scope, Path staged) throws IOException {
    org.apache.flink.core.fs.Path file = new org.apache.flink.core.fs.Path(staged.toUri());
    this.scope = scope;
    format = new CountsFormat(scope, Format1Counts.layoutOf(file));
    source = new CountsFileSource(file, format);
  }

  /**
   * Restores a reader at an offset and takes so many messages. Returns its offset; -1 at the end.
   */
  long play(long offset, int messages) throws Exception {
    byte[] state = CountsFileSource.OFFSET.serialize(offset);
    int left = messages;
    try (BulkFormat.Reader<Message> reader =
        format.restoreReader(
            new Configuration(), source.getSplitSerializer().deserialize(1, state))) {
      for (var batch = reader.readBatch(); batch != null; batch = reader.readBatch()) {
        for (var next = batch.next(); next != null; next = batch.next()) {
          collect(next.getRecord());
          if (--left == 0) {
            return next.getOffset();
          }
        }
      }
      return -1;
    }
  }

  /** All but the bytes, which depend on how the rows are written. */
  Map<List<Long>, Long> records() {
    Map<List<Long>, Long> records = new HashMap<>(rows);
    records.keySet().removeIf(row -> row.get(1) == BYTES);
    return records;
  }

  /** Records by one part of a row: 0 its window, 1 its cell, 2 its partition. */
  SortedMap<Long, Long> by(int part) {
    SortedMap<Long, Long> sums = new TreeMap<>();
    records()
        .forEach(
            (row, amount) -> {
              if (row.get(2) != FINER) {
                sums.merge(row.get(part), amount, Long::sum);
              }
            });
    return sums;
  }

  /** Each window's records by partition, as text. */
  List<String> counts() {
    SortedMap<Long, long[]> windows = new TreeMap<>();
    records()
        .forEach(
            (row, amount) -> {
              if (row.get(2) != FINER) {
                long[] counts =
                    windows.computeIfAbsent(row.get(0), w -> new long[scope.partitions()]);
                counts[row.get(2).intValue()] += amount;
              }
            });
    return windows.values().stream()
        .map(counts -> Arrays.toString(counts).replaceAll("[\\[\\],]", ""))
        .toList();
  }

  long events() {
    return by(0).values().stream().mapToLong(Long::longValue).sum();
  }

  String notes() {
    return String.join("\n", scope.notes());
  }

  private void collect(Message message) {
    if (message instanceof Message.Counted counted) {
      count(counted.counts());
    } else if (message instanceof Message.Progressed progressed) {
      assertThat(progressed.progress().floor()).isGreaterThanOrEqualTo(floor);
      floor = progressed.progress().floor();
    }
  }

  private void count(PartialCounts counts) {
    long window = counts.window();
    assertThat(window).isGreaterThanOrEqualTo(floor);
    for (PartitionLoad load : counts.loads()) {
      add(window, BYTES, load.partition(), load.bytes());
      add(window, Cells.NONE, load.partition(), load.unkeyed());
    }
    for (KeyCounts each : List.of(counts.cellKeys(), counts.opaqueKeys())) {
      for (int i = 0; i < each.size(); i++) {
        add(window, each.ids()[i], each.partitions()[i], each.events()[i]);
      }
    }
    for (int i = 0; i < counts.places().size(); i++) {
      places.merge(counts.places().ids()[i], counts.places().events()[i], Long::sum);
    }
    for (int i = 0; i < counts.finer().size(); i++) {
      add(window, counts.finer().ids()[i], FINER, counts.finer().events()[i]);
    }
  }

  private void add(long window, long id, long partition, long amount) {
    if (amount > 0) {
      rows.merge(List.of(window, id, partition), amount, Long::sum);
    }
  }
}
