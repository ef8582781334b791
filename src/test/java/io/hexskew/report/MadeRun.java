package io.hexskew.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.hexskew.finding.Overview;
import io.hexskew.finding.TopicRun;
import io.hexskew.finding.WindowDigest;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.CellCounts;
import io.hexskew.model.CountMode;
import io.hexskew.model.Impact;
import io.hexskew.model.Json;
import io.hexskew.model.Manifest;
import io.hexskew.model.Placing;
import io.hexskew.model.Rule;
import io.hexskew.model.RunEnd;
import io.hexskew.model.Scope;
import io.hexskew.model.TopicOptions;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import io.hexskew.run.Origin;
import io.hexskew.run.RunFolder;
import io.hexskew.run.RunLayout;
import io.hexskew.skew.AlertReplay;
import io.hexskew.skew.AlertRule;
import io.hexskew.skew.SkewScores;
import io.hexskew.testing.CellRows;
import io.hexskew.testing.Rules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Writes a run folder directly, for runs that are too large or too odd to backfill in a test. */
public final class MadeRun {
  static final Instant START = Instant.parse("2026-03-02T00:00:00Z");
  static final Duration WINDOW = Duration.ofMinutes(5);

  private final Path folder;
  private final List<Scope> scopes = new ArrayList<>();

  public MadeRun(Path folder) {
    this.folder = folder;
  }

  static Instant start(long window) {
    return START.plus(WINDOW.multipliedBy(window));
  }

  /** A window under the default rule, of which nothing is known but its counts. */
  static Window window(String topic, long index, long... counts) {
    return window(topic, index, new SkewScores(counts).verdict(Rule.DEFAULT), counts);
  }

  static Window window(String topic, long index, Verdict verdict, long... counts) {
    SkewScores spread = new SkewScores(counts);
    return new Window(
        Json.SCHEMA,
        topic,
        start(index),
        start(index + 1),
        spread.total(),
        counts,
        null,
        spread.cov(),
        SkewScores.gini(counts),
        spread.ratio(),
        spread.band(),
        spread.disparity(),
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        verdict,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null);
  }

  /** A window for each letter: Breach, Elevated, Clear, Thin, Incomplete; a space skips one. */
  public static List<Window> windows(String topic, String verdicts) {
    return IntStream.range(0, verdicts.length())
        .filter(i -> verdicts.charAt(i) != ' ')
        .mapToObj(
            i ->
                switch (verdicts.charAt(i)) {
                  case 'B' -> window(topic, i, 10, 10, 10, 370);
                  case 'E' -> window(topic, i, 50, 50, 50, 250);
                  case 'C' -> window(topic, i, 100, 100, 100, 100);
                  case 'I' -> window(topic, i, Verdict.INCOMPLETE, 0, 0, 0, 400);
                  default -> window(topic, i, 0, 0, 3, 0);
                })
        .toList();
  }

  static List<WindowDigest> briefs(String verdicts) {
    return briefs(windows("t", verdicts));
  }

  static List<WindowDigest> briefs(List<Window> windows) {
    return Overview.of(windows::forEach, Rule.DEFAULT).windows();
  }

  /** These windows under the k-in-a-row rule alone, so that each letter decides. */
  static TopicRun acute(String verdicts) {
    List<Window> windows = windows("t", verdicts);
    Rule rule = Rules.lasting(Duration.ZERO);
    return inMemory(windows, rule, alerts(windows, rule));
  }

  static TopicRun inMemory(List<Window> windows, Rule rule, List<Alert> alerts) {
    return new TopicRun(
        scope("t", windows),
        new TopicOptions(WINDOW, Duration.ZERO, rule, CountMode.OFFSETS),
        Overview.of(windows::forEach, rule),
        alerts,
        null,
        null,
        Origin.UNKNOWN,
        new TopicRun.Lines(windows::forEach, cells -> {}));
  }

  private static Scope scope(String topic, List<Window> windows, String... notes) {
    int partitions = windows.isEmpty() ? 4 : windows.get(0).counts().length;
    Instant end = windows.isEmpty() ? START : windows.get(windows.size() - 1).end();
    List<Scope.Width> widths = List.of(new Scope.Width(START, partitions));
    return new Scope(
        topic, START, end, true, true, widths, 0, null, Placing.UNKNOWN, 0, List.of(notes));
  }

  /** Adds a topic with these windows, their alerts, and no cells. */
  public MadeRun topic(String topic, List<Window> windows, String... notes) throws IOException {
    List<Alert> alerts = alerts(windows, Rule.DEFAULT);
    scopes.add(scope(topic, windows, notes));
    write(RunLayout.WINDOWS, windows);
    write(RunLayout.ALERTS, alerts);
    write(
        RunLayout.DONE,
        List.of(new RunEnd(Json.SCHEMA, topic, windows.size(), alerts.size(), null)));
    return this;
  }

  /** Adds a topic that has a window for each line of cells. */
  MadeRun topic(String topic, int partitions, List<CellCounts> lines) throws IOException {
    List<Window> windows = new ArrayList<>();
    for (CellCounts line : lines) {
      long[] counts = new long[partitions];
      for (int i = 0; i < line.events().length; i++) {
        counts[line.partitions()[i]] += line.events()[i];
      }
      ObjectNode read =
          Json.MAPPER.valueToTree(
              window(topic, Duration.between(START, line.start()).dividedBy(WINDOW), counts));
      windows.add(Json.MAPPER.convertValue(read.put("unkeyed", 0), Window.class));
    }
    topic(topic, windows);
    write(RunLayout.CELLS, lines);
    return this;
  }

  /** One window's cells, each on the partition that a hash of it gives. */
  static CellCounts cells(String topic, long window, int partitions, Map<Long, Long> events) {
    return CellRows.of(
        topic,
        start(window),
        events.keySet().stream().map(Cells::hex).toList(),
        events.keySet().stream().mapToInt(cell -> partition(cell, partitions)).toArray(),
        events.values().stream().mapToLong(n -> n).toArray());
  }

  static int partition(long cell, int partitions) {
    return new SplittableRandom(cell).nextInt(partitions);
  }

  public RunFolder finish(CountMode count) throws IOException {
    Manifest manifest =
        new Manifest(
            Json.SCHEMA,
            WINDOW,
            Duration.ofSeconds(30),
            Rule.DEFAULT,
            count,
            null,
            scopes,
            Map.of());
    Files.writeString(folder.resolve(RunLayout.MANIFEST), Json.write(manifest));
    return RunFolder.open(folder);
  }

  private static List<Alert> alerts(List<Window> windows, Rule rule) {
    List<Alert> alerts = new ArrayList<>();
    AlertReplay replay = new AlertReplay(rule);
    for (Window w : windows) {
      SkewScores spread = new SkewScores(w.counts());
      replay.add(w);
      List<AlertRule.Change> changes = replay.changes();
      for (AlertRule.Change change : changes.subList(alerts.size(), changes.size())) {
        Instant since = Instant.ofEpochMilli(change.since());
        alerts.add(
            new Alert(
                Json.SCHEMA,
                w.topic() + "/" + since,
                change.status(),
                w.topic(),
                change.severity(),
                change.kind(),
                change.basis(),
                since,
                change.opened().sinceAtLeast(),
                w.end(),
                null,
                change.reason(),
                spread.hottest(),
                Cause.UNKNOWN,
                null,
                null,
                null,
                null,
                Impact.UNKNOWN,
                List.of(),
                "Partition " + spread.hottest() + " of " + w.topic() + " is hot.",
                w));
      }
    }
    return alerts;
  }

  private void write(String part, List<?> lines) throws IOException {
    Path file =
        Files.createDirectories(folder.resolve(part))
            .resolve(scopes.size() + RunLayout.PART_SUFFIX);
    Files.write(file, lines.stream().map(Json::write).toList());
  }
}
