package io.hexskew.bench;

import io.hexskew.routing.CellPartitioner;
import io.hexskew.routing.OrderedConsumer;
import io.hexskew.routing.Rollouts;
import io.hexskew.routing.RoutingInterceptor;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Kafka;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAccumulator;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * How long a switch holds a partition, with healthy clients that commit by hand every second. It is
 * the longest that any record takes from its send to the application, in a rollout and its revert.
 */
final class HoldBench {
  private static final String TOPIC = "held";
  private static final String ROUTING = "held-routing";
  private static final int PARTITIONS = 4;

  private final String servers;
  private final AtomicLong read = new AtomicLong();
  private final LongAccumulator longest = new LongAccumulator(Math::max, 0);
  private volatile boolean running = true;

  private HoldBench(String servers) {
    this.servers = servers;
  }

  static void run(String servers, Path folder) throws Exception {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", servers))) {
      admin.createTopics(List.of(new NewTopic(TOPIC, PARTITIONS, (short) 1))).all().get();
      Kafka.awaitLeaders(admin, TOPIC, PARTITIONS);
    }
    Path table = Files.createDirectories(folder).resolve("routing.json");
    new HoldBench(servers).measure(Files.write(table, Rollouts.table(PARTITIONS).toBytes()));
  }

  private void measure(Path table) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    List<Future<Void>> clients =
        List.of(
            threads.submit(this::produce),
            threads.submit(this::produce),
            threads.submit(this::consume),
            threads.submit(this::consume));
    try {
      while (read.get() < 10_000 && clients.stream().noneMatch(Future::isDone)) {
        Thread.sleep(100);
      }
      longest.reset();
      Thread.sleep(3_000);
      Bench.say("  without a rollout, a record took at most %d ms", longest.getThenReset());
      for (Object what : List.of(table, "--revert")) {
        Cli.run(
                List.of("rollout", what, "--bootstrap-servers", servers, "--topic", TOPIC),
                List.of("--routing-topic", ROUTING, "--window", "1s", "--grace", "1s"),
                List.of("--worse-by", "100%", "--roll-call", "2s", "--stages", 1))
            .ok();
        Thread.sleep(2_000);
        Bench.say(
            "  in the %s, at most %d ms",
            what instanceof Path ? "rollout" : "revert", longest.getThenReset());
      }
    } finally {
      running = false;
      threads.shutdown();
      clients.forEach(Kafka::done);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Only the records that arrive are timed.
  private Void produce() throws InterruptedException {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            servers,
            "partitioner.class",
            CellPartitioner.class,
            "interceptor.classes",
            RoutingInterceptor.class.getName(),
            CellPartitioner.FOLLOW,
            ROUTING);
    try (KafkaProducer<String, String> producer =
        new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      for (; running; Thread.sleep(40)) {
        for (int key = 0; key < 20; key++) {
          producer.send(new ProducerRecord<>(TOPIC, "key-" + key, "ride"));
        }
      }
    }
    return null;
  }

  private Void consume() {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            servers,
            "group.id",
            "held",
            "enable.auto.commit",
            false,
            CellPartitioner.FOLLOW,
            ROUTING);
    try (Consumer<String, String> consumer =
        OrderedConsumer.create(settings, new StringDeserializer(), new StringDeserializer())) {
      consumer.subscribe(List.of(TOPIC));
      for (long committed = 0; running; ) {
        consumer
            .poll(Duration.ofMillis(100))
            .forEach(
                record -> {
                  read.incrementAndGet();
                  longest.accumulate(System.currentTimeMillis() - record.timestamp());
                });
        if (System.currentTimeMillis() - committed >= 1_000) {
          consumer.commitAsync();
          committed = System.currentTimeMillis();
        }
      }
    }
    return null;
  }
}
