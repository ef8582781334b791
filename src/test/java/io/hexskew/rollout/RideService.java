package io.hexskew.rollout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hexskew.routing.CellPartitioner;
import io.hexskew.routing.OrderedConsumer;
import io.hexskew.routing.RoutingInterceptor;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.KeyOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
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
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.awaitility.core.ConditionFactory;

/** An application on a real broker, which numbers each producer's records of each key. */
final class RideService implements AutoCloseable {
  /** How much traffic the topic holds when the application starts. */
  private static final Duration HISTORY = Duration.ofSeconds(20);

  /** Each producer sends a record every so many milliseconds. */
  private static final int INTERVAL = 8;

  private static final int OUTSIDER = -1;
  private static final int FORMER_PRODUCER = -2;

  /** A consumer group, and the order in which it has processed the records. */
  static final class Group {
    final String id = Kafka.name("group");
    final Map<String, Object> settings = new HashMap<>();
    final KeyOrder order = new KeyOrder();

    /** The same for the records that it reads after it has sought back. */
    final KeyOrder replay = new KeyOrder();

    /** By partition, the offset that it processed last. */
    final Map<Integer, Long> processed = new ConcurrentHashMap<>();

    int members = 2;
    boolean wrapped = true;

    /** Each member commits after so many records; at 0 it leaves that to the client. */
    int commitEvery;

    /** It reads nothing of this partition; of none where it is negative. */
    volatile int stuckOn = -1;

    volatile boolean replaying;

    /** Its first member ends in the middle of a poll's records, with no commit and no goodbye. */
    volatile boolean losingAMember;

    private final Set<Integer> rewound = ConcurrentHashMap.newKeySet();

    boolean hasRewound() {
      return rewound.size() == members;
    }
  }

  /** The partition that each key was last written to. */
  final Map<String, Integer> placed = new ConcurrentHashMap<>();

  /** Of all clients. */
  final Map<String, Object> settings;

  /** Each producer's own. */
  final List<Map<String, Object>> producers = List.of(new HashMap<>(), new HashMap<>());

  volatile Function<SplittableRandom, String> keys;

  /** Producers write in transactions, and groups use the protocol of Kafka 4. */
  boolean modern;

  private final Kafka kafka;
  private final String topic;
  private final List<Group> groups = new CopyOnWriteArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Future<?>> sending = new ArrayList<>();
  private final List<Future<?>> polling = new ArrayList<>();
  private final AtomicLong failedSends = new AtomicLong();
  private volatile boolean producing = true;
  private volatile boolean consuming = true;

  RideService(Kafka kafka, String topic, String routing) {
    this.kafka = kafka;
    this.topic = topic;
    settings = kafka.config();
    settings.put(CellPartitioner.FOLLOW, routing);
  }

  Group addGroup() {
    Group group = new Group();
    groups.add(group);
    return group;
  }

  /** Returns once every producer has written and every member has partitions. */
  void start() {
    writeHistory();
    // On a busy machine a producer's own timestamps can be later than a grace of milliseconds
    // allows.
    kafka.configure(topic, TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "LogAppendTime");
    CountDownLatch silent = new CountDownLatch(producers.size());
    for (int id = 0; id < producers.size(); id++) {
      int own = id;
      sending.add(threads.submit(() -> produce(own, silent)));
    }
    patiently().until(() -> silent.getCount() == 0);
    for (Group group : groups) {
      for (int id = 0; id < group.members; id++) {
        int own = id;
        polling.add(threads.submit(() -> consume(group, own)));
      }
    }
    for (Group group : groups) {
      patiently().ignoreExceptions().until(() -> membersWithPartitions(group) == group.members);
    }
  }

  /** A producer without the plug-in writes this key, with one record in 500. */
  void startOutsider(String key) {
    sending.add(
        threads.submit(
            () -> {
              try (KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of())) {
                for (; producing; Thread.sleep(500L * INTERVAL / producers.size())) {
                  send(producer, OUTSIDER, key, null);
                }
              }
              return null;
            }));
  }

  void killAMemberOf(Group group) {
    group.losingAMember = true;
    patiently().until(() -> polling.stream().anyMatch(Future::isDone));
  }

  /** Stops the producers, and waits until all that they sent is processed. */
  void drain() {
    producing = false;
    groups.forEach(group -> group.stuckOn = -1);
    sending.forEach(Kafka::done);
    assertThat(failedSends).as("failed sends").hasValue(0);
    patiently()
        .untilAsserted(
            () -> groups.forEach(group -> assertThat(group.order.unprocessed()).isZero()));
  }

  @Override
  public void close() {
    producing = false;
    consuming = false;
    threads.shutdown();
    sending.forEach(Kafka::done);
    polling.forEach(Kafka::done);
  }

  ConditionFactory patiently() {
    return await()
        .atMost(Kafka.PATIENCE)
        .dontCatchUncaughtExceptions()
        .failFast(
            () ->
                Stream.concat(sending.stream(), polling.stream())
                    .filter(Future::isDone)
                    .forEach(Kafka::done));
  }

  private long membersWithPartitions(Group group) throws Exception {
    return kafka
        .admin()
        .describeConsumerGroups(List.of(group.id))
        .all()
        .get()
        .get(group.id)
        .members()
        .stream()
        .filter(member -> !member.assignment().topicPartitions().isEmpty())
        .count();
  }

  /** One with the plug-in. */
  KafkaProducer<byte[], byte[]> producer(int id, Map<String, Object> own) {
    Map<String, Object> config = new HashMap<>(settings);
    config.put(ProducerConfig.PARTITIONER_CLASS_CONFIG, CellPartitioner.class);
    config.put(ProducerConfig.INTERCEPTOR_CLASSES_CONFIG, RoutingInterceptor.class.getName());
    config.put(ProducerConfig.CLIENT_ID_CONFIG, topic + "-producer-" + id);
    if (modern) {
      config.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, topic + "-" + id);
    }
    config.putAll(own);
    return kafka.producer(config);
  }

  /** A producer's next record of a key, which runs {@code chosen} once its partition is chosen. */
  ProducerRecord<byte[], byte[]> record(int id, String key, Runnable chosen) {
    return new ProducerRecord<>(topic, key.getBytes(UTF_8), numbered(id, key)) {
      @Override
      public Long timestamp() {
        chosen.run();
        return null;
      }
    };
  }

  private byte[] numbered(int id, String key) {
    String value = "";
    for (Group group : groups) {
      value = group.order.next(id, key);
    }
    return value.getBytes(UTF_8);
  }

  /** From one producer, so that its timestamps follow the order of the log. */
  private void writeHistory() {
    SplittableRandom random = new SplittableRandom(FORMER_PRODUCER);
    try (KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of())) {
      long now = System.currentTimeMillis();
      for (long time = now - HISTORY.toMillis(); time < now; time += INTERVAL / producers.size()) {
        send(producer, FORMER_PRODUCER, keys.apply(random), time);
      }
    }
  }

  private Void produce(int id, CountDownLatch silent) throws InterruptedException {
    SplittableRandom random = new SplittableRandom(id);
    try (KafkaProducer<byte[], byte[]> producer = producer(id, producers.get(id))) {
      if (modern) {
        producer.initTransactions();
      }
      long begun = System.currentTimeMillis() - INTERVAL;
      for (long time = begun; producing; Thread.sleep(100)) {
        boolean first = time == begun;
        if (modern) {
          producer.beginTransaction();
        }
        for (long now = System.currentTimeMillis(); time < now; time += INTERVAL) {
          send(producer, id, keys.apply(random), null);
        }
        if (modern) {
          producer.commitTransaction();
        }
        if (first) {
          producer.flush();
          silent.countDown();
        }
      }
    }
    return null;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback counts failures.
  private void send(KafkaProducer<byte[], byte[]> producer, int id, String key, Long time) {
    producer.send(
        new ProducerRecord<>(topic, null, time, key.getBytes(UTF_8), numbered(id, key)),
        (written, failure) -> {
          failedSends.addAndGet(failure == null ? 0 : 1);
          placed.put(key, written.partition());
        });
  }

  private Void consume(Group group, int member) {
    Map<String, Object> config = new HashMap<>(settings);
    config.put(ConsumerConfig.GROUP_ID_CONFIG, group.id);
    config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    config.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, group.commitEvery == 0);
    config.put(ConsumerConfig.AUTO_COMMIT_INTERVAL_MS_CONFIG, 1_000);
    config.put(ConsumerConfig.FETCH_MIN_BYTES_CONFIG, 4096);
    config.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 200);
    if (modern) {
      config.put(ConsumerConfig.GROUP_PROTOCOL_CONFIG, "consumer");
      config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    } else {
      config.put(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 500);
    }
    config.putAll(group.settings);
    StringDeserializer text = new StringDeserializer();
    Consumer<String, String> consumer =
        group.wrapped
            ? OrderedConsumer.create(config, text, text)
            : new KafkaConsumer<>(config, text, text);
    try {
      consumer.subscribe(List.of(topic));
      poll(group, member, consumer);
    } finally {
      consumer.close(
          CloseOptions.groupMembershipOperation(
                  CloseOptions.GroupMembershipOperation.REMAIN_IN_GROUP)
              .withTimeout(Duration.ZERO));
    }
    return null;
  }

  private void poll(Group group, int member, Consumer<String, String> consumer) {
    for (int uncommitted = 0; consuming; ) {
      if (group.replaying && group.rewound.add(member)) {
        consumer.seekToBeginning(consumer.assignment());
      }
      consumer.resume(consumer.paused());
      TopicPartition stuck = new TopicPartition(topic, group.stuckOn);
      consumer.pause(consumer.assignment().stream().filter(stuck::equals).toList());
      KeyOrder order = group.rewound.contains(member) ? group.replay : group.order;
      for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(200))) {
        order.process(record.key(), record.value());
        group.processed.put(record.partition(), record.offset());
        uncommitted++;
        if (member == 0 && group.losingAMember) {
          return;
        }
      }
      if (group.commitEvery > 0 && uncommitted >= group.commitEvery) {
        consumer.commitAsync();
        uncommitted = 0;
      }
    }
  }
}
