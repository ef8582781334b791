package io.hexskew.flink.source;

import static java.util.Objects.requireNonNull;

import io.hexskew.kafka.KafkaErrors;
import io.hexskew.kafka.Offsets;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.jspecify.annotations.Nullable;

/** Probes a topic again and again without blocking its reader, and knows when not to believe it. */
final class Prober {
  /** Clients retry a broker at least this often, so by then their backlog is on its way. */
  private static final long RECONNECTION = 10_000;

  /**
   * An answer may take this long, or the grace if that is longer, without counting as an outage.
   */
  private static final long SLOW = 3_000;

  private final Admin admin;
  private final ReadSpec spec;
  private final IntPredicate owned;
  private final long interval;
  private @Nullable CompletableFuture<EndOffsets> asking;
  private long asked;
  private boolean interrupted;
  private long settled;

  Prober(Admin admin, ReadSpec spec, IntPredicate owned) {
    this.admin = admin;
    this.spec = spec;
    this.owned = owned;
    interval = Math.max(100, Math.min(spec.windows().size() / 10, 500));
  }

  /**
   * A new probe, if one has come in.
   *
   * @throws CompletionException if the latest attempt failed
   */
  @Nullable EndOffsets poll() {
    long now = System.currentTimeMillis();
    if (asking == null && Math.abs(now - asked) >= interval) {
      asked = now;
      asking = ask(now).whenComplete((probe, failure) -> answered(now, failure));
    }
    if (asking == null || !asking.isDone()) {
      return null;
    }
    CompletableFuture<EndOffsets> answer = asking;
    asking = null;
    return answer.join();
  }

  /**
   * Whether the probe proves that nothing older is still to come. Right after an outage it does
   * not: producers hold records from the whole of it, and the windows would be published as empty.
   */
  boolean isProof(EndOffsets probe) {
    return spec.bounded() || probe.time() >= settled;
  }

  /** Runs on the admin client's thread, before the future that {@link #poll} reads completes. */
  private void answered(long askedAt, @Nullable Throwable failure) {
    long now = System.currentTimeMillis();
    long grace = spec.grace().toMillis();
    boolean wasInterrupted = interrupted;
    interrupted = failure != null && !KafkaErrors.isMissingTopic(failure);
    if (wasInterrupted || now - askedAt > Math.max(grace, SLOW)) {
      settled = now + Math.max(grace, RECONNECTION);
    }
  }

  private CompletableFuture<EndOffsets> ask(long time) {
    String topic = spec.topic();
    return admin
        .describeTopics(List.of(topic))
        .allTopicNames()
        .toCompletionStage()
        .toCompletableFuture()
        .thenCompose(described -> ends(time, requireNonNull(described.get(topic))));
  }

  private CompletionStage<EndOffsets> ends(long time, TopicDescription topic) {
    int partitions = topic.partitions().size();
    List<Integer> mine = IntStream.range(0, partitions).filter(owned).boxed().toList();
    return Offsets.ask(admin, topic.name(), mine, unused -> OffsetSpec.latest())
        .thenApply(
            ends ->
                new EndOffsets(
                    time, topic.topicId().toString(), partitions, Offsets.offsets(ends)));
  }
}
