package io.hexskew.why;

import static io.hexskew.testing.Kafka.done;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.testing.Kafka;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** Topics with a past and with live traffic, and Java consumers of a known capacity. */
final class Estate implements AutoCloseable {
  /** The records a second that a member handles, unless a case says otherwise. */
  static final int CAPACITY = 100;

  private static final Duration BEAT = Duration.ofMillis(100);

  /** Makes a topic's record from its number and its time. */
  interface Source extends BiFunction<Integer, Long, ProducerRecord<byte[], byte[]>> {}

  /** Work on a thread of its own, until it is closed. */
  final class Running implements AutoCloseable {
    private final AtomicBoolean open = new AtomicBoolean(true);
    private final CompletableFuture<Void> ended;

    Running(Consumer<AtomicBoolean> work) {
      ended = CompletableFuture.runAsync(() -> work.accept(open), threads);
      running.add(this);
    }

    @Override
    public void close() {
      open.set(false);
      ended.join();
    }
  }

  private final Kafka kafka;
  private final KafkaProducer<byte[], byte[]> producer;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Running> running = new CopyOnWriteArrayList<>();

  Estate(Kafka kafka) {
    this.kafka = kafka;
    producer = kafka.producer(Map.of("linger.ms", 50));
  }

  /** Records that go to each partition in turn. */
  static Source even(String topic, int partitions) {
    return (i, time) -> Kafka.record(topic, i % partitions, time, "key-" + i % 997);
  }

  /** Four of five records are the tenant acme's. Each order has several records. */
  static Source tenants(String topic, boolean orderInKey) {
    return (i, time) -> {
      String tenant = i % 5 == 0 ? "tenant-" + i / 5 % 40 : "acme";
      String order = "o" + (i / 200 * 40 + i * 7 % 40);
      String value = "{\"order_id\":\"%s\",\"event\":%d}".formatted(order, i);
      String key = orderInKey ? tenant + ":" + order : tenant;
      return new ProducerRecord<>(topic, null, time, key.getBytes(UTF_8), value.getBytes(UTF_8));
    };
  }

  /** Writes so many records, stamped evenly over a span that ends now. */
  void past(Source source, int records, Duration span) {
    long start = System.currentTimeMillis() - span.toMillis();
    kafka.produce(
        IntStream.range(0, records)
            .mapToObj(i -> source.apply(i, start + span.toMillis() * i / records)));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Lost records would show in the rates.
  Running traffic(Source source, int perSecond) {
    return new Running(
        open -> {
          long start = System.nanoTime();
          for (int sent = 0; open.get(); LockSupport.parkNanos(BEAT.toNanos())) {
            for (; sent < (System.nanoTime() - start) / 1e9 * perSecond; sent++) {
              producer.send(source.apply(sent, System.currentTimeMillis()));
            }
          }
        });
  }

  /** Commits for a group that has no member: on each partition, as far behind as it is told. */
  void behind(String group, String topic, int partitions, IntFunction<Duration> lag) {
    Map<TopicPartition, OffsetSpec> wanted = new HashMap<>();
    for (int p = 0; p < partitions; p++) {
      long millis = lag.apply(p).toMillis();
      wanted.put(
          new TopicPartition(topic, p),
          millis == 0
              ? OffsetSpec.latest()
              : OffsetSpec.forTimestamp(System.currentTimeMillis() - millis));
    }
    Map<TopicPartition, OffsetAndMetadata> commits = new HashMap<>();
    done(kafka.admin().listOffsets(wanted).all())
        .forEach(
            (partition, found) -> commits.put(partition, new OffsetAndMetadata(found.offset())));
    done(kafka.admin().alterConsumerGroupOffsets(group, commits).all());
  }

  /** Members named {@code GROUP-0} and so on. */
  List<Running> members(String group, int count, List<String> topics, Map<String, ?> settings) {
    List<Running> members = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      members.add(member(group, i, topics, CAPACITY, settings, record -> false));
    }
    return members;
  }

  /** It commits every second, and never gets past a poison record. */
  Running member(
      String group,
      int number,
      List<String> topics,
      int capacity,
      Map<String, ?> settings,
      Predicate<ConsumerRecord<?, ?>> poison) {
    Map<String, Object> config =
        new HashMap<>(
            Map.of(
                "group.id", group,
                "client.id", group + "-" + number,
                "max.poll.records", 20,
                "fetch.max.wait.ms", 300,
                "auto.commit.interval.ms", 1000));
    if (!settings.containsKey("group.protocol")) {
      config.put("heartbeat.interval.ms", 500);
    }
    config.putAll(settings);
    return new Running(
        open -> {
          try (KafkaConsumer<String, String> consumer = kafka.consumer(config)) {
            consumer.subscribe(topics);
            Pace pace = new Pace(capacity);
            while (open.get()) {
              for (ConsumerRecord<String, String> record : consumer.poll(BEAT)) {
                while (poison.test(record) && open.get()) {
                  LockSupport.parkNanos(BEAT.toNanos());
                }
                pace.handle();
              }
            }
          }
        });
  }

  Running run(Consumer<AtomicBoolean> work) {
    return new Running(work);
  }

  @Override
  public void close() {
    running.forEach(work -> work.open.set(false));
    running.forEach(Running::close);
    threads.shutdown();
    producer.close();
  }
}
