package io.hexskew.read;

import io.hexskew.read.Split.Seen;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.Uuid;

/**
 * Tells a topic from a later one of the same name. Its id does that, but some brokers give none,
 * and an upgrade gives one to a topic that had none. Without ids, a topic is new if it has shrunk.
 */
final class TopicIdentity {
  private static final String NO_ID = Uuid.ZERO_UUID.toString();

  /** For this long, a broker may not have heard that partitions were added. */
  private static final long METADATA_LAG = Duration.ofMinutes(1).toMillis();

  /** An offset that each partition is known to have reached. */
  private final Map<Integer, Long> reached = new HashMap<>();

  private long grewAt = Long.MIN_VALUE;
  private boolean wasMissing;

  void reached(int partition, long offset) {
    reached.put(partition, offset);
  }

  /** A broker has said that there is no such topic. One that has only just started may say so. */
  void missing() {
    wasMissing = true;
  }

  /** Whether these ends are those of another topic than the one that was last seen. */
  boolean isAnother(Seen seen, EndOffsets ends) {
    if (haveIds(seen, ends)) {
      return !seen.topicId().equals(ends.topicId());
    }
    if (ends.partitions() < seen.partitions()) {
      return wasMissing || ends.time() - METADATA_LAG > grewAt;
    }
    // An unclean leader election also takes a log back, but only by its tail.
    int share = wasMissing ? 1 : 2;
    return ends.ends().entrySet().stream()
        .anyMatch(end -> end.getValue() * share < reached.getOrDefault(end.getKey(), 0L));
  }

  /** The topic was away and has no id, so it may be a new one that has already outgrown the old. */
  boolean isInDoubt(Seen seen, EndOffsets ends) {
    return wasMissing && !haveIds(seen, ends);
  }

  /** These ends have been taken in. */
  void followed(EndOffsets ends, boolean grew) {
    reached.clear();
    reached.putAll(ends.ends());
    grewAt = grew ? ends.time() : grewAt;
    wasMissing = false;
  }

  static boolean haveIds(Seen seen, EndOffsets ends) {
    return !seen.topicId().equals(NO_ID) && !ends.topicId().equals(NO_ID);
  }
}
