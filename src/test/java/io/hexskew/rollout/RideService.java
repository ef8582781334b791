package io.hexskew.rollout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hexskew.routing.CellPartitioner;
import io.hexskew.routing.OrderedConsumer;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.KeyOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.awaitility.core.ConditionFactory;

/** An application on a real broker: two producers that follow, and groups of three consumers. */
final class RideService implements AutoCloseable {
  static final Duration BEHIND = Duration.ofMinutes(1);

  /** Each producer sends a record every so many milliseconds. */
  private static final int INTERVAL = 4;

  /** A consumer group, and the order in which it has processed the records. */
  record Group(String id, boolean wrapped, KeyOrder order) {}

  /** The partition that each key was last written to. */
  final Map<String, Integer> placed = new ConcurrentHashMap<>();

  /** Of all clients. */
  final Map<String, Object> settings;

  volatile Function<SplittableRandom, String> keys;

  /** The groups stay {@link #BEHIND} on this partition; on none where it is negative. */
  volatile int slowPartition = -1;

  /** Producers write in transactions, and groups use the protocol of Kafka 4. */
  boolean modern;

  private final Kafka kafka;
  private final String topic;
  private final List<Group> groups = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Future<?>> producers = new ArrayList<>();
  private final List<Future<?>> consumers = new ArrayList<>();
  private volatile Group losingAMember;
  private volatile boolean producing = true;
  private volatile boolean consuming = true;

  RideService(Kafka kafka, String topic, String routing) {
    this.kafka = kafka;
    this.topic = topic;
    settings = kafka.config();
    settings.put(CellPartitioner.FOLLOW, routing);
  }

  Group addGroup(boolean wrapped) {
    Group group = new Group(Kafka.name(wrapped ? "wrapped" : "plain"), wrapped, new KeyOrder());
    groups.add(group);
    return group;
  }

  /** The producers first make up the last minute. Returns once each group has its commits. */
  void start() {
    long from = System.currentTimeMillis() - BEHIND.toMillis();
    for (int id = 0; id < 2; id++) {
      producers.add(threads.submit(producer(id, from)));
    }
    patiently().until(() -> kafka.written(topic) > 2 * BEHIND.toMillis() / INTERVAL);
    for (Group group : groups) {
      for (int id = 0; id < 3; id++) {
        consumers.add(threads.submit(consumer(group, id == 0)));
      }
    }
    for (Group group : groups) {
      patiently()
          .until(
              () ->
                  kafka.admin().listConsumerGroupOffsets(group.id).all().get().get(group.id).size()
                      == 12);
    }
  }

  /** One consumer ends in the middle of a poll's records, with no commit and no goodbye. */
  void killAMemberOf(Group group) {
    losingAMember = group;
    patiently().until(() -> consumers.stream().anyMatch(Future::isDone));
  }

  /** Stops the producers, and waits until all that they sent is processed. */
  void drain() {
    producing = false;
    slowPartition = -1;
    producers.forEach(Kafka::done);
    patiently()
        .untilAsserted(
            () -> groups.forEach(group -> assertThat(group.order.unprocessed()).isZero()));
  }

  @Override
  public void close() {
    producing = false;
    consuming = false;
    slowPartition = -1;
    threads.shutdown();
    producers.forEach(Kafka::done);
    consumers.forEach(Kafka::done);
  }

  private ConditionFactory patiently() {
    return await()
        .atMost(Kafka.PATIENCE)
        .failFast(
            () ->
                Stream.concat(producers.stream(), consumers.stream())
                    .filter(Future::isDone)
                    .forEach(Kafka::done));
  }

  private Callable<Void> producer(int id, long from) {
    Map<String, Object> config = new HashMap<>(settings);
    config.put(ProducerConfig.PARTITIONER_CLASS_CONFIG, CellPartitioner.class);
    if (modern) {
      config.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, topic + "-" + id);
    }
    return () -> {
      SplittableRandom random = new SplittableRandom(id);
      try (KafkaProducer<byte[], byte[]> producer = kafka.producer(config)) {
        if (modern) {
          producer.initTransactions();
        }
        for (long time = from; producing; Thread.sleep(modern ? 100 : 20)) {
          if (modern) {
            producer.beginTransaction();
          }
          for (long now = System.currentTimeMillis(); time < now; time += INTERVAL) {
            send(producer, id, keys.apply(random), time);
          }
          if (modern) {
            producer.commitTransaction();
          }
        }
      }
      return null;
    };
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A lost record shows as never processed.
  private void send(KafkaProducer<byte[], byte[]> producer, int id, String key, long time) {
    String value = "";
    for (Group group : groups) {
      value = group.order.next(id, key);
    }
    producer.send(
        new ProducerRecord<>(topic, null, time, key.getBytes(UTF_8), value.getBytes(UTF_8)),
        (written, failure) -> placed.put(key, written.partition()));
  }

  /** The one that can be killed commits by hand, and the others leave it to the client. */
  private Callable<Void> consumer(Group group, boolean mortal) {
    Map<String, Object> config = new HashMap<>(settings);
    config.put(ConsumerConfig.GROUP_ID_CONFIG, group.id);
    config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    config.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, !mortal);
    config.put(ConsumerConfig.AUTO_COMMIT_INTERVAL_MS_CONFIG, 200);
    config.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 100);
    config.put(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, 4096);
    config.put(ConsumerConfig.FETCH_MIN_BYTES_CONFIG, 2048);
    config.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 100);
    if (modern) {
      config.put(ConsumerConfig.GROUP_PROTOCOL_CONFIG, "consumer");
      config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    } else {
      config.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 6_000);
      config.put(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 300);
    }
    return () -> {
      StringDeserializer text = new StringDeserializer();
      Consumer<String, String> consumer =
          group.wrapped
              ? OrderedConsumer.create(config, text, text)
              : new KafkaConsumer<>(config, text, text);
      try {
        consumer.subscribe(List.of(topic));
        consume(group, consumer, mortal);
      } finally {
        consumer.close(
            consuming
                ? CloseOptions.groupMembershipOperation(
                        CloseOptions.GroupMembershipOperation.REMAIN_IN_GROUP)
                    .withTimeout(Duration.ZERO)
                : CloseOptions.timeout(Kafka.PATIENCE));
      }
      return null;
    };
  }

  private void consume(Group group, Consumer<String, String> consumer, boolean mortal)
      throws InterruptedException {
    while (consuming) {
      for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(200))) {
        while (record.partition() == slowPartition
            && record.timestamp() > System.currentTimeMillis() - BEHIND.toMillis()) {
          Thread.sleep(20);
        }
        group.order.process(record.key(), record.value());
        if (mortal && group.equals(losingAMember)) {
          return;
        }
      }
      if (mortal) {
        consumer.commitAsync();
      }
    }
  }
}
