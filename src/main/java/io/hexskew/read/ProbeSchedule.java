package io.hexskew.read;

import io.hexskew.kafka.KafkaErrors;
import io.hexskew.model.Tumbling;
import io.hexskew.skew.ScoringConfig;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** When to ask for one topic's end offsets, and which answers may close windows. */
final class ProbeSchedule {
  /** Clients retry a broker at least this often, so by then their backlog is on its way. */
  private static final long RECONNECTION = 10_000;

  /**
   * An answer may take this long, or the grace if that is longer, without counting as an outage.
   */
  private static final long SLOW = 3_000;

  /** A reader probes at least this often, unless the job has many. */
  private static final long USUAL_INTERVAL = 5_000;

  /** A job's readers share one probe in this time, though each probes ten times a window. */
  private static final long JOB_INTERVAL = 500;

  private final Tumbling windows;
  private final Tumbling intervals;
  private final long grace;
  private final boolean live;
  private @Nullable CompletableFuture<EndOffsets> pending;
  private long next;

  /** Right after an outage producers still hold records from all of it, so ends prove nothing. */
  private long provesFrom;

  private boolean interrupted;

  ProbeSchedule(ScoringConfig config, int readers) {
    windows = config.windows();
    long shared = Math.max(USUAL_INTERVAL, readers * JOB_INTERVAL);
    intervals = new Tumbling(Math.max(100, Math.min(windows.size() / 10, shared)));
    grace = config.grace().toMillis();
    live = config.live();
  }

  /** Forgets a pending probe, and makes the next one due at once. */
  void restart() {
    pending = null;
    next = 0;
  }

  /** Never while an answer is awaited. */
  long due() {
    return pending == null ? next : Long.MAX_VALUE;
  }

  boolean isPending() {
    return pending != null;
  }

  /** Probes come at each window's end, when its grace is over, and now and then in between. */
  void asked(CompletableFuture<EndOffsets> answer, long now) {
    pending = answer;
    next =
        Math.min(intervals.end(now), Math.min(windows.end(now), windows.end(now - grace) + grace));
  }

  /**
   * The answer to the last probe, once it has come.
   *
   * @throws CompletionException where it failed
   */
  Optional<EndOffsets> take() {
    CompletableFuture<EndOffsets> answer = pending;
    if (answer == null || !answer.isDone()) {
      return Optional.empty();
    }
    pending = null;
    try {
      return Optional.of(answer.join());
    } catch (CompletionException e) {
      interrupted = !KafkaErrors.isMissingTopic(e);
      throw e;
    }
  }

  /** Whether these ends, the latest, may close windows. */
  boolean proves(EndOffsets ends) {
    if (interrupted || ends.answered() - ends.time() > Math.max(grace, SLOW)) {
      provesFrom = ends.answered() + Math.max(grace, RECONNECTION);
      interrupted = false;
    }
    return !live || ends.time() >= provesFrom;
  }
}
