package io.hexskew.report;

import static java.util.Objects.requireNonNullElse;

import io.hexskew.finding.WindowDigest;
import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Rule;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import io.hexskew.model.Words;
import io.hexskew.skew.PartitionLoads;
import io.hexskew.skew.SkewScores;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A topic's windows as the columns of the charts. A long run puts several windows in a column,
 * which then keeps their extremes, so that no breach is averaged away. Skipped history has no
 * column.
 *
 * @param step the time that one column covers, in milliseconds
 * @param skips the columns that follow a column's worth or more of skipped history
 * @param opening the column that is read out first
 * @param title why that one; absent where no window was worth choosing
 * @param heat for each column in turn, a {@link #level} for each of {@code partitions}
 */
record Timeline(
    long step,
    int partitions,
    List<Column> columns,
    byte[] heat,
    List<Integer> skips,
    int opening,
    @Nullable String title) {
  /** The level of a partition that had not been added yet. */
  static final int ABSENT = 255;

  private static final long[] ROUND_MINUTES = {
    1, 5, 10, 15, 30, 60, 120, 180, 360, 720, 1440, 2880, 10_080
  };

  /**
   * Scores are the lowest and highest of the judged windows, and absent where there is none.
   *
   * @param verdict the worst of its windows'
   * @param hottest the busiest partition of the window that the heat map shows; absent where that
   *     is empty
   * @param events the fewest and the most in one window
   * @param scores in words, so that each is rounded once and as everywhere else
   */
  record Column(
      long start,
      long end,
      int windows,
      int judged,
      long breaches,
      Verdict verdict,
      @Nullable Integer hottest,
      double @Nullable [] cov,
      double @Nullable [] ratio,
      double @Nullable [] bytesRatio,
      long[] events,
      long minEvents,
      String scores) {}

  /** Needs at least one window. {@code inFull} streams the same windows, for the heat map. */
  static Timeline of(
      List<WindowDigest> windows,
      Consumer<Consumer<Window>> inFull,
      Focus focus,
      Rule rule,
      Budget budget) {
    int partitions = windows.stream().mapToInt(WindowDigest::partitions).max().orElseThrow();
    long step = step(windows, budget.columnsOn(partitions));
    Map<Long, List<WindowDigest>> groups =
        windows.stream()
            .collect(Collectors.groupingBy(w -> slot(w, step), TreeMap::new, Collectors.toList()));
    WindowDigest opening = requireNonNullElse(focus.window(), windows.get(windows.size() - 1));
    List<Column> columns = new ArrayList<>();
    Map<Instant, Integer> shownIn = new HashMap<>();
    for (List<WindowDigest> group : groups.values()) {
      WindowDigest worst = Collections.max(group, worstLast(rule, focus.basis()));
      boolean focused = focus.window() != null && slot(worst, step) == slot(opening, step);
      WindowDigest shown = focused ? opening : worst;
      shownIn.put(shown.start(), columns.size());
      columns.add(column(group, worst.verdict(), shown.scores(focus.basis()), rule));
    }
    byte[] heat = heat(inFull, shownIn, partitions, focus.basis());
    List<Long> slots = List.copyOf(groups.keySet());
    List<Integer> skips =
        IntStream.range(1, slots.size())
            .filter(i -> slots.get(i) - slots.get(i - 1) > 1)
            .boxed()
            .toList();
    return new Timeline(
        step,
        partitions,
        columns,
        heat,
        skips,
        slots.indexOf(slot(opening, step)),
        focus.window() == null ? null : focus.title());
  }

  boolean hasBytes() {
    return columns.stream().anyMatch(column -> column.bytesRatio() != null);
  }

  /** How the columns differ from one window after another; may be empty. */
  String note() {
    StringJoiner note = new StringJoiner(" ");
    if (columns.stream().anyMatch(column -> column.windows() > 1)) {
      note.add("Each column covers " + Words.span(Duration.ofMillis(step)) + ".");
      note.add(
          "Lines show its highest value, bands reach down to its lowest, and the heat map shows its worst window.");
    }
    if (!skips.isEmpty()) {
      note.add("Time skips ahead at a dotted line, over a time without records.");
    }
    return note.toString();
  }

  /** Fair shares in one byte: 0 for none, 64 for one, 16 more for each doubling. */
  static int level(double load) {
    long level = Math.round(64 + 16 * Math.log(load) / Math.log(2));
    return load == 0 ? 0 : (int) Math.max(1, Math.min(ABSENT - 1, level));
  }

  private static byte[] heat(
      Consumer<Consumer<Window>> windows,
      Map<Instant, Integer> shownIn,
      int partitions,
      Basis basis) {
    byte[] heat = new byte[shownIn.size() * partitions];
    Arrays.fill(heat, (byte) ABSENT);
    windows.accept(
        window -> {
          Integer column = shownIn.get(window.start());
          if (column != null) {
            long[] loads =
                basis == Basis.BYTES && window.bytes() != null ? window.bytes() : window.counts();
            long total = PartitionLoads.total(loads);
            for (int p = 0; p < loads.length; p++) {
              double load = loads[p] == 0 ? 0 : (double) loads[p] * loads.length / total;
              heat[column * partitions + p] = (byte) level(load);
            }
          }
        });
    return heat;
  }

  /** The shortest round span of whole windows that leaves at most so many columns. */
  private static long step(List<WindowDigest> windows, int mostColumns) {
    long size = Duration.between(windows.get(0).start(), windows.get(0).end()).toMillis();
    long[] round =
        LongStream.of(ROUND_MINUTES).map(m -> m * 60_000).filter(s -> s % size == 0).toArray();
    long step = size;
    while (slots(windows, step) > mostColumns) {
      long tried = step;
      step = LongStream.of(round).filter(s -> s > tried).findFirst().orElse(2 * tried);
    }
    return step;
  }

  private static long slots(List<WindowDigest> windows, long step) {
    return windows.stream().mapToLong(w -> slot(w, step)).distinct().count();
  }

  private static long slot(WindowDigest window, long step) {
    return Math.floorDiv(window.start().toEpochMilli(), step);
  }

  /** Lost records outrank a calm window, so that they are not hidden behind one. */
  private static Comparator<WindowDigest> worstLast(Rule rule, Basis basis) {
    List<Verdict> order =
        List.of(Verdict.THIN, Verdict.CLEAR, Verdict.ELEVATED, Verdict.INCOMPLETE, Verdict.BREACH);
    return Comparator.<WindowDigest>comparingInt(w -> order.indexOf(w.verdict()))
        .thenComparingDouble(
            w -> w.verdict().judged() ? strain(w.scores(basis), rule) : w.events());
  }

  /** How far the worse of two scores reaches toward, or past, its threshold. */
  private static double strain(SkewScores scores, Rule rule) {
    return Math.max(
        scores.cov() / rule.threshold().doubleValue(),
        scores.ratio() / rule.ratioThreshold().doubleValue());
  }

  private static Column column(
      List<WindowDigest> group, Verdict verdict, SkewScores shown, Rule rule) {
    List<WindowDigest> judged = group.stream().filter(w -> w.verdict().judged()).toList();
    LongSummaryStatistics events =
        group.stream().mapToLong(WindowDigest::events).summaryStatistics();
    Range cov = new Range(judged.stream().mapToDouble(WindowDigest::cov));
    Range ratio = new Range(judged.stream().mapToDouble(WindowDigest::ratio));
    Range bytesRatio =
        new Range(
            judged.stream()
                .flatMap(w -> Stream.ofNullable(w.load().bytes()))
                .mapToDouble(SkewScores::ratio));
    return new Column(
        group.get(0).start().toEpochMilli(),
        group.get(group.size() - 1).end().toEpochMilli(),
        group.size(),
        judged.size(),
        group.stream().filter(w -> w.verdict() == Verdict.BREACH).count(),
        verdict,
        shown.total() == 0 ? null : shown.hottest(),
        cov.drawn(),
        ratio.drawn(),
        bytesRatio.drawn(),
        new long[] {events.getMin(), events.getMax()},
        rule.minEventsOn(shown.partitions()),
        ratio.words("ratio ", Words::times)
            + bytesRatio.words(", in bytes ", Words::times)
            + cov.words(" · cov ", value -> Words.decimal(value, 2)));
  }

  /** The lowest and highest of some scores, of which there may be none. */
  private record Range(DoubleSummaryStatistics scores) {
    Range(DoubleStream scores) {
      this(scores.summaryStatistics());
    }

    double @Nullable [] drawn() {
      return scores.getCount() == 0
          ? null
          : ends().map(score -> Math.round(score * 1000) / 1000.0).toArray();
    }

    String words(String name, DoubleFunction<String> text) {
      return scores.getCount() == 0
          ? ""
          : name + ends().mapToObj(text).distinct().collect(Collectors.joining("–"));
    }

    private DoubleStream ends() {
      return DoubleStream.of(scores.getMin(), scores.getMax());
    }
  }
}
