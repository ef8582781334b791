package io.hexskew.flink.source;

import static java.util.Objects.requireNonNull;

import io.hexskew.count.LocalAggregator;
import io.hexskew.flink.source.TopicLookup.Step;
import io.hexskew.flink.source.TopicLookup.Task;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.KafkaErrors;
import io.hexskew.kafka.PartitionSampler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;

/**
 * Takes some topics a few windows further, with one request for the same step of all. It blocks.
 */
final class LookupTurn implements Runnable {
  /** After this long no further window is begun, so that results go out and others have a turn. */
  private static final long LENGTH = Duration.ofMillis(200).toNanos();

  /** A topic whose look-up takes longer, as on tiered storage, goes on in a later turn. */
  private static final Duration PATIENCE = Duration.ofMillis(500);

  private final KafkaAdmin admin;
  private final PartitionSampler sampler;
  private final Map<TopicLookup, Task> going;
  private final List<TopicLookup> all;

  LookupTurn(KafkaAdmin admin, PartitionSampler sampler, Map<TopicLookup, Task> topics) {
    this.admin = admin;
    this.sampler = sampler;
    going = new LinkedHashMap<>(topics);
    all = List.copyOf(topics.keySet());
  }

  @Override
  public void run() {
    long began = System.nanoTime();
    while (!going.isEmpty()) {
      boolean over =
          System.nanoTime() - began > LENGTH
              || all.stream().mapToLong(TopicLookup::rows).sum() > LocalAggregator.FULL / 2;
      Map<TopicPartition, OffsetSpec> questions = new HashMap<>();
      List<PartitionSampler.Read> reads = new ArrayList<>();
      going.keySet().removeIf(topic -> !step(topic, over, questions, reads));
      ask(questions);
      fetch(reads);
      awaitAnswers();
    }
  }

  /** Returns whether the topic stays in this turn. */
  private boolean step(
      TopicLookup topic,
      boolean over,
      Map<TopicPartition, OffsetSpec> questions,
      List<PartitionSampler.Read> reads) {
    try {
      Step step = topic.step(requireNonNull(going.get(topic)));
      if (step instanceof Step.Ask ask) {
        ask.questions().forEach((p, q) -> questions.put(new TopicPartition(topic.topic(), p), q));
      } else if (step instanceof Step.Fetch fetch) {
        reads.addAll(fetch.reads());
      }
      return !(step instanceof Step.Rest rest) || (rest.more() && !over);
    } catch (InterruptException e) {
      throw e;
    } catch (RuntimeException e) {
      return topic.failed(e);
    }
  }

  private void ask(Map<TopicPartition, OffsetSpec> questions) {
    if (!questions.isEmpty()) {
      var answers = admin.listOffsets(questions, IsolationLevel.READ_UNCOMMITTED);
      going.keySet().stream()
          .filter(topic -> answers.containsKey(topic.topic()))
          .forEach(topic -> topic.asked(requireNonNull(answers.get(topic.topic()))));
    }
  }

  private void fetch(List<PartitionSampler.Read> reads) {
    PartitionSampler.Outcome outcome = sampler.readAll(reads);
    for (TopicLookup topic : List.copyOf(going.keySet())) {
      RuntimeException failure = outcome.failed().get(topic.topic());
      if (failure instanceof KafkaException) {
        failure = KafkaErrors.explain(failure, admin.access(), "read topic " + topic.topic());
      }
      if (failure != null && !topic.failed(failure)) {
        going.remove(topic);
      } else if (outcome.expired().contains(topic.topic())) {
        topic.expired();
      }
    }
  }

  private void awaitAnswers() {
    try {
      CompletableFuture.allOf(
              going.keySet().stream()
                  .map(TopicLookup::awaited)
                  .toArray(CompletableFuture<?>[]::new))
          .get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException someNotAnswered) {
      // A topic meets its own failure in its next step.
      going.keySet().removeIf(topic -> !topic.awaited().isDone());
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }
}
