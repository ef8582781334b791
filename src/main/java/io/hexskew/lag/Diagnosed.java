package io.hexskew.lag;

import io.hexskew.model.GroupDiagnosis;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * A group's diagnosis, and what follows from it for each of its topics.
 *
 * @param behind by topic, the partitions that are behind
 * @param members by topic, who holds the partition that is furthest behind
 * @param left topics on which the group is behind because it no longer reads them
 */
record Diagnosed(
    GroupDiagnosis diagnosis,
    SortedMap<String, List<Integer>> behind,
    Map<String, String> members,
    Set<String> left,
    @Nullable Double capacity) {

  boolean isStoppedOn(String topic) {
    return !diagnosis.finding().isRunning() || left.contains(topic);
  }
}
