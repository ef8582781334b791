package io.hexskew.kafka;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/**
 * Offset look-ups on one topic. They see uncommitted records too, so "the end" is the high
 * watermark, and an open transaction keeps a {@code read_committed} reader short of it.
 */
public record Offsets(Admin admin, KafkaAccess access, String topic) {

  public Map<Integer, Long> earliest(Collection<Integer> partitions) {
    return offsets(find(partitions, unused -> OffsetSpec.earliest()));
  }

  public Map<Integer, Long> latest(Collection<Integer> partitions) {
    return offsets(find(partitions, unused -> OffsetSpec.latest()));
  }

  /** The offset of each partition's first record stamped {@code time} or later, or else its end. */
  public Map<Integer, Long> at(Collection<Integer> partitions, long time) {
    // The ends come first: a record written between the two look-ups must not be passed over.
    Map<Integer, Long> found = latest(partitions);
    find(partitions, unused -> OffsetSpec.forTimestamp(Math.max(0, time)))
        .forEach(
            (partition, first) -> {
              if (first.offset() >= 0) {
                found.put(partition, first.offset());
              }
            });
    return found;
  }

  /** The answers by partition. Offset and timestamp are -1 where no record fits. */
  public Map<Integer, ListOffsetsResultInfo> find(
      Collection<Integer> partitions, IntFunction<OffsetSpec> wanted) {
    return KafkaErrors.get(
        ask(admin, topic, partitions, wanted), access, "look up the offsets of topic " + topic);
  }

  public static CompletableFuture<Map<Integer, ListOffsetsResultInfo>> ask(
      Admin admin, String topic, Collection<Integer> partitions, IntFunction<OffsetSpec> wanted) {
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    partitions.forEach(p -> request.put(new TopicPartition(topic, p), wanted.apply(p)));
    return admin
        .listOffsets(request)
        .all()
        .toCompletionStage()
        .toCompletableFuture()
        .thenApply(
            answers ->
                answers.entrySet().stream()
                    .collect(Collectors.toMap(e -> e.getKey().partition(), Map.Entry::getValue)));
  }

  public static Map<Integer, Long> offsets(Map<Integer, ListOffsetsResultInfo> answers) {
    Map<Integer, Long> offsets = new HashMap<>();
    answers.forEach((partition, answer) -> offsets.put(partition, answer.offset()));
    return offsets;
  }
}
