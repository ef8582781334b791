package io.hexskew.launch;

import io.hexskew.kafka.KafkaAccess;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.model.FailureException;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import org.apache.kafka.common.errors.InterruptException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs what a backfill must ask of Kafka before it has a job to submit. A failure there ends an
 * application cluster's job for good, so that waits a while for Kafka. Anyone else is told at once,
 * and can try again.
 */
public final class LaunchChecks {
  private static final Logger LOG = LoggerFactory.getLogger(LaunchChecks.class);
  private static final Duration PAUSE = Duration.ofSeconds(2);

  /** The Kubernetes operator cannot change a deployment while its {@code main} waits. */
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

  private LaunchChecks() {}

  public static <T> T run(KafkaAccess access, Function<KafkaAdmin, T> checks) {
    Instant deadline = Instant.now().plus(LONGEST_WAIT);
    while (true) {
      try (KafkaAdmin admin = KafkaAdmin.connect(access)) {
        return checks.apply(admin);
      } catch (FailureException away) {
        if (!FlinkHost.isApplication() || Instant.now().isAfter(deadline)) {
          throw away;
        }
        LOG.warn("{} The launch waits for Kafka.", away.getMessage());
        pause();
      }
    }
  }

  private static void pause() {
    try {
      Thread.sleep(PAUSE.toMillis());
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }
}
