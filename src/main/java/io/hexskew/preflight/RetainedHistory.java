package io.hexskew.preflight;

import io.hexskew.kafka.Retention;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a topic's retention settings say about how far back its partitions are whole.
 *
 * @param retention null where the brokers do not tell
 */
record RetainedHistory(@Nullable Retention retention) {
  /**
   * A partition that should have had this many records in a span did not just happen to have none.
   */
  private static final int UNLIKELY_SILENCE = 20;

  /**
   * Records are taken to be at most this large when asking whether a partition hit its size limit.
   */
  private static final long LARGE_RECORD = 64 << 10;

  /**
   * No record stamped {@code time} or later has been removed from {@code partition}, or any other.
   */
  record Whole(long time, int partition) {}

  /** Null where nothing was ever removed. */
  @Nullable Whole whole(List<PartitionLog> logs, Duration grace, long now) {
    Whole whole = null;
    for (int p = 0; p < logs.size(); p++) {
      PartitionLog log = logs.get(p);
      // Without settings, a cold partition's first record would put off the start for no gain: all
      // that it may have lost is too little to bear on the skew.
      if (log.trimmed() && (retention != null || !isCold(log, logs))) {
        long byFirstRecord = Math.min(log.firstTime(), now) + grace.toMillis() + 1;
        long time =
            retention != null && merelyExpired(retention, log, logs, now)
                ? Math.min(byFirstRecord, now - retention.millis())
                : byFirstRecord;
        whole = whole == null || time > whole.time() ? new Whole(time, p) : whole;
      }
    }
    return whole;
  }

  /**
   * Whether age alone explains what a partition lacks, so that it is whole since the cut-off
   * however recent its first record. Size limits and deletions hit busy partitions; where in doubt,
   * no.
   */
  private static boolean merelyExpired(
      Retention retention, PartitionLog log, List<PartitionLog> logs, long now) {
    long millis = retention.millis();
    long bytes = retention.bytes();
    if (millis < 0
        || (bytes >= 0 && log.held() * LARGE_RECORD >= bytes && log.held() > UNLIKELY_SILENCE)) {
      return false;
    }
    boolean allExpire = logs.stream().allMatch(other -> other.trimmed() || other.end() == 0);
    double silentShare =
        (double) (Math.min(log.firstTime(), now) - (now - millis)) / Math.max(1, millis);
    boolean silencePlausible = log.held() * silentShare < UNLIKELY_SILENCE;
    return isCold(log, logs)
        || (silencePlausible && (allExpire || log.end() < meanWritten(logs) / 2));
  }

  private static boolean isCold(PartitionLog log, List<PartitionLog> logs) {
    return log.end() < meanWritten(logs) / 10;
  }

  private static double meanWritten(List<PartitionLog> logs) {
    return logs.stream().mapToLong(PartitionLog::end).average().orElseThrow();
  }
}
