package io.hexskew.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.key.KeySpace;
import io.hexskew.key.OpaqueKey;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.CellCounts;
import io.hexskew.model.CountMode;
import io.hexskew.model.Impact;
import io.hexskew.model.Json;
import io.hexskew.model.KeyLoads;
import io.hexskew.model.Manifest;
import io.hexskew.model.Placing;
import io.hexskew.model.Rule;
import io.hexskew.model.RunEnd;
import io.hexskew.model.Scope;
import io.hexskew.model.TopKey;
import io.hexskew.model.TriedKey;
import io.hexskew.model.Verdict;
import io.hexskew.plan.traffic.KeyRows;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.run.RunFolder;
import io.hexskew.run.RunLayout;
import io.hexskew.skew.AlertReplay;
import io.hexskew.skew.AlertRule;
import io.hexskew.skew.PartitionLoads;
import io.hexskew.skew.SkewScores;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;

/** Writes a run folder from given counts, for traffic that would take too long to produce. */
public final class RunBuilder {
  private final Path folder;
  private final List<Scope> scopes = new ArrayList<>();
  private final TreeMap<Integer, Counted> pending = new TreeMap<>();
  private final Map<Long, Integer> fnv1a = new HashMap<>();
  private final Map<Long, String> texts = new HashMap<>();
  private String topic = "rides";
  private int partitions;
  private Duration window = Duration.ofMinutes(5);
  private KeySpace space = KeySpace.H3;
  private Scope.Keying keys = keying("87489e346ffffff");
  private int recordSize = 100;
  private int finerSample;
  private Placing placing = Placing.UNKNOWN;
  private Cause cause;
  private AlertReplay replay = new AlertReplay(Rule.DEFAULT);
  private int alerts;
  private int windows;
  private Instant from;
  private Instant to;

  private record Row(long id, int partition) {}

  private static final class Counted {
    /** Records and bytes. */
    final Map<Row, long[]> rows = new LinkedHashMap<>();

    final Map<Row, long[]> finer = new LinkedHashMap<>();
    final List<TriedKey> tried = new ArrayList<>();
    final long[] counts;
    final long[] bytes;
    final long[] unkeyed;
    boolean incomplete;

    Counted(int partitions) {
      counts = new long[partitions];
      bytes = new long[partitions];
      unkeyed = new long[partitions];
    }
  }

  public RunBuilder(Path folder, int partitions) {
    this.folder = folder;
    this.partitions = partitions;
  }

  /** Distinct cells that are no neighbours. */
  public static long cell(int number, int resolution) {
    return Geo.cellAt(
        10 + Math.floorDiv(number, 1000) * 0.05, 10 + number % 1000 * 0.05, resolution);
  }

  static Scope.Keying keying(String example) {
    return keying(KeySpace.H3, example);
  }

  private static Scope.Keying keying(KeySpace space, String example) {
    byte[] key = example.getBytes(UTF_8);
    return new Scope.Keying(
        space.parse(key).form(), key, "murmur2", 1, space.grid().label(), space.field());
  }

  /** Keys are cells like this one, as its grid spells them. */
  RunBuilder keyedLike(long cell) {
    space = new KeySpace(Grid.of(cell), null);
    return keys(keying(space, Cells.text(cell)));
  }

  RunBuilder placed(Placing found) {
    placing = found;
    return this;
  }

  /** What its alerts blame, in place of a hot cell or key. */
  RunBuilder because(Cause blamed) {
    cause = blamed;
    return this;
  }

  RunBuilder window(Duration length) {
    window = length;
    return this;
  }

  /** The bytes of each record counted from now on. */
  RunBuilder sized(int bytes) {
    recordSize = bytes;
    return this;
  }

  RunBuilder finerSample(int oneIn) {
    finerSample = oneIn;
    return this;
  }

  RunBuilder keys(Scope.Keying sampled) {
    keys = sampled;
    return this;
  }

  /** Holds for windows first counted from now on. */
  RunBuilder partitions(int count) {
    partitions = count;
    return this;
  }

  public RunBuilder named(String name) {
    topic = name;
    return this;
  }

  /** Counts records where the Java client puts them. */
  public RunBuilder add(int window, long cell, long events) {
    return add(window, cell, KnownPartitioner.MURMUR2, events);
  }

  public RunBuilder add(int window, long cell, KnownPartitioner known, long events) {
    byte[] key = space.parse(keys.example()).respell(cell);
    return add(window, cell, known.partition(key, cell, partitions), events);
  }

  /** Counts records on a given partition; unkeyed ones if the cell is {@link Cells#NONE}. */
  public RunBuilder add(int window, long cell, int partition, long events) {
    Counted counted = counted(window);
    counted.counts[partition] += events;
    counted.bytes[partition] += events * recordSize;
    if (cell == Cells.NONE) {
      counted.unkeyed[partition] += events;
    } else {
      book(counted.rows, cell, partition, events);
    }
    return this;
  }

  /** Counts records of a key that is no cell, where the Java client puts them. */
  public RunBuilder key(int window, String text, long events) {
    int partition =
        KnownPartitioner.MURMUR2.partition(text.getBytes(UTF_8), Cells.NONE, partitions);
    return key(window, text, partition, events);
  }

  /** The same on a given partition. */
  RunBuilder key(int window, String text, int partition, long events) {
    byte[] key = text.getBytes(UTF_8);
    long id = OpaqueKey.idOf(key);
    fnv1a.put(id, OpaqueKey.fnv1a(key));
    texts.put(id, text);
    keys = new Scope.Keying(Scope.Keying.OPAQUE, new byte[0], "murmur2", 1, "h3", null);
    return add(window, id, partition, events);
  }

  /** Counts so many records on each partition, of keys too light to be listed. */
  public RunBuilder lightKeys(int window, long each) {
    Counted counted = counted(window);
    Arrays.setAll(counted.counts, p -> counted.counts[p] + each);
    Arrays.setAll(counted.bytes, p -> counted.bytes[p] + each * recordSize);
    return this;
  }

  /** Counts records by a cell, and by the finer cell of their position. */
  RunBuilder located(int window, long cell, long finer, long events) {
    byte[] key = space.parse(keys.example()).respell(cell);
    int partition = KnownPartitioner.MURMUR2.partition(key, cell, partitions);
    return add(window, cell, partition, events).finer(window, finer, partition, events);
  }

  RunBuilder finer(int window, long cell, int partition, long events) {
    book(counted(window).finer, cell, partition, events);
    return this;
  }

  RunBuilder tried(int window, TriedKey tried) {
    counted(window).tried.add(tried);
    return this;
  }

  public RunBuilder incomplete(int window) {
    counted(window).incomplete = true;
    return this;
  }

  /** Writes out the windows counted so far. */
  public void flush() {
    pending.forEach(this::write);
    pending.clear();
  }

  /** Ends this topic and starts another. */
  public RunBuilder next(String name) {
    flush();
    List<Scope.Width> widths = List.of(new Scope.Width(from, partitions));
    scopes.add(
        new Scope(
                topic,
                from,
                to,
                false,
                false,
                widths,
                0,
                keys,
                Placing.UNKNOWN,
                finerSample,
                List.of())
            .placed(keys, placing));
    append(RunLayout.DONE, new RunEnd(Json.SCHEMA, topic, windows, alerts, null));
    windows = 0;
    alerts = 0;
    replay = new AlertReplay(Rule.DEFAULT);
    return named(name);
  }

  public RunFolder build() {
    return build(CountMode.RECORDS);
  }

  RunFolder build(CountMode mode) {
    next(topic);
    Manifest manifest =
        new Manifest(
            Json.SCHEMA, window, Duration.ZERO, Rule.DEFAULT, mode, null, scopes, Map.of());
    append(folder.resolve(RunLayout.MANIFEST), manifest);
    return RunFolder.open(folder);
  }

  private Counted counted(int window) {
    return pending.computeIfAbsent(window, unused -> new Counted(partitions));
  }

  private void book(Map<Row, long[]> rows, long id, int partition, long events) {
    long[] load = rows.computeIfAbsent(new Row(id, partition), unused -> new long[2]);
    load[0] += events;
    load[1] += events * recordSize;
  }

  private void write(int number, Counted counted) {
    Instant start = Instant.EPOCH.plus(window.multipliedBy(number));
    from = windows++ == 0 ? start : from;
    to = start.plus(window);
    writeCells(start, counted);
    SkewScores spread = new SkewScores(counted.counts);
    Map<String, Object> line = new HashMap<>();
    line.putAll(Map.of("schema", Json.SCHEMA, "topic", topic, "start", start, "end", to));
    line.putAll(Map.of("events", spread.total(), "counts", counted.counts, "bytes", counted.bytes));
    line.putAll(Map.of("cov", spread.cov(), "ratio", spread.ratio(), "band", spread.band()));
    line.put("gini", SkewScores.gini(counted.counts));
    line.put("unkeyed", Arrays.stream(counted.unkeyed).sum());
    line.put("verdict", counted.incomplete ? Verdict.INCOMPLETE : spread.verdict(Rule.DEFAULT));
    counted.rows.entrySet().stream()
        .filter(row -> OpaqueKey.isId(row.getKey().id()))
        .max(Comparator.comparingLong(row -> row.getValue()[0]))
        .ifPresent(row -> line.put("top_keys", List.of(topKey(row, spread.total()))));
    append(RunLayout.WINDOWS, line);
    replay.add(
        start.toEpochMilli(), to.toEpochMilli(), counted.counts, counted.bytes, counted.incomplete);
    replay.changes().stream().skip(alerts).forEach(change -> writeAlert(change, counted, line));
  }

  private void writeAlert(AlertRule.Change change, Counted counted, Map<String, Object> window) {
    boolean bySize = change.basis() == Alert.Basis.BYTES;
    Cause usual = bySize ? Cause.LARGE_RECORDS : texts.isEmpty() ? Cause.HOT_CELL : Cause.HOT_KEY;
    Map<String, Object> line = new HashMap<>();
    line.putAll(Map.of("schema", Json.SCHEMA, "topic", topic, "window", window, "summary", ""));
    line.putAll(Map.of("id", topic + "@" + replay.incidents(), "status", change.status()));
    line.putAll(
        Map.of("severity", change.severity(), "kind", change.kind(), "basis", change.basis()));
    line.putAll(Map.of("since", Instant.ofEpochMilli(change.opened().since()), "at", to));
    line.put("hot_partition", PartitionLoads.busiest(bySize ? counted.bytes : counted.counts));
    line.putAll(Map.of("cause", cause == null ? usual : cause, "impact", Impact.UNKNOWN));
    append(RunLayout.ALERTS, line);
    alerts++;
  }

  private TopKey topKey(Map.Entry<Row, long[]> row, long total) {
    long id = row.getKey().id();
    long[] load = row.getValue();
    return new TopKey(
        texts.get(id),
        Cells.hex(id),
        row.getKey().partition(),
        load[0],
        (double) load[0] / total,
        load[1],
        null);
  }

  private void writeCells(Instant start, Counted counted) {
    KeyRows cells = rows(counted.rows, id -> id > 0);
    KeyRows opaque = rows(counted.rows, OpaqueKey::isId);
    KeyRows finer = rows(counted.finer, id -> true);
    int[] hashes = LongStream.of(opaque.ids()).mapToInt(fnv1a::get).toArray();
    append(
        RunLayout.CELLS,
        new CellCounts(
            Json.SCHEMA,
            topic,
            start,
            hex(cells),
            cells.partitions(),
            cells.events(),
            cells.bytes(),
            hex(finer),
            finer.partitions(),
            finer.events(),
            finer.bytes(),
            opaque.size() == 0
                ? null
                : new KeyLoads(
                    hex(opaque),
                    hashes,
                    opaque.partitions(),
                    opaque.events(),
                    opaque.bytes(),
                    null),
            counted.unkeyed,
            counted.tried,
            Arrays.stream(counted.counts).sum() - Arrays.stream(counted.unkeyed).sum()));
  }

  private static KeyRows rows(Map<Row, long[]> all, LongPredicate wanted) {
    List<Row> rows =
        all.keySet().stream()
            .filter(row -> wanted.test(row.id()))
            .sorted(Comparator.comparingLong(Row::id))
            .toList();
    return new KeyRows(
        rows.stream().mapToLong(Row::id).toArray(),
        rows.stream().mapToInt(Row::partition).toArray(),
        rows.stream().mapToLong(row -> all.get(row)[0]).toArray(),
        rows.stream().mapToLong(row -> all.get(row)[1]).toArray());
  }

  private static List<String> hex(KeyRows rows) {
    return LongStream.of(rows.ids()).mapToObj(Cells::hex).toList();
  }

  private void append(String part, Object line) {
    append(folder.resolve(part).resolve("part" + RunLayout.PART_SUFFIX), line);
  }

  private static void append(Path file, Object line) {
    try {
      Files.createDirectories(file.getParent());
      Files.writeString(
          file, Json.write(line) + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
