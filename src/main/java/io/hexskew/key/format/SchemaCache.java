package io.hexskew.key.format;

import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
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
 * registry holds up only the topics that wait for it. Those threads end when idle. Not thread-safe.
 */
public final class SchemaCache {
  private static final Logger LOG = LoggerFactory.getLogger(SchemaCache.class);

  /** How long a failure stands before the registry is asked again. */
  private static final Duration RETRY = Duration.ofSeconds(2);

  /** The same for a schema that it does not have, which a replica may yet receive. */
  private static final Duration RETRY_UNKNOWN = Duration.ofMinutes(1);

  private static final int MOST_SCHEMAS = 10_000;
  private static final int THREADS = 4;

  private final Clock clock;
  private final Executor executor;
  private final Map<String, LookUp> lookUps = new HashMap<>();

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

  private static final class LookUp {
    private final CompletableFuture<Optional<ValueSchema>> result;

    /** Counted from when the result was first taken, so that no failure goes unseen. */
    private long expires = Long.MAX_VALUE;

    LookUp(CompletableFuture<Optional<ValueSchema>> result) {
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

  /** Null where the registry has no such schema. Throws {@link Pending}, or why asking failed. */
  @Nullable ValueSchema schema(RegistryAccess registry, String path) {
    String url = registry.url() + "/schemas/" + path;
    LookUp lookUp = lookUps.get(url);
    if (lookUp == null || clock.millis() >= lookUp.expires) {
      if (lookUps.size() >= MOST_SCHEMAS) {
        lookUps.values().removeIf(old -> old.result.isDone());
      }
      lookUp =
          new LookUp(
              CompletableFuture.supplyAsync(
                  () -> new SchemaRegistry(registry).schema(path), executor));
      lookUps.put(url, lookUp);
    }
    if (!lookUp.result.isDone()) {
      throw new Pending(lookUp.result);
    }
    try {
      Optional<ValueSchema> schema = lookUp.result.join();
      if (schema.isEmpty() && lookUp.expires == Long.MAX_VALUE) {
        LOG.warn("There is no schema at {}, so values that name it give no position.", url);
        lookUp.expires = clock.millis() + RETRY_UNKNOWN.toMillis();
      }
      return schema.orElse(null);
    } catch (CompletionException e) {
      lookUp.expires = Math.min(lookUp.expires, clock.millis() + RETRY.toMillis());
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
