package io.hexskew.lag;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * How long each partition keeps a record. An age limit is a setting. What a size limit comes to can
 * only be seen when it cuts a log, since sizes take a right on the whole cluster.
 *
 * @param millis the age limit; negative where there is none or it is unknown
 * @param heads by partition, on a topic with a size limit
 */
record RetentionLimits(long millis, Map<Integer, Head> heads) {
  static final RetentionLimits UNKNOWN = new RetentionLimits(-1, Map.of());

  /**
   * The start of a log.
   *
   * @param stamped the time of the record there
   * @param kept its age when the size limit made it the first
   */
  record Head(long offset, long stamped, @Nullable Long kept) {}

  RetentionLimits after(String topic, LagSample sample, TimestampLookup stamps) {
    LagSample.Retention retention = sample.retention();
    if (retention == null || !retention.bySize()) {
      return retention == null ? UNKNOWN : new RetentionLimits(retention.millis(), Map.of());
    }
    Map<TopicPartition, Long> moved = new HashMap<>();
    for (int p = 0; p < sample.logs().size(); p++) {
      LagSample.Log log = sample.logs().get(p);
      Head head = heads.get(p);
      if (log.start() < log.end() && (head == null || head.offset() != log.start())) {
        moved.put(new TopicPartition(topic, p), 0L);
      }
    }
    Map<Integer, Head> next = new HashMap<>(heads);
    if (!moved.isEmpty()) {
      stamps
          .firstSince(moved)
          .forEach(
              (p, first) -> next.put(p.partition(), head(p.partition(), first, sample, retention)));
    }
    return new RetentionLimits(retention.millis(), next);
  }

  /** The time until the partition may lose a record of this age; null if it never will. */
  @Nullable Long left(int partition, long age) {
    Head head = heads.get(partition);
    Long kept = head == null ? null : head.kept();
    long limit =
        Math.min(millis < 0 ? Long.MAX_VALUE : millis, kept == null ? Long.MAX_VALUE : kept);
    return limit == Long.MAX_VALUE ? null : Long.valueOf(Math.max(0, limit - age));
  }

  private Head head(
      int partition, TimestampLookup.Stamp first, LagSample sample, LagSample.Retention retention) {
    Head old = heads.get(partition);
    long now = sample.time();
    boolean cutBySize =
        old != null
            && first.time() < now
            && (retention.millis() < 0 || now - old.stamped() < retention.millis());
    return new Head(
        sample.logs().get(partition).start(),
        first.time(),
        cutBySize ? Long.valueOf(now - first.time()) : null);
  }
}
