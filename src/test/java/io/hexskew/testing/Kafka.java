package io.hexskew.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hexskew.demo.Broker;
import io.hexskew.model.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** A real broker, and what tests do to it. */
public final class Kafka implements AutoCloseable {
  /**
   * How long a test waits for a condition on a busy machine; {@code -Dpatience=MINUTES} for more.
   */
  public static final Duration PATIENCE = Duration.ofMinutes(Long.getLong("patience", 2));

  private static final AtomicInteger NAMES = new AtomicInteger();
  private static Kafka shared;

  private final Path folder;
  private final Broker broker;
  private final String servers;
  private final Admin admin;

  /** A broker of the test's own, with these settings. */
  public Kafka(Map<String, String> settings) {
    try {
      folder = Files.createTempDirectory("hexskew-kafka");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    broker = new Broker(folder, settings);
    servers = broker.servers();
    admin = Admin.create(config());
  }

  /** A broker that runs in another process. */
  Kafka(String servers) {
    folder = null;
    broker = null;
    this.servers = servers;
    admin = Admin.create(config());
  }

  /** The default broker that tests share. Do not close it. */
  public static synchronized Kafka shared() {
    if (shared == null) {
      shared = new Kafka(Map.of());
      Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
    }
    return shared;
  }

  /** A name that no other test uses. */
  public static String name(String stem) {
    return stem + "-" + NAMES.incrementAndGet();
  }

  public Broker broker() {
    return broker;
  }

  public Admin admin() {
    return admin;
  }

  public String servers() {
    return servers;
  }

  /** The flags that point a command at a topic here. */
  public List<String> flags(String topic) {
    return List.of("--bootstrap-servers", servers(), "--topic", topic);
  }

  /** A new topic that keeps its records for ever, under a name of its own. */
  public String topic(String stem, int partitions) {
    return create(name(stem), partitions, Map.of());
  }

  public String create(String topic, int partitions, Map<String, String> settings) {
    Map<String, String> all = new HashMap<>(Map.of(TopicConfig.RETENTION_MS_CONFIG, "-1"));
    all.putAll(settings);
    done(
        admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1).configs(all))).all());
    awaitLeaders(admin, topic, partitions);
    return topic;
  }

  /** It takes effect shortly afterwards. */
  public void configure(String topic, String setting, String value) {
    AlterConfigOp set =
        new AlterConfigOp(new ConfigEntry(setting, value), AlterConfigOp.OpType.SET);
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    done(admin.incrementalAlterConfigs(Map.of(resource, List.of(set))).all());
  }

  public void grow(String topic, int partitions) {
    done(admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions))).all());
    awaitLeaders(admin, topic, partitions);
  }

  /** Removes a partition's records before an offset, as retention would. */
  public void trim(String topic, int partition, long offset) {
    done(
        admin
            .deleteRecords(
                Map.of(new TopicPartition(topic, partition), RecordsToDelete.beforeOffset(offset)))
            .all());
  }

  public boolean has(String topic) {
    return done(admin.listTopics().names()).contains(topic);
  }

  /** The sum of the topic's end offsets. */
  public long written(String topic) {
    try (KafkaConsumer<String, String> consumer = consumer(Map.of())) {
      return consumer.endOffsets(partitions(consumer, topic)).values().stream()
          .mapToLong(end -> end)
          .sum();
    }
  }

  public Map<String, Object> config() {
    return new HashMap<>(Map.of(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, servers()));
  }

  public KafkaProducer<byte[], byte[]> producer(Map<String, ?> settings) {
    Map<String, Object> config = config();
    config.putAll(settings);
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
  }

  public KafkaConsumer<String, String> consumer(Map<String, ?> settings) {
    Map<String, Object> config = config();
    config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    config.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 20);
    config.putAll(settings);
    return new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
  }

  /** A record with a text key and a short value. A null partition is left to murmur2. */
  public static ProducerRecord<byte[], byte[]> record(
      String topic, Integer partition, long time, String key) {
    return new ProducerRecord<>(
        topic, partition, time, key == null ? null : key.getBytes(UTF_8), "{}".getBytes(UTF_8));
  }

  /** Writes the records in order, and fails unless the broker took them all. */
  public void produce(Stream<ProducerRecord<byte[], byte[]>> records) {
    produce(Map.of(), records);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback keeps any failure.
  public void produce(Map<String, ?> settings, Stream<ProducerRecord<byte[], byte[]>> records) {
    AtomicReference<Exception> failure = new AtomicReference<>();
    try (KafkaProducer<byte[], byte[]> producer = producer(settings)) {
      records.forEachOrdered(
          record ->
              producer.send(record, (written, problem) -> failure.compareAndSet(null, problem)));
    }
    assertThat(failure.get()).isNull();
  }

  /** Every committed value now on the topic, as JSON records; none where it does not exist yet. */
  public <T> List<T> read(String topic, Class<T> type) {
    List<T> values = new ArrayList<>();
    forEach(topic, record -> values.add(Json.read(record.value(), type)));
    return values;
  }

  /** Every committed record now on the topic. */
  public void forEach(String topic, Consumer<ConsumerRecord<String, String>> action) {
    try (KafkaConsumer<String, String> consumer =
        consumer(Map.of(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed"))) {
      List<TopicPartition> partitions = partitions(consumer, topic);
      consumer.assign(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      while (partitions.stream().anyMatch(p -> consumer.position(p) < ends.get(p))) {
        consumer.poll(Duration.ofMillis(50)).forEach(action);
      }
    }
  }

  public static <T> T done(Future<T> call) {
    try {
      return call.get();
    } catch (InterruptedException | ExecutionException e) {
      throw new AssertionError(e);
    }
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    if (broker != null) {
      broker.close();
      FileUtils.deleteDirectoryQuietly(folder.toFile());
    }
  }

  private static List<TopicPartition> partitions(KafkaConsumer<?, ?> consumer, String topic) {
    return consumer.partitionsFor(topic).stream()
        .map(p -> new TopicPartition(topic, p.partition()))
        .toList();
  }

  public static void awaitLeaders(Admin admin, String topic, int partitions) {
    Map<TopicPartition, OffsetSpec> ends = new HashMap<>();
    IntStream.range(0, partitions)
        .forEach(p -> ends.put(new TopicPartition(topic, p), OffsetSpec.latest()));
    await()
        .pollDelay(Duration.ZERO)
        .atMost(PATIENCE)
        .ignoreExceptions()
        .until(() -> admin.listOffsets(ends).all().get().size() == partitions);
  }
}
