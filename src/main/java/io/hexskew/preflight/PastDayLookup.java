package io.hexskew.preflight;

import io.hexskew.kafka.TopicOffsets;
import io.hexskew.model.Notice;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Counts the hours before a live job's first window by offsets, so that it need not wait a day to
 * speak.
 */
final class PastDayLookup {
  private static final long HOUR = Duration.ofHours(1).toMillis();

  private PastDayLookup() {}

  /**
   * The whole hours of [since, until), or null where there are none with a record.
   *
   * @param partitions those that are scored
   */
  static Notice.@Nullable PastDay of(
      TopicOffsets offsets, List<PartitionLog> logs, int partitions, long since, long until) {
    long last = until - Math.floorMod(until, HOUR);
    // A partition that was added meanwhile must not pass for an idle one.
    long inUse =
        logs.stream()
            .filter(log -> !log.trimmed() && log.firstTime() < until)
            .mapToLong(PartitionLog::firstTime)
            .max()
            .orElse(since);
    int hours = (int) Math.max(0, (last - Math.max(since, inUse)) / HOUR);
    if (hours == 0 || logs.stream().allMatch(log -> log.held() == 0)) {
      return null;
    }
    long first = last - hours * HOUR;
    Map<Integer, Long> ends = offsets.latest(IntStream.range(0, partitions).boxed().toList());
    Map<Integer, Long> before = offsets.at(ends, first);
    if (before.equals(ends)) {
      return null;
    }
    long[][] counts = new long[hours][partitions];
    for (int hour = 0; hour < hours; hour++) {
      Map<Integer, Long> after = offsets.at(ends, first + (hour + 1) * HOUR);
      for (int p = 0; p < partitions; p++) {
        counts[hour][p] = Math.max(0, LogSampler.at(after, p) - LogSampler.at(before, p));
      }
      before = after;
    }
    return new Notice.PastDay(first, counts);
  }
}
