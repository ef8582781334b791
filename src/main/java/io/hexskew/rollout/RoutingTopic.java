package io.hexskew.rollout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.KafkaErrors;
import io.hexskew.kafka.OutputTopics;
import io.hexskew.kafka.Retention;
import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import io.hexskew.model.Json;
import io.hexskew.routing.internal.RoutesFormat;
import io.hexskew.routing.internal.RoutingLog;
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
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The routing topic as one topic's rollout uses it. It can only be read until it is locked. */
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
  private final Map<String, Object> configs = new HashMap<>();
  private final Lease lease;
  private final RoutingLog log;
  private final ScheduledExecutorService renewals = Executors.newSingleThreadScheduledExecutor();
  private @Nullable Producer<String, byte[]> producer;

  public RoutingTopic(KafkaAdmin admin, String name, String topic) {
    this.admin = admin;
    this.name = name;
    this.topic = topic;
    admin.access().producerProperties().forEach((key, value) -> configs.put(key.toString(), value));
    lease =
        new Lease(
            UUID.randomUUID().toString(),
            note -> send(leaseKey(), Json.write(note).getBytes(UTF_8)),
            this::catchUp);
    log = new RoutingLog(configs, name, this::see);
  }

  /** Creates the routing topic if need be, and refuses where another rollout is at work. */
  @SuppressWarnings("FutureReturnValueIgnored") // A renewal handles its own failures.
  public synchronized void lock() throws InterruptedException {
    OutputTopics.ensure(admin, name, SETTINGS);
    for (Instant limit = Instant.now().plus(admin.access().timeout());
        !catchUp() && Instant.now().isBefore(limit); ) {
      Thread.sleep(50);
    }
    if (expires()) {
      throw new InputException(
          "Retention would delete the tables in topic %s. Set its cleanup.policy to compact."
              .formatted(name));
    }
    producer = connect();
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
  public synchronized void publish(TopicRoutes routes) {
    byte[] record = RoutesFormat.write(routes);
    if (record.length > MOST_MEGABYTES << 20) {
      throw new InputException(
          "The tables take over %d MB, which is too much for the routing topic."
              .formatted(MOST_MEGABYTES));
    }
    if (!lease.isHeld()) {
      throw new FailureException("Another rollout of " + topic + " has taken over.");
    }
    send(topic, record);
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

  private Producer<String, byte[]> connect() {
    Map<String, Object> settings = new HashMap<>(configs);
    int timeout = (int) admin.access().timeout().toMillis();
    settings.put(ProducerConfig.LINGER_MS_CONFIG, 0);
    settings.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "gzip");
    settings.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, (MOST_MEGABYTES + 1) << 20);
    settings.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, timeout);
    settings.put(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, timeout / 2);
    settings.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, timeout);
    return new KafkaProducer<>(settings, new StringSerializer(), new ByteArraySerializer());
  }

  private void send(String key, byte[] value) {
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
