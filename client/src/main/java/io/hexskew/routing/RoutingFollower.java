package io.hexskew.routing;

import io.hexskew.routing.internal.RoutingLog;
import io.hexskew.routing.internal.TopicRoutes;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a producer's {@link RoutingLog} up to date, on a thread of its own. */
final class RoutingFollower implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RoutingFollower.class);

  /** The broker answers as soon as there is a record, so a long wait delays nothing. */
  private static final Duration FETCH_WAIT = Duration.ofSeconds(5);

  private static final Duration RETRY = Duration.ofMillis(500);

  private final RoutingLog log;
  private final Thread thread;

  /** Returns once all that has been published is read. */
  RoutingFollower(Map<String, ?> producerConfigs, String topic, Duration timeout) {
    log =
        new RoutingLog(
            RoutingLog.consumerLike(producerConfigs, FETCH_WAIT), topic, (key, note) -> {});
    log.start(timeout);
    thread = new Thread(this::follow, "hexskew-routing-follower");
    thread.setDaemon(true);
    thread.start();
  }

  @Nullable TopicRoutes routes(String topic) {
    return log.routes(topic);
  }

  @Override
  public void close() {
    thread.interrupt();
  }

  private void follow() {
    try (log) {
      for (boolean failing = false; ; ) {
        try {
          if (!log.poll(FETCH_WAIT)) {
            Thread.sleep(RETRY.toMillis());
          }
          failing = false;
        } catch (InterruptException closed) {
          Thread.interrupted();
          return;
        } catch (RuntimeException e) {
          if (!failing) {
            LOG.warn("Cannot read {}, so the last tables stay: {}", log.topic(), e.getMessage());
          }
          failing = true;
          Thread.sleep(RETRY.toMillis());
        }
      }
    } catch (InterruptedException | InterruptException closed) {
      Thread.currentThread().interrupt();
    }
  }
}
