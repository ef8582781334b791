package io.hexskew.kafka.lag;

import io.hexskew.kafka.KafkaAccess;
import io.hexskew.kafka.KafkaErrors;
import io.hexskew.lag.LagState;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.admin.Admin;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Samples and judges one topic's lag on a thread of its own. Whatever goes wrong there makes lag
 * unknown until it comes right, and reaches nobody else.
 */
public final class LagSampler implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LagSampler.class);

  /** A problem that lasts is logged this often. */
  private static final long REMINDER = Duration.ofMinutes(10).toMillis();

  private final LagSpec spec;
  private final Clock clock = Clock.systemUTC();
  private final ScheduledExecutorService thread;
  private final AtomicReference<LagState.@Nullable Step> latest = new AtomicReference<>();
  private final Map<String, Long> logged = new HashMap<>();
  private LagState state;
  private volatile @Nullable Admin admin;
  private @Nullable LagReader reader;

  public LagSampler(LagSpec spec, LagState state) {
    this.spec = spec;
    this.state = state;
    thread =
        Executors.newSingleThreadScheduledExecutor(
            task -> {
              Thread sampler = new Thread(task, "hexskew lag of " + spec.topic());
              sampler.setDaemon(true);
              return sampler;
            });
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A sample handles its own failures.
  public void start() {
    thread.scheduleWithFixedDelay(this::sample, 0, spec.rule().interval(), TimeUnit.MILLISECONDS);
  }

  /** The newest step, if there has been one since the last call. Never blocks. */
  public LagState.@Nullable Step poll() {
    return latest.getAndSet(null);
  }

  @Override
  public void close() {
    thread.shutdownNow();
    try {
      thread.awaitTermination(KafkaAccess.TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    Admin open = admin;
    if (open != null) {
      open.close(Duration.ZERO);
    }
  }

  private void sample() {
    LagState.Step step;
    try {
      LagReader kafka = connected();
      step = state.after(kafka.sample(), kafka, spec.rule());
    } catch (RuntimeException | LinkageError e) {
      warn(KafkaErrors.explain(e, spec.access(), "read lag").getMessage());
      step = state.unreadable(clock.millis(), spec.rule());
    }
    state = step.state();
    latest.set(step);
  }

  /** Even making a client can fail, for one while its servers' names do not resolve. */
  private LagReader connected() {
    if (reader == null) {
      Admin client = spec.access().admin();
      admin = client;
      reader = new LagReader(client, spec, clock, this::warn);
    }
    return reader;
  }

  private void warn(@Nullable String problem) {
    long now = clock.millis();
    logged.values().removeIf(time -> now - time > REMINDER);
    if (!thread.isShutdown() && logged.putIfAbsent(String.valueOf(problem), now) == null) {
      LOG.warn("Lag on {} is not fully known. {}", spec.topic(), problem);
    }
  }
}
