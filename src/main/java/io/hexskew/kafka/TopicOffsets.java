package io.hexskew.kafka;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/**
 * Offset look-ups on one topic. They see uncommitted records too, so "the end" is the high
 * watermark, and an open transaction keeps a {@code read_committed} reader short of it.
 *
 * @param inSeconds the topic's records are stamped in seconds
 */
public record TopicOffsets(KafkaAdmin admin, String topic, boolean inSeconds) {

  public TopicOffsets inSeconds(boolean seconds) {
    return new TopicOffsets(admin, topic, seconds);
  }

  public Map<Integer, Long> earliest(Collection<Integer> partitions) {
    return offsets(find(partitions, unused -> OffsetSpec.earliest()));
  }

  public Map<Integer, Long> latest(Collection<Integer> partitions) {
    return offsets(find(partitions, unused -> OffsetSpec.latest()));
  }

  /** The offset of each partition's first record stamped {@code time} or later, or else its end. */
  public Map<Integer, Long> at(Collection<Integer> partitions, long time) {
    // The ends come first: a record written between the two look-ups must not be passed over.
    return at(latest(partitions), time);
  }

  /** The same, for partitions whose ends are known. */
  public Map<Integer, Long> at(Map<Integer, Long> ends, long time) {
    return orEnds(firstSince(ends.keySet(), unused -> time), ends);
  }

  /** The offsets that a look-up by time found, and the ends where it found none. */
  public static Map<Integer, Long> orEnds(
      Map<Integer, ListOffsetsResultInfo> answers, Map<Integer, Long> ends) {
    Map<Integer, Long> found = new HashMap<>(ends);
    answers.forEach(
        (partition, first) -> {
          if (first.offset() >= 0) {
            found.put(partition, first.offset());
          }
        });
    return found;
  }

  /**
   * Each partition's first record stamped at its time or later, with its timestamp as it is stored.
   */
  public Map<Integer, ListOffsetsResultInfo> firstSince(
      Collection<Integer> partitions, IntToLongFunction time) {
    return find(partitions, p -> since(time.applyAsLong(p)));
  }

  /** Asks for the first record stamped at this time or later. */
  public OffsetSpec since(long time) {
    int unit = inSeconds ? 1000 : 1;
    return OffsetSpec.forTimestamp((Math.max(0, time) + unit - 1) / unit);
  }

  /** The answers by partition. Offset and timestamp are -1 where no record fits. */
  public Map<Integer, ListOffsetsResultInfo> find(
      Collection<Integer> partitions, IntFunction<OffsetSpec> wanted) {
    if (partitions.isEmpty()) {
      return Map.of();
    }
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    partitions.forEach(p -> request.put(new TopicPartition(topic, p), wanted.apply(p)));
    CompletableFuture<Map<Integer, ListOffsetsResultInfo>> answer =
        admin.listOffsets(request, IsolationLevel.READ_UNCOMMITTED).get(topic);
    return await(requireNonNull(answer), request.values());
  }

  /** Waits for the answer to these questions, and explains a failure. */
  public Map<Integer, ListOffsetsResultInfo> await(
      CompletableFuture<Map<Integer, ListOffsetsResultInfo>> answer, Collection<OffsetSpec> asked) {
    try {
      return admin.get(answer, "look up the offsets of topic " + topic);
    } catch (UnreachableException e) {
      throw KafkaAdmin.isLookUp(asked) ? KafkaErrors.slowLookUp(admin.access(), topic) : e;
    }
  }

  public static Map<Integer, Long> offsets(Map<Integer, ListOffsetsResultInfo> answers) {
    Map<Integer, Long> offsets = new HashMap<>();
    answers.forEach((partition, answer) -> offsets.put(partition, answer.offset()));
    return offsets;
  }
}
