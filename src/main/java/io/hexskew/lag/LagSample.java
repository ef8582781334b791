package io.hexskew.lag;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One look at a topic and its groups. Commits are read before the logs, so only a log that was cut
 * or made anew ends before a commit.
 *
 * @param time when the logs' ends were read
 * @param commits by group and partition; a group that could not be read is absent
 * @param retention null where the topic's settings could not be read
 */
public record LagSample(
    long time,
    String topicId,
    List<Log> logs,
    Map<String, Map<Integer, Long>> commits,
    @Nullable Retention retention) {

  /**
   * A partition's offsets.
   *
   * @param stable where the oldest open transaction begins, or else the end
   */
  public record Log(long start, long stable, long end) {
    boolean inTransaction() {
      return stable < end;
    }

    /** Whether a group that has committed this offset reads the records of open transactions. */
    boolean readsUncommitted(long committed) {
      return committed > stable;
    }

    /** How far a group can read. It is not to blame for a producer's open transaction. */
    long readable(long committed) {
      return readsUncommitted(committed) ? end : stable;
    }
  }

  /**
   * What makes the broker delete records.
   *
   * @param millis negative where age never does
   */
  public record Retention(long millis, boolean bySize) {}
}
