package io.hexskew.rollout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.KafkaErrors;
import io.hexskew.kafka.OutputTopics;
import io.hexskew.kafka.PublishedTables;
import io.hexskew.kafka.Retention;
import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import io.hexskew.model.Json;
import io.hexskew.routing.internal.Answer;
import io.hexskew.routing.internal.RoutesFormat;
import io.hexskew.routing.internal.RoutingLog;
import io.hexskew.routing.internal.SideClients;
import io.hexskew.routing.internal.TopicRoutes;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The routing topic as one topic's rollout uses it. It is locked before it is written. */
public final class RoutingTopic implements RoutingStore, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RoutingTopic.class);
  private static final int MOST_MEGABYTES = 8;

  /** Only closed segments are compacted, and every client reads the topic as it starts. */
  private static final Map<String, String> SETTINGS =
      Map.of(
          TopicConfig.CLEANUP_POLICY_CONFIG,
          TopicConfig.CLEANUP_POLICY_COMPACT,
          TopicConfig.SEGMENT_MS_CONFIG,
          String.valueOf(Duration.ofHours(4).toMillis()));

  private final KafkaAdmin admin;
  private final String name;
  private final String topic;
  private final Map<String, Object> configs;
  private final AnswerLog answers;
  private final Lease lease;
  private final RoutingLog log;
  private final ScheduledExecutorService renewals = Executors.newSingleThreadScheduledExecutor();
  private @Nullable Producer<String, byte[]> producer;

  public RoutingTopic(KafkaAdmin admin, String name, String topic) {
    this.admin = admin;
    this.name = name;
    this.topic = topic;
    configs = PublishedTables.settings(admin.access());
    lease =
        new Lease(
            UUID.randomUUID().toString(),
            note -> send(leaseKey(), Json.write(note).getBytes(UTF_8)),
            this::requireTopic);
    log = new RoutingLog(configs, name, this::see);
    answers = new AnswerLog(admin.access(), RoutingLog.answerTopic(name), topic);
  }

  /** Creates the two topics if need be, and refuses where another rollout is at work. */
  @SuppressWarnings("FutureReturnValueIgnored") // A renewal handles its own failures.
  public synchronized void lock() throws InterruptedException {
    OutputTopics.ensureReplicated(admin, name, SETTINGS, AclOperation.WRITE);
    for (Instant limit = Instant.now().plus(admin.access().timeout());
        !catchUp() && Instant.now().isBefore(limit); ) {
      Thread.sleep(50);
    }
    if (expires()) {
      throw new InputException(
          "Retention would delete the tables in topic %s. Set its cleanup.policy to compact."
              .formatted(name));
    }
    OutputTopics.ensureReplicated(
        admin, RoutingLog.answerTopic(name), AnswerLog.SETTINGS, AclOperation.READ);
    Map<String, Object> tuning = new HashMap<>(SideClients.clientId(configs));
    tuning.put(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, 1);
    tuning.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "gzip");
    tuning.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, (MOST_MEGABYTES + 1) << 20);
    producer = SideClients.producer(configs, admin.access().timeout(), tuning);
    lease.acquire(topic, Pacer.SYSTEM);
    long every = Lease.RENEW_EVERY.toMillis();
    renewals.scheduleWithFixedDelay(
        () -> quietly(lease::renew), every, every, TimeUnit.MILLISECONDS);
  }

  @Override
  public synchronized @Nullable TopicRoutes read() {
    catchUp();
    return explained(() -> log.routes(topic));
  }

  @Override
  public synchronized boolean wasDeleted() {
    return explained(() -> log.exists(RoutingLog.answerTopic(name), admin.access().timeout()))
        && !catchUp();
  }

  @Override
  public synchronized void publish(@Nullable TopicRoutes routes) {
    byte[] record = routes == null ? null : RoutesFormat.write(routes);
    if (record != null && record.length > MOST_MEGABYTES << 20) {
      throw new InputException(
          "The tables take over %d MB, which is too much for the routing topic."
              .formatted(MOST_MEGABYTES));
    }
    if (producer == null) {
      lockUnchanged();
    }
    if (!lease.isHeld()) {
      throw new FailureException("Another rollout of " + topic + " has taken over.");
    }
    send(topic, record);
  }

  @Override
  public List<Answer> answers() {
    return answers.read();
  }

  /** A dry run takes the lock only for its roll call. */
  @SuppressWarnings("ReferenceEquality") // A new record is a new object.
  private void lockUnchanged() {
    TopicRoutes known = log.routes(topic);
    try {
      lock();
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
    if (read() != known) {
      throw new InputException("Another rollout of " + topic + " has run meanwhile. Try again.");
    }
  }

  /** Writing to it once it is gone could make the broker create it, without its tables. */
  private void requireTopic() {
    if (!catchUp()) {
      throw new FailureException(RolloutText.deleted(name));
    }
  }

  @Override
  public synchronized void close() {
    renewals.shutdown();
    boolean interrupted = Thread.interrupted();
    if (producer != null) {
      quietly(lease::release);
      producer.close(Duration.ZERO);
      producer = null;
    }
    log.close();
    answers.close();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Some brokers, and some logins, show no settings. Those are taken on trust. */
  private boolean expires() {
    try {
      Retention retention =
          admin.get(
              requireNonNull(admin.retention(List.of(name)).get(name)),
              "read the settings of topic " + name);
      return retention.millis() >= 0 || retention.bytes() >= 0;
    } catch (InputException | FailureException e) {
      LOG.warn("Make sure that topic {} is compacted. {}", name, e.getMessage());
      return false;
    }
  }

  private void send(String key, byte @Nullable [] value) {
    admin.get(
        requireNonNull(producer).send(new ProducerRecord<>(name, RoutingLog.PARTITION, key, value)),
        "write to topic " + name);
  }

  private boolean catchUp() {
    return explained(() -> log.catchUp(admin.access().timeout()));
  }

  private void see(String key, byte[] note) {
    try {
      if (key.equals(leaseKey())) {
        lease.see(Json.read(new String(note, UTF_8), Lease.Note.class));
      }
    } catch (UncheckedIOException e) {
      LOG.warn("Ignoring a damaged note for {} in topic {}", key, name);
    }
  }

  private String leaseKey() {
    return topic + RoutingLog.NOTE_MARK + "lease";
  }

  /** A lease that cannot be renewed or released runs out by itself. */
  private synchronized void quietly(Runnable onLease) {
    try {
      if (producer != null) {
        onLease.run();
      }
    } catch (RuntimeException e) {
      LOG.debug("Cannot write the lease", e);
    }
  }

  private <T extends @Nullable Object> T explained(Supplier<T> reading) {
    try {
      return reading.get();
    } catch (InterruptException e) {
      throw e;
    } catch (KafkaException e) {
      throw KafkaErrors.explain(e, admin.access(), "read topic " + name);
    }
  }
}
