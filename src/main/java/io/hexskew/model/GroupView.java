package io.hexskew.model;

import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of one consumer group at one time.
 *
 * @param lag by topic, for each that it has committed to
 * @param behind by topic, the partitions that are further behind than the lag threshold
 * @param membership null where the group could not be described
 * @param capacity the records a second that a member handles; null unless one was seen to work
 *     through a backlog
 */
public record GroupView(
    GroupDiagnosis diagnosis,
    SortedMap<String, GroupLag> lag,
    SortedMap<String, List<Integer>> behind,
    @Nullable GroupMembers membership,
    @Nullable Double capacity) {

  public String group() {
    return diagnosis.group();
  }

  public List<Integer> behindOn(String topic) {
    return behind.getOrDefault(topic, List.of());
  }
}
