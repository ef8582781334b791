package io.hexskew.read;

import static java.util.Objects.requireNonNull;

import java.util.Map;

/**
 * What the cluster said of a topic when asked at {@code time}. Whoever has read a partition up to
 * its end here has read all that was written to it before that time, and nothing that came after
 * {@code answered}.
 *
 * @param ends the high watermarks of one reader's partitions
 */
record EndOffsets(
    long time, long answered, String topicId, int partitions, Map<Integer, Long> ends) {

  long end(int partition) {
    return requireNonNull(ends.get(partition));
  }
}
