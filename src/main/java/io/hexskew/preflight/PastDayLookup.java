package io.hexskew.preflight;

import io.hexskew.kafka.TopicOffsets;
import io.hexskew.model.Notice;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Counts the hours before a live job's first window by offsets, so that the lasting test has
 * history from the start.
 */
final class PastDayLookup {
  static final Duration SPAN = Duration.ofHours(25);

  private static final long HOUR = Duration.ofHours(1).toMillis();

  /** Where look-ups are slow, the job starts with the latest hours that this is enough for. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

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
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    if (offsets.at(ends, first).equals(ends)) {
      return null;
    }
    long[][] counts = new long[hours][partitions];
    Map<Integer, Long> after = offsets.at(ends, last);
    int hour = hours;
    while (hour > 0 && System.nanoTime() - deadline < 0) {
      hour--;
      Map<Integer, Long> before = offsets.at(ends, first + hour * HOUR);
      for (int p = 0; p < partitions; p++) {
        counts[hour][p] = Math.max(0, LogSampler.at(after, p) - LogSampler.at(before, p));
      }
      after = before;
    }
    return hour == hours
        ? null
        : new Notice.PastDay(first + hour * HOUR, Arrays.copyOfRange(counts, hour, hours));
  }
}
