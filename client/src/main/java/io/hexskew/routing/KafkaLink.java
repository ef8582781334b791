package io.hexskew.routing;

import io.hexskew.routing.internal.Answer;
import io.hexskew.routing.internal.RoutesFormat;
import io.hexskew.routing.internal.RoutingLog;
import io.hexskew.routing.internal.SideClients;
import io.hexskew.routing.internal.TopicRoutes;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Connects a {@link Follower} to Kafka, and runs it on a thread of its own. */
final class KafkaLink implements Follower.Link, AutoCloseable {
  static final LongSupplier MILLIS = () -> System.nanoTime() / 1_000_000;

  private static final Logger LOG = LoggerFactory.getLogger(KafkaLink.class);

  /** The broker answers as soon as there is a record. Only a lease's renewal waits for this. */
  private static final Duration FETCH_WAIT = Duration.ofMillis(500);

  /** Between two steps, with and without a rollout that waits for answers. */
  private static final Duration BUSY = Duration.ofMillis(20);

  private static final Duration IDLE = Duration.ofMillis(200);
  private static final Duration RETRY = Duration.ofMillis(500);
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  private final Map<String, ?> configs;
  private final RoutingLog log;
  private @Nullable Producer<String, byte[]> answers;
  private Runnable stop;
  private volatile boolean closing;
  private String trouble = "";

  KafkaLink(Map<String, ?> configs, String topic) {
    this(configs, new RoutingLog(SideClients.consumer(configs, FETCH_WAIT), topic, (k, v) -> {}));
  }

  KafkaLink(Map<String, ?> configs, RoutingLog log) {
    this.configs = new HashMap<>(configs);
    this.log = log;
    stop = log::close;
  }

  /**
   * Reads all that has been published, or closes and throws: a client does not start blind.
   *
   * @param routesKeys the client is a producer, which must agree with those that are running
   */
  void open(Duration timeout, boolean routesKeys) {
    String answerTopic = RoutingLog.answerTopic(log.topic());
    try {
      if (log.catchUp(timeout)) {
        return;
      }
      // A rollout creates the routing topic first, so the other one alone shows a deletion.
      if (routesKeys && log.exists(answerTopic, timeout) && !log.catchUp(timeout)) {
        throw new KafkaException(
            "it was deleted, and producers that are running still use its tables. Roll each"
                + " topic's table out again, or delete "
                + answerTopic
                + " if none was live.");
      }
      LOG.warn("The routing topic {} does not exist yet, so no table is in force", log.topic());
    } catch (RuntimeException e) {
      close();
      String within =
          e instanceof TimeoutException
              ? " within " + CellPartitioner.TIMEOUT + "=" + timeout.toMillis()
              : "";
      throw new KafkaException(
          "Cannot read the routing topic " + log.topic() + within + ": " + e.getMessage(), e);
    }
  }

  void drive(Follower<?> follower) {
    boolean existed = log.isAssigned();
    Thread thread = new Thread(() -> follow(follower, existed), "hexskew-routing-follower");
    thread.setDaemon(true);
    stop =
        () -> {
          closing = true;
          try {
            if (follower.isCalled()) {
              thread.join(TIMEOUT.toMillis());
            }
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
          thread.interrupt();
        };
    thread.start();
  }

  @Override
  public @Nullable TopicRoutes routes(String topic) {
    return log.routes(topic);
  }

  @Override
  public boolean catchUp() {
    return log.catchUp(TIMEOUT);
  }

  @Override
  public boolean send(String topic, Answer answer) {
    String answerTopic = RoutingLog.answerTopic(log.topic());
    if (answers == null) {
      answers = SideClients.producer(configs, TIMEOUT, Map.of());
    }
    try {
      answers
          .send(
              new ProducerRecord<>(
                  answerTopic, RoutingLog.PARTITION, topic, RoutesFormat.write(answer)))
          .get();
      return true;
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof AuthorizationException) {
        LOG.error("Cannot answer the rollout of {} without Write on topic {}", topic, answerTopic);
        return false;
      }
      throw new KafkaException("no answer reaches topic " + answerTopic, e);
    }
  }

  @Override
  public void close() {
    stop.run();
  }

  private void follow(Follower<?> follower, boolean existedAtStart) {
    try {
      for (boolean existed = existedAtStart; !closing; ) {
        try {
          boolean exists = log.poll(follower.isCalled() ? BUSY : IDLE, TIMEOUT);
          if (existed && !exists) {
            LOG.error(
                "The routing topic {} was deleted. This client keeps its tables, but no new"
                    + " producer can start until they are rolled out again",
                log.topic());
          }
          existed = exists;
          follower.step();
          trouble = "";
          if (!follower.isCalled()) {
            closeAnswers();
          }
          Thread.sleep(exists ? 0 : RETRY.toMillis());
        } catch (RuntimeException e) {
          warn(e);
          Thread.sleep(RETRY.toMillis());
        }
      }
      follower.leave();
    } catch (InterruptedException | KafkaException e) {
      LOG.debug("Closed without telling a rollout", e);
    } finally {
      disconnect();
    }
  }

  private void disconnect() {
    Thread.interrupted();
    try (log) {
      closeAnswers();
    } catch (InterruptException e) {
      LOG.debug("Interrupted while closing", e);
    }
  }

  private void warn(RuntimeException e) {
    if (!closing && !trouble.equals(e.getClass().getName())) {
      LOG.warn("Cannot follow {}, so the last tables stay: {}", log.topic(), e.getMessage());
    }
    trouble = e.getClass().getName();
  }

  private void closeAnswers() {
    if (answers != null) {
      answers.close(Duration.ZERO);
      answers = null;
    }
  }
}
