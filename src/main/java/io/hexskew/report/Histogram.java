package io.hexskew.report;

import io.hexskew.model.Words;
import it.unimi.dsi.fastutil.longs.LongCollection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;

/**
 * How many cells or keys have how many records, in steps that double, or quadruple over a wide
 * range.
 *
 * @param unit "cell" or "key"
 * @param covered the share of the run's records that they hold; empty where that is all
 */
record Histogram(String unit, String number, String covered, String holdingHalf, List<Bar> bars) {
  private static final int MOST_BARS = 16;

  /** The two widths are percentages of the longest bar of their kind. */
  record Bar(String range, String keys, String keysWidth, String share, String shareWidth) {}

  /** Needs at least one cell or key. */
  static Histogram of(String unit, LongCollection recordsEach, long allRecords) {
    LongSummaryStatistics records = recordsEach.longStream().summaryStatistics();
    int bits = log2(records.getMax()) - log2(records.getMin()) < MOST_BARS ? 1 : 2;
    int last = log2(records.getMax()) / bits;
    long[] cells = new long[last + 1];
    long[] events = new long[last + 1];
    for (long count : recordsEach) {
      cells[log2(count) / bits]++;
      events[log2(count) / bits] += count;
    }
    List<Bar> bars = new ArrayList<>();
    for (int i = log2(records.getMin()) / bits; i <= last; i++) {
      long from = 1L << (i * bits);
      long to = (from << bits) - 1;
      bars.add(
          new Bar(
              Words.number(from) + (from == to ? "" : "–" + Words.number(to)),
              Words.number(cells[i]),
              width(cells, i),
              Words.finePercent((double) events[i] / records.getSum()),
              width(events, i)));
    }
    return new Histogram(
        unit,
        Words.count(records.getCount(), unit),
        records.getSum() < allRecords ? Words.percent((double) records.getSum() / allRecords) : "",
        Words.count(holdingHalf(recordsEach, records.getSum()), unit),
        bars);
  }

  /** The fewest cells that hold half of the records. */
  private static int holdingHalf(LongCollection recordsEach, long total) {
    long[] sorted = recordsEach.longStream().sorted().toArray();
    int cells = 0;
    for (long held = 0; 2 * held < total; cells++) {
      held += sorted[sorted.length - 1 - cells];
    }
    return cells;
  }

  /** One cell among a million still shows. */
  private static String width(long[] values, int i) {
    double share = 100.0 * values[i] / Arrays.stream(values).max().orElseThrow();
    return Words.decimal(values[i] == 0 ? 0 : Math.max(1, share), 1);
  }

  private static int log2(long count) {
    return 63 - Long.numberOfLeadingZeros(count);
  }
}
