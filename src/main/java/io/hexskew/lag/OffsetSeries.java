package io.hexskew.lag;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A group's commits and its partitions' ends over the last minutes, from which rates are taken.
 * Partitions go by their index in a sample.
 *
 * @param commitGaps the time between each partition's last two commits; 0 until two are seen
 * @param sampleGap the time between the last two samples
 */
record OffsetSeries(
    List<TopicPartition> partitions, List<Point> points, long[] commitGaps, long sampleGap) {
  static final OffsetSeries EMPTY = new OffsetSeries(List.of(), List.of(), new long[0], 0);

  private static final int MOST_POINTS = 16;
  private static final long SHORTEST_SPAN = 120_000;
  private static final int COMMITS_SPANNED = 3;

  /** A commit is timed only to within one sample, so a rate must span several. */
  private static final int SAMPLES_SPANNED = 6;

  /**
   * @param committedAt when each commit was first seen; 0 where it was there from the start
   */
  record Point(long time, long[] commits, long[] committedAt, long[] ends) {}

  OffsetSeries after(long now, List<PartitionLag> lags) {
    List<TopicPartition> ids = lags.stream().map(PartitionLag::id).toList();
    long[] commits = lags.stream().mapToLong(PartitionLag::committed).toArray();
    long[] ends = lags.stream().mapToLong(lag -> lag.log().end()).toArray();
    if (!isContinuedBy(now, ids, lags)) {
      Point first = new Point(now, commits, new long[ids.size()], ends);
      return new OffsetSeries(ids, List.of(first), new long[ids.size()], 0);
    }
    Point last = last();
    long[] committedAt = last.committedAt().clone();
    long[] gaps = commitGaps.clone();
    for (int i = 0; i < commits.length; i++) {
      if (commits[i] != last.commits()[i]) {
        gaps[i] = committedAt[i] == 0 ? 0 : now - committedAt[i];
        committedAt[i] = now;
      }
    }
    List<Point> kept = new ArrayList<>(points);
    kept.add(new Point(now, commits, committedAt, ends));
    long span = span(gaps, lags);
    while (kept.size() > 2 && kept.get(1).time() <= now - span) {
      kept.remove(0);
    }
    if (kept.size() > MOST_POINTS) {
      kept.remove(leastNeeded(kept));
    }
    return new OffsetSeries(partitions, kept, gaps, now - last.time());
  }

  /** How often the group commits where it does so most often; empty until that has been seen. */
  OptionalLong commitInterval() {
    return Arrays.stream(commitGaps).filter(gap -> gap > 0).min();
  }

  /** The first point since which these partitions' reader has never run out of records. */
  int busySince(Collection<Integer> held) {
    int since = points.size() - 1;
    while (since > 0 && leftSome(points.get(since - 1), points.get(since), held)) {
      since--;
    }
    return since;
  }

  /** Records a second that have reached these partitions since a point. */
  @Nullable Double inRate(Collection<Integer> held, int since) {
    Point from = points.get(since);
    return rate(sum(last().ends(), held) - sum(from.ends(), held), last().time() - from.time());
  }

  /**
   * Records a second that have been committed on these partitions since a point. It is taken from
   * one commit to another, as a fixed span would cut through the work between two.
   */
  @Nullable Double outRate(Collection<Integer> held, int since) {
    for (Point from : points.subList(since, points.size())) {
      long committedAt = latest(from.committedAt(), held);
      if (committedAt >= points.get(since).time()) {
        long span = latest(last().committedAt(), held) - committedAt;
        return span < SAMPLES_SPANNED * sampleGap
            ? null
            : rate(sum(last().commits(), held) - sum(from.commits(), held), span);
      }
    }
    return null;
  }

  private Point last() {
    return points.get(points.size() - 1);
  }

  /** No rate spans a break in the samples, or a reset of the group's offsets. */
  private boolean isContinuedBy(long now, List<TopicPartition> ids, List<PartitionLag> lags) {
    if (points.isEmpty() || ids.isEmpty() || !ids.equals(partitions)) {
      return false;
    }
    for (int i = 0; i < lags.size(); i++) {
      if (lags.get(i).committed() < last().commits()[i]) {
        return false;
      }
    }
    return now - last().time() <= lags.get(0).rule().freshFor();
  }

  /** Long enough for a few commits where the group is behind, since those are the slowest. */
  private static long span(long[] gaps, List<PartitionLag> lags) {
    long behind = Long.MAX_VALUE;
    long any = lags.get(0).rule().presumedCadence();
    for (int i = 0; i < gaps.length; i++) {
      if (gaps[i] > 0) {
        any = Math.min(any, gaps[i]);
        behind = lags.get(i).behind() ? Math.min(behind, gaps[i]) : behind;
      }
    }
    return Math.max(SHORTEST_SPAN, COMMITS_SPANNED * (behind == Long.MAX_VALUE ? any : behind));
  }

  /** The point whose neighbours are closest, and the latest of those. */
  private static int leastNeeded(List<Point> points) {
    int least = 1;
    for (int i = 2; i < points.size() - 1; i++) {
      if (points.get(i + 1).time() - points.get(i - 1).time()
          <= points.get(least + 1).time() - points.get(least - 1).time()) {
        least = i;
      }
    }
    return least;
  }

  private static boolean leftSome(Point before, Point after, Collection<Integer> held) {
    return held.stream().anyMatch(i -> after.commits()[i] < before.ends()[i]);
  }

  private static long sum(long[] offsets, Collection<Integer> held) {
    return held.stream().mapToLong(i -> offsets[i]).sum();
  }

  private static long latest(long[] times, Collection<Integer> held) {
    return held.stream().mapToLong(i -> times[i]).max().orElse(0);
  }

  private static @Nullable Double rate(long records, long millis) {
    return millis <= 0 ? null : Double.valueOf(1000.0 * records / millis);
  }
}
