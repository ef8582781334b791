package io.hexskew.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * One consumer group's finding and its evidence: a line of {@code why --json}. What is not known is
 * null.
 *
 * @param summary the finding and the next step, in sentences
 * @param seconds how far the group is behind on its worst partition
 * @param offset the group's commit on that partition
 * @param member who holds that partition: its instance id, or else its client id
 * @param inRate the records a second that reach that member, over all of the group's topics
 * @param outRate the records a second that it handles; its capacity while it has a backlog
 * @param topKey the busiest key of that partition's backlog
 * @param trend of the lag; null while the group keeps up
 */
@JsonInclude(JsonInclude.Include.ALWAYS)
public record GroupDiagnosis(
    String group,
    GroupFinding finding,
    String summary,
    @Nullable Double seconds,
    @Nullable String topic,
    @Nullable Integer partition,
    @Nullable Long offset,
    @Nullable String member,
    @Nullable Double inRate,
    @Nullable Double outRate,
    @Nullable Double catchUpSeconds,
    @Nullable Integer members,
    @Nullable Integer membersNeeded,
    @Nullable String topKey,
    @Nullable Double topKeyShare,
    @Nullable String place,
    @Nullable SplitBy splitBy,
    @Nullable Trend trend) {

  /** Where the lag is going. */
  public enum Trend {
    RISING,
    STEADY,
    FALLING
  }

  /** A group of which nothing is known but why it cannot be judged. */
  public static GroupDiagnosis unknown(String group, String summary) {
    return new GroupDiagnosis(
        group,
        GroupFinding.UNKNOWN,
        summary,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null);
  }

  /** With one more sentence in its summary. */
  public GroupDiagnosis saying(String sentence) {
    return with(summary + " " + sentence, topKey, topKeyShare, place, splitBy);
  }

  public GroupDiagnosis withBacklog(
      String key, double share, @Nullable String where, @Nullable SplitBy split) {
    return with(summary, key, share, where, split);
  }

  private GroupDiagnosis with(
      String text,
      @Nullable String key,
      @Nullable Double share,
      @Nullable String where,
      @Nullable SplitBy split) {
    return new GroupDiagnosis(
        group,
        finding,
        text,
        seconds,
        topic,
        partition,
        offset,
        member,
        inRate,
        outRate,
        catchUpSeconds,
        members,
        membersNeeded,
        key,
        share,
        where,
        split,
        trend);
  }
}
