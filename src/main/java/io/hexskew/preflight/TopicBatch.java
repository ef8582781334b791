package io.hexskew.preflight;

import static java.util.Objects.requireNonNull;

import io.hexskew.count.Timestamps;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.Retention;
import io.hexskew.kafka.TopicOffsets;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/**
 * Topics that are checked one after another. What the first asks of the brokers is asked for all,
 * so that a thousand topics take few requests. A topic whose answer fails asks again alone.
 */
final class TopicBatch {
  private final KafkaAdmin admin;
  private final Map<String, CompletableFuture<TopicDescription>> described;
  private final Map<String, CompletableFuture<Retention>> retention;
  private final Map<String, CompletableFuture<Boolean>> tiered;
  private final Map<Object, Map<String, CompletableFuture<Map<Integer, ListOffsetsResultInfo>>>>
      answers = new HashMap<>();

  TopicBatch(KafkaAdmin admin, Collection<String> topics) {
    this.admin = admin;
    described = new HashMap<>(admin.describe(topics));
    described.replaceAll((topic, answer) -> answer.thenApply(KafkaAdmin::requireLeaders));
    retention = admin.retention(topics);
    tiered = admin.tiered(topics);
  }

  TopicOffsets offsets(String topic) {
    return admin.offsets(topic);
  }

  TopicDescription describe(String topic) {
    return admin.get(requireNonNull(described.get(topic)), "read topic " + topic);
  }

  Retention retention(String topic) {
    return admin.get(requireNonNull(retention.get(topic)), "read the settings of topic " + topic);
  }

  /** False where the brokers do not tell. */
  boolean isTiered(String topic) {
    return admin.get(requireNonNull(tiered.get(topic)), "read the settings of topic " + topic);
  }

  Map<Integer, Long> earliest(String topic) {
    return TopicOffsets.offsets(find(topic, "earliest", OffsetSpec.earliest()));
  }

  Map<Integer, Long> latest(String topic) {
    return TopicOffsets.offsets(find(topic, "latest", OffsetSpec.latest()));
  }

  /** As {@link TopicOffsets#firstSince}, for a time that the other topics will ask about too. */
  Map<Integer, ListOffsetsResultInfo> firstSince(String topic, long time) {
    return find(topic, time, OffsetSpec.forTimestamp(Math.max(0, time)));
  }

  /**
   * Each partition's first record with a timestamp. No other topic's remote data is touched for it.
   */
  Map<Integer, ListOffsetsResultInfo> first(String topic) {
    return find(
        topic, "first", OffsetSpec.forTimestamp(Timestamps.LEAST), other -> !isTiered(other));
  }

  private Map<Integer, ListOffsetsResultInfo> find(String topic, Object question, OffsetSpec spec) {
    return find(topic, question, spec, other -> true);
  }

  private Map<Integer, ListOffsetsResultInfo> find(
      String topic, Object question, OffsetSpec spec, Predicate<String> alsoFor) {
    CompletableFuture<Map<Integer, ListOffsetsResultInfo>> answer =
        described.size() == 1
            ? null
            : answers.computeIfAbsent(question, unused -> askForAll(spec, alsoFor)).get(topic);
    return answer == null || answer.isCompletedExceptionally()
        ? offsets(topic).find(partitions(describe(topic)), unused -> spec)
        : answer.join();
  }

  /** Waits for every answer, so that each topic's come in the order of the questions. */
  private Map<String, CompletableFuture<Map<Integer, ListOffsetsResultInfo>>> askForAll(
      OffsetSpec spec, Predicate<String> asked) {
    await(described.values());
    Map<TopicPartition, OffsetSpec> wanted = new HashMap<>();
    described.forEach(
        (topic, description) -> {
          if (!description.isCompletedExceptionally() && asked.test(topic)) {
            partitions(description.join())
                .forEach(p -> wanted.put(new TopicPartition(topic, p), spec));
          }
        });
    Map<String, CompletableFuture<Map<Integer, ListOffsetsResultInfo>>> found =
        admin.listOffsets(wanted, IsolationLevel.READ_UNCOMMITTED);
    await(found.values());
    return found;
  }

  private void await(Collection<? extends CompletableFuture<?>> calls) {
    admin.get(
        CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new))
            .handle((done, failure) -> true),
        "check the topics");
  }

  private static List<Integer> partitions(TopicDescription topic) {
    return IntStream.range(0, topic.partitions().size()).boxed().toList();
  }
}
