package io.hexskew.read;

import static java.util.Objects.requireNonNull;

import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.TopicOffsets;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntPredicate;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/**
 * Asks for the ends of many topics in two requests, without blocking. Each has an answer of its
 * own.
 */
record EndOffsetsProbe(KafkaAdmin admin, Clock clock) {

  /** {@code owned} tells, by topic, which partitions to ask about. */
  Map<String, CompletableFuture<EndOffsets>> ask(Map<String, IntPredicate> owned) {
    long time = clock.millis();
    Map<String, CompletableFuture<TopicDescription>> described =
        new HashMap<>(admin.describe(owned.keySet()));
    described.replaceAll((topic, answer) -> answer.thenApply(KafkaAdmin::requireLeaders));
    CompletableFuture<Map<String, CompletableFuture<Map<Integer, ListOffsetsResultInfo>>>> listed =
        CompletableFuture.allOf(described.values().toArray(CompletableFuture<?>[]::new))
            .handle((done, someFailure) -> listEnds(described, owned));
    Map<String, CompletableFuture<EndOffsets>> answers = new HashMap<>();
    described.forEach(
        (topic, description) ->
            answers.put(
                topic,
                description.thenCompose(
                    found ->
                        listed
                            .thenCompose(
                                all ->
                                    all.getOrDefault(
                                        topic, CompletableFuture.completedFuture(Map.of())))
                            .thenApply(ends -> answer(time, found, ends)))));
    return answers;
  }

  private Map<String, CompletableFuture<Map<Integer, ListOffsetsResultInfo>>> listEnds(
      Map<String, CompletableFuture<TopicDescription>> described, Map<String, IntPredicate> owned) {
    Map<TopicPartition, OffsetSpec> wanted = new HashMap<>();
    described.forEach(
        (topic, description) -> {
          int partitions =
              description.isCompletedExceptionally() ? 0 : description.join().partitions().size();
          for (int p = 0; p < partitions; p++) {
            if (requireNonNull(owned.get(topic)).test(p)) {
              wanted.put(new TopicPartition(topic, p), OffsetSpec.latest());
            }
          }
        });
    return admin.listOffsets(wanted, IsolationLevel.READ_UNCOMMITTED);
  }

  private EndOffsets answer(
      long time, TopicDescription topic, Map<Integer, ListOffsetsResultInfo> ends) {
    return new EndOffsets(
        time,
        clock.millis(),
        String.valueOf(topic.topicId()),
        topic.partitions().size(),
        TopicOffsets.offsets(ends));
  }
}
