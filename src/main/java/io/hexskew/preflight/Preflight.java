package io.hexskew.preflight;

import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.KafkaErrors;
import io.hexskew.kafka.PartitionSampler;
import io.hexskew.launch.spec.KafkaInput;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.kafka.common.errors.InterruptException;

/**
 * The checks of several topics, of which each passes or fails on its own.
 *
 * @param refused for each topic that failed, an exception whose message names the cause
 */
public record Preflight(
    SortedMap<String, TopicStart> passed, SortedMap<String, RuntimeException> refused) {
  /** A check mostly waits for the brokers. */
  private static final int THREADS = 6;

  private static final int BATCH = 60;

  public static Preflight none() {
    return new Preflight(new TreeMap<>(), new TreeMap<>());
  }

  public static Preflight of(
      KafkaAdmin admin, KafkaInput input, Collection<String> topics, Instant now) {
    Preflight result = new Preflight(new ConcurrentSkipListMap<>(), new ConcurrentSkipListMap<>());
    List<String> all = List.copyOf(topics);
    int size = Math.min(BATCH, all.size() / THREADS + 1);
    Queue<List<String>> waiting = new ConcurrentLinkedQueue<>();
    for (int first = 0; first < all.size(); first += size) {
      waiting.add(all.subList(first, Math.min(all.size(), first + size)));
    }
    Callable<Preflight> worker = () -> result.check(waiting, admin, input, now);
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      for (Future<Preflight> done :
          threads.invokeAll(Collections.nCopies(Math.min(THREADS, topics.size()), worker))) {
        admin.get(done, "check the topics");
      }
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } finally {
      waiting.clear();
      threads.shutdownNow();
    }
    return result;
  }

  private Preflight check(
      Queue<List<String>> waiting, KafkaAdmin admin, KafkaInput input, Instant now) {
    try (PartitionSampler sampler = new PartitionSampler(input.access())) {
      PlacementSurvey survey = new PlacementSurvey(admin, sampler);
      for (List<String> topics; (topics = waiting.poll()) != null; ) {
        TopicBatch batch = new TopicBatch(admin, topics);
        for (String topic : topics) {
          if (Thread.currentThread().isInterrupted()) {
            return this;
          }
          RangeRequest request = new RangeRequest(input, input.options().of(topic), now);
          try {
            passed.put(topic, TopicPreflight.check(batch, sampler, survey, topic, request));
          } catch (RuntimeException e) {
            refused.put(topic, KafkaErrors.explain(e, input.access(), "read topic " + topic));
          }
        }
      }
    }
    return this;
  }
}
