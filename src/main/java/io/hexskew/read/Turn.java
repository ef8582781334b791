package io.hexskew.read;

import static java.util.Objects.requireNonNull;

import io.hexskew.count.LocalAggregator;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.KafkaErrors;
import io.hexskew.kafka.PartitionSampler;
import io.hexskew.kafka.PartitionSampler.Read;
import io.hexskew.kafka.TopicOffsets;
import io.hexskew.read.TopicWindows.Task;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;

/**
 * Counts the next windows of some topics, in phases that each take one request for all of them:
 * look up where the window ends, check the answers against the records, read what the topic's
 * policy wants, and count. It blocks. A topic that fails drops out, and the others go on.
 */
final class Turn implements Runnable {
  /** After this long no further window is begun, so that results go out and others have a turn. */
  private static final long LENGTH = Duration.ofMillis(200).toNanos();

  /** A topic whose look-up takes longer, as on tiered storage, goes on in a later turn. */
  private static final Duration PATIENCE = Duration.ofMillis(500);

  private final KafkaAdmin admin;
  private final PartitionSampler sampler;
  private final Map<TopicWindows, Task> tasks;

  Turn(KafkaAdmin admin, PartitionSampler sampler, Map<TopicWindows, Task> tasks) {
    this.admin = admin;
    this.sampler = sampler;
    this.tasks = tasks;
  }

  @Override
  public void run() {
    long began = System.nanoTime();
    measure();
    List<TopicWindows> topics = withWork(tasks.keySet());
    do {
      topics = lookUpEnds(topics);
      Map<TopicWindows, WindowEnds.Check> checks = beginChecks(topics);
      read(checks, WindowEnds.Check::next);
      Map<TopicWindows, TopicWindows.Sampling> samplings = map(checks, TopicWindows::beginSampling);
      read(samplings, TopicWindows.Sampling::next);
      samplings.forEach((topic, sampling) -> attempt(topic, sampling::count));
      topics = withWork(topics);
    } while (!topics.isEmpty() && System.nanoTime() - began < LENGTH && !isFull());
  }

  private void measure() {
    Map<TopicWindows, TopicWindows.Measuring> measuring = map(tasks, TopicWindows::beginMeasuring);
    read(measuring, TopicWindows.Measuring::next);
    measuring.values().forEach(TopicWindows.Measuring::finish);
  }

  /** Returns the topics whose answers have come. */
  private List<TopicWindows> lookUpEnds(List<TopicWindows> topics) {
    Map<TopicPartition, OffsetSpec> questions = new HashMap<>();
    topics.forEach(topic -> questions.putAll(topic.questions(task(topic))));
    var answers = admin.listOffsets(questions, IsolationLevel.READ_UNCOMMITTED);
    topics.forEach(topic -> Optional.ofNullable(answers.get(topic.name())).ifPresent(topic::await));
    try {
      CompletableFuture.allOf(answers.values().toArray(CompletableFuture<?>[]::new))
          .get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException someUnanswered) {
      // A topic meets its own failure when it takes its answer.
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
    return topics.stream().filter(topic -> !topic.isWaiting()).toList();
  }

  /** The logs' starts are asked for last, so that they show any loss that the look-ups met. */
  private Map<TopicWindows, WindowEnds.Check> beginChecks(List<TopicWindows> topics) {
    Map<TopicWindows, Map<Integer, ListOffsetsResultInfo>> answers = new LinkedHashMap<>();
    topics.forEach(topic -> attempt(topic, () -> answers.put(topic, topic.takeAnswers())));
    Map<TopicPartition, OffsetSpec> questions = new HashMap<>();
    answers.forEach(
        (topic, found) ->
            found
                .keySet()
                .forEach(
                    p ->
                        questions.put(new TopicPartition(topic.name(), p), OffsetSpec.earliest())));
    var starts = admin.listOffsets(questions, IsolationLevel.READ_UNCOMMITTED);
    return map(
        answers,
        (topic, found) ->
            topic.beginCheck(
                found,
                found.isEmpty()
                    ? Map.of()
                    : TopicOffsets.offsets(
                        admin.get(
                            requireNonNull(starts.get(topic.name())),
                            "look up the offsets of topic " + topic.name()))));
  }

  /**
   * Reads in passes until no topic wants more. Removes those that fail, and those whose offsets
   * were gone, which would pass for markers: they look their window up again.
   */
  private <T> void read(Map<TopicWindows, T> topics, Function<T, List<Read>> next) {
    Map<TopicWindows, T> going = new LinkedHashMap<>(topics);
    while (!going.isEmpty()) {
      Map<TopicWindows, List<Read>> reads = map(going, (topic, phase) -> next.apply(phase));
      PartitionSampler.Outcome outcome =
          sampler.readAll(reads.values().stream().flatMap(List::stream).toList());
      for (TopicWindows topic : List.copyOf(going.keySet())) {
        RuntimeException failure = outcome.failed().get(topic.name());
        if (failure != null) {
          topic.readFailed(
              failure instanceof KafkaException
                  ? KafkaErrors.explain(failure, admin.access(), "read topic " + topic.name())
                  : failure);
        }
        if (failure != null
            || !reads.containsKey(topic)
            || outcome.expired().contains(topic.name())) {
          topics.remove(topic);
        }
        if (!topics.containsKey(topic) || reads.getOrDefault(topic, List.of()).isEmpty()) {
          going.remove(topic);
        }
      }
    }
  }

  /** Leaves out the topics for which the step fails. */
  private static <A, B> Map<TopicWindows, B> map(
      Map<TopicWindows, A> topics, BiFunction<TopicWindows, A, B> step) {
    Map<TopicWindows, B> results = new LinkedHashMap<>();
    topics.forEach(
        (topic, given) -> attempt(topic, () -> results.put(topic, step.apply(topic, given))));
    return results;
  }

  private static void attempt(TopicWindows topic, Runnable step) {
    try {
      step.run();
    } catch (InterruptException e) {
      throw e;
    } catch (RuntimeException e) {
      topic.failed(e);
    }
  }

  private List<TopicWindows> withWork(Collection<TopicWindows> topics) {
    return topics.stream().filter(topic -> topic.hasWork(task(topic))).toList();
  }

  private Task task(TopicWindows topic) {
    return requireNonNull(tasks.get(topic));
  }

  private boolean isFull() {
    return tasks.keySet().stream().mapToLong(TopicWindows::rows).sum() > LocalAggregator.FULL / 2;
  }
}
