package io.hexskew.skew;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.count.ValueFacts;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.Rule;
import io.hexskew.model.Tumbling;
import io.hexskew.testing.Austin;
import io.hexskew.testing.Evaluated;
import io.hexskew.testing.Needs;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;

/** Public data sets, laid out on partitions as the Java client would. */
enum RealData {
  AUSTIN(Duration.ofMinutes(5)),
  BIKES(Duration.ofHours(1)),
  SHIPS(Duration.ofMinutes(15));

  private final Duration window;

  RealData(Duration window) {
    this.window = window;
  }

  List<Austin.Row> rows() {
    return switch (this) {
      case AUSTIN -> Austin.rows();
      case BIKES -> positions("bay-bikes");
      case SHIPS -> positions("harbour-ships");
    };
  }

  /** Each cell's records in all. */
  Map<Long, Long> totals(int resolution) {
    return rows().stream()
        .collect(Collectors.groupingBy(row -> row.cell(resolution), Collectors.counting()));
  }

  /** Positions are also counted at {@code finerSteps} finer resolutions. */
  Evaluated at(int resolution, int partitions, Rule rule, int finerSteps) {
    return evaluate(
        rows(),
        Austin.Row::time,
        window,
        partitions,
        rule,
        (row, counts) -> {
          long cell = row.cell(resolution);
          counts.add(cell, Evaluated.murmur2(cell, partitions), 1, 100);
          if (finerSteps > 0) {
            counts
                .slot(Evaluated.murmur2(cell, partitions))
                .add(new ValueFacts(Cells.NONE, row.cell(resolution + finerSteps), 1, null), 100);
          }
        });
  }

  /** Requests keyed by path. */
  static Evaluated webRequests(int partitions) {
    return evaluate(
        lines("web-requests"),
        line -> 1000 * Long.parseLong(line.substring(0, line.indexOf(','))),
        Duration.ofHours(1),
        partitions,
        Rule.DEFAULT,
        (line, counts) -> {
          String path = line.substring(line.indexOf(',') + 1, line.lastIndexOf(','));
          counts.add(path, 1, Integer.parseInt(line.substring(line.lastIndexOf(',') + 1)));
        });
  }

  private static <T> Evaluated evaluate(
      List<T> rows,
      ToLongFunction<T> time,
      Duration window,
      int partitions,
      Rule rule,
      BiConsumer<T, Evaluated.Counts> count) {
    Tumbling windows = Tumbling.of(window);
    NavigableMap<Long, List<T>> byWindow =
        rows.stream()
            .collect(
                Collectors.groupingBy(
                    row -> windows.start(time.applyAsLong(row)),
                    TreeMap::new,
                    Collectors.toList()));
    Evaluated topic = new Evaluated(partitions, rule, window, byWindow.firstKey());
    for (long start = byWindow.firstKey(); start <= byWindow.lastKey(); start += windows.size()) {
      List<T> held = byWindow.getOrDefault(start, List.of());
      topic.windows(1, counts -> held.forEach(row -> count.accept(row, counts)));
    }
    return topic;
  }

  private static List<Austin.Row> positions(String name) {
    return lines(name).stream()
        .map(line -> line.split(",", -1))
        .map(
            f ->
                new Austin.Row(
                    "",
                    1000 * Long.parseLong(f[0]),
                    Double.parseDouble(f[1]),
                    Double.parseDouble(f[2])))
        .toList();
  }

  private static List<String> lines(String name) {
    try (BufferedReader in =
        new BufferedReader(
            new InputStreamReader(
                new GZIPInputStream(Files.newInputStream(Needs.shared("data/" + name + ".csv.gz"))),
                UTF_8))) {
      return in.lines().skip(1).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
