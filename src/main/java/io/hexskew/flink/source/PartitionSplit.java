package io.hexskew.flink.source;

import io.hexskew.model.Notice;
import io.hexskew.read.Split;
import java.util.List;
import org.apache.flink.api.connector.source.SourceSplit;
import org.jspecify.annotations.Nullable;

/** A {@link Split}, as Flink assigns and stores it. */
public record PartitionSplit(
    int id,
    Split.Topic topic,
    Split.Seen seen,
    List<Split.Position> positions,
    Notice.@Nullable PastDay pastDay)
    implements SourceSplit {

  public static PartitionSplit of(Split split) {
    return new PartitionSplit(
        split.id(), split.topic(), split.seen(), split.positions(), split.pastDay());
  }

  public Split toSplit() {
    return new Split(id, topic, seen, positions, pastDay);
  }

  String topicName() {
    return topic.scope().topic();
  }

  String name() {
    return topicName() + "/" + id;
  }

  /**
   * The same for all. Flink uses it only for a split's watermark, which this source does not have,
   * and for seven gauges of that, which would outlast a deleted topic.
   */
  @Override
  public String splitId() {
    return "all";
  }
}
