package io.hexskew.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.count.PartialCounts;
import io.hexskew.key.Key;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.CellCounts;
import io.hexskew.model.CountMode;
import io.hexskew.model.Json;
import io.hexskew.model.Manifest;
import io.hexskew.model.Rule;
import io.hexskew.model.RunEnd;
import io.hexskew.model.Scope;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import io.hexskew.routing.KnownPartitioner;
import io.hexskew.run.RunFolder;
import io.hexskew.run.RunLayout;
import io.hexskew.skew.SkewScores;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Writes a run folder from given counts, for traffic that would take too long to produce. */
public final class RunBuilder {
  static final Duration WINDOW = Duration.ofMinutes(5);

  private final Path folder;
  private final List<Scope> scopes = new ArrayList<>();
  private final TreeMap<Integer, Counted> pending = new TreeMap<>();
  private final List<Window> windows = new ArrayList<>();
  private String topic = "rides";
  private int partitions;
  private Scope.Keying keys = keying("87489e346ffffff");

  private static final class Counted {
    final TreeMap<Long, Map<Integer, Long>> cells = new TreeMap<>();
    final Long2LongOpenHashMap finer = new Long2LongOpenHashMap();
    final long[] counts;
    boolean incomplete;

    Counted(int partitions) {
      counts = new long[partitions];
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
    byte[] key = example.getBytes(UTF_8);
    return new Scope.Keying(Key.parse(key).form(), key, "murmur2", 1);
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
    byte[] key = Key.parse(keys.example()).respell(cell);
    return add(window, cell, known.partition(key, cell, partitions), events);
  }

  /** Counts records on a given partition; unkeyed ones if the cell is {@link Cells#NONE}. */
  public RunBuilder add(int window, long cell, int partition, long events) {
    Counted counted = counted(window);
    counted.counts[partition] += events;
    if (cell != Cells.NONE) {
      counted.cells.computeIfAbsent(cell, c -> new TreeMap<>()).merge(partition, events, Long::sum);
    }
    return this;
  }

  RunBuilder finer(int window, long cell, long events) {
    counted(window).finer.addTo(cell, events);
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
    Instant from = windows.get(0).start();
    Instant to = windows.get(windows.size() - 1).end();
    List<Scope.Width> widths = List.of(new Scope.Width(from, partitions));
    scopes.add(new Scope(topic, from, to, false, false, widths, 0, keys, 0, List.of()));
    append(RunLayout.DONE, new RunEnd(Json.SCHEMA, topic, windows.size(), 0, null));
    windows.clear();
    return named(name);
  }

  public RunFolder build() {
    return build(CountMode.RECORDS);
  }

  RunFolder build(CountMode mode) {
    next(topic);
    Manifest manifest =
        new Manifest(Json.SCHEMA, WINDOW, Duration.ZERO, Rule.DEFAULT, mode, null, scopes);
    append(folder.resolve(RunLayout.MANIFEST), manifest);
    return RunFolder.open(folder);
  }

  private Counted counted(int window) {
    return pending.computeIfAbsent(window, unused -> new Counted(partitions));
  }

  private void write(int number, Counted counted) {
    Instant start = Instant.EPOCH.plus(WINDOW.multipliedBy(number));
    long keyed = 0;
    for (List<Long> bucket :
        counted.cells.keySet().stream()
            .collect(Collectors.groupingBy(PartialCounts::bucketOf))
            .values()) {
      keyed += writeCells(start, bucket, counted);
    }
    SkewScores spread = new SkewScores(counted.counts);
    Map<String, Object> window = new HashMap<>();
    window.putAll(Map.of("topic", topic, "start", start, "end", start.plus(WINDOW)));
    window.putAll(Map.of("events", spread.total(), "counts", counted.counts));
    window.putAll(
        Map.of(
            "cov", spread.cov(), "gini", SkewScores.gini(counted.counts), "ratio", spread.ratio()));
    window.put("unkeyed", spread.total() - keyed);
    window.put("verdict", counted.incomplete ? Verdict.INCOMPLETE : spread.verdict(Rule.DEFAULT));
    windows.add(Json.MAPPER.convertValue(window, Window.class));
    append(RunLayout.WINDOWS, window);
  }

  private long writeCells(Instant start, List<Long> bucket, Counted counted) {
    List<String> cells = new ArrayList<>();
    List<Map.Entry<Integer, Long>> rows = new ArrayList<>();
    for (long cell : bucket) {
      rows.addAll(counted.cells.get(cell).entrySet());
      cells.addAll(Collections.nCopies(rows.size() - cells.size(), Cells.hex(cell)));
    }
    long[] finer = counted.finer.keySet().toLongArray();
    CellCounts line =
        new CellCounts(
            Json.SCHEMA,
            topic,
            start,
            cells,
            rows.stream().mapToInt(Map.Entry::getKey).toArray(),
            rows.stream().mapToLong(Map.Entry::getValue).toArray(),
            Arrays.stream(finer).mapToObj(Cells::hex).toList(),
            Arrays.stream(finer).map(counted.finer::remove).toArray());
    append(RunLayout.CELLS, line);
    return Arrays.stream(line.events()).sum();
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
