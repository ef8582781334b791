package io.hexskew.key.format;

import io.hexskew.key.format.SchemaRegistry.Answer;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The schemas that one reader's topics use. Look-ups run on threads of their own, so that a slow
 * registry holds up only the topics that wait for it. Those threads end when idle.
 */
public final class SchemaCache {
  private static final Logger LOG = LoggerFactory.getLogger(SchemaCache.class);

  /** How long a failure is cached before the registry is asked again. */
  private static final Duration RETRY = Duration.ofSeconds(2);

  /** The same for a schema that it does not have, which a replica may yet receive. */
  private static final Duration RETRY_UNKNOWN = Duration.ofMinutes(1);

  /** A subject gets at most this many unknown ids looked up in that time. */
  static final int MOST_UNKNOWN = 10;

  private static final int MOST_SCHEMAS = 10_000;
  private static final int THREADS = 4;

  private final Clock clock;
  private final Executor executor;
  private final Map<String, Subject> subjects = new HashMap<>();

  /** Look-ups since the cache was last emptied. */
  private int started;

  /** Thrown in place of a schema that is on its way. Read the record again once it is here. */
  public static final class Pending extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private final transient CompletableFuture<?> lookUp;

    private Pending(CompletableFuture<?> lookUp) {
      super("A schema is being looked up.", null, false, false);
      this.lookUp = lookUp;
    }

    public boolean isOver() {
      return lookUp.isDone();
    }
  }

  /** The schemas of one topic's keys, or of its values. */
  private static final class Subject {
    private final Map<String, LookUp> lookUps = new HashMap<>();

    /** The look-up that has yet to count towards the limit. The next one waits for it. */
    private @Nullable LookUp open;

    private int unknown;
    private long unknownUntil = Long.MIN_VALUE;
    private @Nullable Answer lastUnknown;
  }

  private static final class LookUp {
    private final CompletableFuture<Answer> result;

    /** A failure's is counted from when it was first taken, so that none goes unseen. */
    private long expires = Long.MAX_VALUE;

    LookUp(CompletableFuture<Answer> result) {
      this.result = result;
    }
  }

  public SchemaCache(Clock clock) {
    this.clock = clock;
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            THREADS,
            THREADS,
            1,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            task -> {
              Thread thread = new Thread(task, "hexskew-schema-lookup");
              thread.setDaemon(true);
              return thread;
            });
    pool.allowCoreThreadTimeOut(true);
    executor = pool;
  }

  /** For a caller with nothing else to do: reads, and waits for each schema that this needs. */
  public static <T> T awaiting(Supplier<T> read) {
    while (true) {
      try {
        return read.get();
      } catch (Pending pending) {
        pending.lookUp.exceptionally(thrownByTheNextRead -> null).join();
      }
    }
  }

  Clock clock() {
    return clock;
  }

  /** The schema at a path such as {@code ids/7}. Throws {@link Pending}, or why asking failed. */
  synchronized Answer schema(RegistryAccess registry, String subjectName, String path) {
    if (started >= MOST_SCHEMAS) {
      started = 0;
      subjects.clear();
    }
    Subject subject =
        subjects.computeIfAbsent(registry.url() + " " + subjectName, unused -> new Subject());
    long now = clock.millis();
    settle(subject, now);
    LookUp lookUp = subject.lookUps.get(path);
    if (lookUp == null || now >= lookUp.expires) {
      if (subject.open != null) {
        throw new Pending(subject.open.result);
      }
      if (subject.lastUnknown != null
          && subject.unknown >= MOST_UNKNOWN
          && now < subject.unknownUntil) {
        return subject.lastUnknown;
      }
      started++;
      lookUp =
          new LookUp(
              CompletableFuture.supplyAsync(
                  () -> new SchemaRegistry(registry).schema(subjectName, path), executor));
      subject.lookUps.put(path, lookUp);
      subject.open = lookUp;
    }
    if (!lookUp.result.isDone()) {
      throw new Pending(lookUp.result);
    }
    try {
      return lookUp.result.join();
    } catch (CompletionException e) {
      lookUp.expires = Math.min(lookUp.expires, now + RETRY.toMillis());
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Counts an unknown id, also where the record that named it is never read again. */
  private static void settle(Subject subject, long now) {
    LookUp open = subject.open;
    if (open == null || !open.result.isDone()) {
      return;
    }
    subject.open = null;
    if (!open.result.isCompletedExceptionally() && open.result.join().schema() == null) {
      open.expires = now + RETRY_UNKNOWN.toMillis();
      countUnknown(subject, open.result.join(), now);
    }
  }

  private static void countUnknown(Subject subject, Answer answer, long now) {
    if (subject.lastUnknown == null) {
      LOG.warn("{} Records that name such a schema are counted without it.", answer.problem());
    }
    if (now >= subject.unknownUntil) {
      subject.unknown = 0;
      subject.unknownUntil = now + RETRY_UNKNOWN.toMillis();
    }
    subject.unknown++;
    subject.lastUnknown = answer;
  }
}
