package io.hexskew.inspect;

import io.hexskew.count.Timestamps;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** How far out of order the timestamps are within their partitions. */
final class TimeSurvey {
  private static final long FAST_CLOCK = Duration.ofMinutes(5).toMillis();

  /** A record this far ahead of those on both sides is an outlier, and makes no other one late. */
  private static final long OUTLIER = Duration.ofHours(1).toMillis();

  private final long now;
  private final SortedMap<String, Long> types = new TreeMap<>();
  private final Map<Integer, LongList> times = new HashMap<>();
  private long missing;
  private long inSeconds;
  private long future;

  TimeSurvey(Instant now) {
    this.now = now.toEpochMilli();
  }

  void add(int partition, long written, String type) {
    long timestamp = Timestamps.millis(written);
    inSeconds += Timestamps.isSeconds(written) ? 1 : 0;
    types.merge(type, 1L, Long::sum);
    if (timestamp < 0) {
      missing++;
    } else if (timestamp > now + FAST_CLOCK) {
      future++;
    } else {
      times.computeIfAbsent(partition, unused -> new LongArrayList()).add(timestamp);
    }
  }

  Inspection.Timestamps timestamps() {
    LongList behind = new LongArrayList();
    LongSummaryStatistics range = new LongSummaryStatistics();
    long ahead = future;
    for (LongList partition : times.values()) {
      long clock = 0;
      for (int i = 0; i < partition.size(); i++) {
        long time = partition.getLong(i);
        if (i + 1 < partition.size()
            && time - Math.max(clock, partition.getLong(i + 1)) > OUTLIER) {
          ahead++;
        } else {
          clock = Math.max(clock, time);
          behind.add(clock - time);
          range.accept(time);
        }
      }
    }
    long[] sorted = behind.longStream().sorted().toArray();
    return new Inspection.Timestamps(
        types,
        behind.isEmpty() ? null : Instant.ofEpochMilli(range.getMin()),
        behind.isEmpty() ? null : Instant.ofEpochMilli(range.getMax()),
        missing,
        inSeconds,
        ahead,
        Arrays.stream(sorted).filter(millis -> millis > 0).count(),
        quantile(sorted, 0.99),
        quantile(sorted, 1));
  }

  private static Duration quantile(long[] sorted, double share) {
    return Duration.ofMillis(
        sorted.length == 0 ? 0 : sorted[(int) Math.ceil(share * sorted.length) - 1]);
  }
}
