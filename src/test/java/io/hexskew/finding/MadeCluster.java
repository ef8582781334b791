package io.hexskew.finding;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.hexskew.key.OpaqueKey;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.Alert;
import io.hexskew.model.CellCounts;
import io.hexskew.model.ClusterView;
import io.hexskew.model.CountMode;
import io.hexskew.model.GroupFinding;
import io.hexskew.model.Json;
import io.hexskew.model.Manifest;
import io.hexskew.model.Placing;
import io.hexskew.model.Rule;
import io.hexskew.model.RunEnd;
import io.hexskew.model.Scope;
import io.hexskew.run.LocalFiles;
import io.hexskew.run.Origin;
import io.hexskew.run.RunFolder;
import io.hexskew.run.RunLayout;
import io.hexskew.run.RunStore;
import io.hexskew.testing.CellRows;
import io.hexskew.testing.Evaluated;
import io.hexskew.testing.Rules;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a scan's run folder from made-up traffic, which the job's own evaluator judges. */
public final class MadeCluster {
  public static final Instant START = Instant.parse("2026-03-02T10:00:00Z");

  /** So many records of a key in one window; without a key where that is null. */
  public record Load(@Nullable String key, int partition, long records, int size) {}

  private final Path folder;
  private final Rule rule;
  private final List<Scope> scopes = new ArrayList<>();
  private final Map<String, List<Integer>> leaders = new TreeMap<>();
  private final Map<String, List<ClusterView.Consumption>> groups = new TreeMap<>();
  private final Map<String, List<Alert>> alerts = new TreeMap<>();
  private Instant end = START;
  private Placing placing = Placing.UNKNOWN;

  public MadeCluster(Path folder, Rule rule) {
    this.folder = folder;
    this.rule = rule;
  }

  /** Under the rule of a scan of the last hour. */
  public MadeCluster(Path folder) {
    this(folder, Rules.lasting(Duration.ofHours(1)));
  }

  /** So many records of 100 bytes on each partition, under five keys of its own. */
  public static List<Load> even(int partitions, long each) {
    return IntStream.range(0, 5 * partitions)
        .mapToObj(i -> new Load("key-" + i, i / 5, (each + i % 5) / 5, 100))
        .filter(load -> load.records() > 0)
        .toList();
  }

  public static List<Load> with(List<Load> loads, Load more) {
    return Stream.concat(loads.stream(), Stream.of(more)).toList();
  }

  /** An hour with 100 records a window on each of 12 partitions, and these besides. */
  public MadeCluster hour(String topic, Load... more) {
    return topic(
        topic, 12, 12, w -> Stream.concat(even(12, 100).stream(), Stream.of(more)).toList());
  }

  public MadeCluster topic(
      String topic, int partitions, int windows, IntFunction<List<Load>> traffic) {
    Evaluated job =
        new Evaluated(partitions, rule, Evaluated.WINDOW, START.toEpochMilli(), placing);
    List<CellCounts> lines = new ArrayList<>();
    for (int w = 0; w < windows; w++) {
      List<Load> loads = traffic.apply(w);
      job.windows(1, counts -> loads.forEach(load -> count(load, counts)));
      lines.add(line(topic, start(w), loads));
    }
    List<Scope.Width> widths = List.of(new Scope.Width(START, partitions));
    scopes.add(
        new Scope(
                topic,
                START,
                start(windows),
                false,
                false,
                widths,
                0,
                null,
                Placing.UNKNOWN,
                0,
                List.of())
            .placed(null, placing));
    end = start(windows).isAfter(end) ? start(windows) : end;
    leaders.put(topic, Collections.nCopies(partitions, 1));
    groups.put(topic, new ArrayList<>());
    alerts.put(topic, job.alerts());
    write(RunLayout.WINDOWS, topic, job.windows());
    write(RunLayout.ALERTS, topic, job.alerts());
    write(RunLayout.CELLS, topic, lines);
    write(
        RunLayout.DONE,
        topic,
        List.of(new RunEnd(Json.SCHEMA, topic, windows, job.alerts().size(), null)));
    return this;
  }

  /** Says what places the records of the topics that are added from now on. */
  public MadeCluster placed(Placing by) {
    placing = by;
    return this;
  }

  public MadeCluster led(String topic, IntUnaryOperator broker) {
    int partitions = leaders.get(topic).size();
    leaders.put(topic, IntStream.range(0, partitions).map(broker).boxed().toList());
    return this;
  }

  /** A group that is so far behind on one partition. Under a minute, it keeps up. */
  public MadeCluster group(
      String topic, String group, GroupFinding finding, int partition, double seconds) {
    boolean lagging = seconds > 60;
    ClusterView.Holder holder =
        new ClusterView.Holder(group + "-1", "10.0.3.7", null, new TreeMap<>());
    groups
        .get(topic)
        .add(
            new ClusterView.Consumption(
                group,
                partition,
                finding,
                (long) seconds,
                seconds,
                lagging,
                false,
                lagging && finding.isRunning() ? holder : null,
                null));
    return this;
  }

  public List<Alert> alerts(String topic) {
    return alerts.get(topic);
  }

  /** As a scan, which looked at the groups as soon as the range had ended. */
  public RunFolder scanned() throws IOException {
    return scanned(Duration.ofMinutes(1));
  }

  public RunFolder scanned(Duration later) throws IOException {
    SortedMap<Integer, String> brokers = new TreeMap<>();
    leaders.values().forEach(ids -> ids.forEach(id -> brokers.put(id, "kafka-" + id + ":9092")));
    new RunStore(new LocalFiles(folder))
        .add(
            new ClusterView(
                Json.SCHEMA, end.plus(later), brokers, leaders, groups, Map.of(), List.of()));
    return backfilled();
  }

  public RunFolder backfilled() throws IOException {
    RunStore store = new RunStore(new LocalFiles(folder));
    store.add(Origin.UNKNOWN.with("bootstrap-servers", "kafka:9092"));
    store.begin(
        new Manifest(
            Json.SCHEMA,
            Evaluated.WINDOW,
            Duration.ZERO,
            rule,
            CountMode.RECORDS,
            null,
            scopes,
            Map.of()));
    return RunFolder.open(folder);
  }

  public static Instant start(int window) {
    return START.plus(Evaluated.WINDOW.multipliedBy(window));
  }

  private static void count(Load load, Evaluated.Counts counts) {
    if (load.key() == null) {
      counts.add(Cells.NONE, load.partition(), load.records(), load.size());
    } else {
      counts.add(load.key(), load.partition(), load.records(), load.size());
    }
  }

  private static CellCounts line(String topic, Instant start, List<Load> all) {
    List<Load> loads = all.stream().filter(load -> load.key() != null).toList();
    List<byte[]> keys = loads.stream().map(load -> load.key().getBytes(UTF_8)).toList();
    ObjectNode line =
        Json.MAPPER.valueToTree(CellRows.of(topic, start, List.of(), new int[0], new long[0]));
    line.put("keyed", loads.stream().mapToLong(Load::records).sum())
        .putObject("keys")
        .putPOJO("ids", keys.stream().map(key -> Cells.hex(OpaqueKey.idOf(key))).toList())
        .putPOJO("fnv1a", keys.stream().map(OpaqueKey::fnv1a).toList())
        .putPOJO("partitions", loads.stream().map(Load::partition).toList())
        .putPOJO("events", loads.stream().map(Load::records).toList())
        .putPOJO("bytes", loads.stream().map(load -> load.records() * load.size()).toList());
    return Json.read(Json.write(line), CellCounts.class);
  }

  private void write(String part, String topic, List<?> lines) {
    try {
      Files.write(
          Files.createDirectories(folder.resolve(part)).resolve(topic + RunLayout.PART_SUFFIX),
          lines.stream().map(line -> Json.write(line).replace(Evaluated.TOPIC, topic)).toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
