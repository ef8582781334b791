package io.hexskew.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.utils.Utils;

/**
 * The running producer of the {@link OtherTopics}, and three groups that read them: billing cannot
 * keep up with a hot key, mailer is stuck on a record, and ledger is well.
 */
public final class OtherServices implements AutoCloseable {
  private static final Duration BEAT = Duration.ofMillis(100);
  private static final int BILLING_MEMBERS = 3;
  private static final TopicPartition POISONED = new TopicPartition(OtherTopics.PUSH, 4);

  private final String servers;
  private final OtherTopics topics;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final CountDownLatch assigned = new CountDownLatch(BILLING_MEMBERS + 2);
  private volatile boolean stopped;

  /** Returns once every member has its partitions. */
  public OtherServices(String servers) throws InterruptedException, ExecutionException {
    this.servers = servers;
    topics = new OtherTopics(servers);
    topics.catchUp();
    int hot =
        Utils.toPositive(Utils.murmur2(OtherTopics.BIG_CUSTOMER.getBytes(UTF_8)))
            % OtherTopics.PARTITIONS;
    try (Admin admin =
        Admin.create(Map.of(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, servers))) {
      commitAgo(
          admin, "billing", new TopicPartition(OtherTopics.ORDERS, hot), Duration.ofMinutes(9));
      commitAgo(admin, "mailer", POISONED, Duration.ofMinutes(12));
    }
    threads.execute(this::produce);
    for (int member = 1; member <= BILLING_MEMBERS; member++) {
      start("billing", member, OtherTopics.ORDERS, BEAT);
    }
    start("mailer", 1, OtherTopics.PUSH, Duration.ZERO);
    start("ledger", 1, OtherTopics.PAYMENTS, Duration.ZERO);
    boolean unused = assigned.await(1, TimeUnit.MINUTES);
  }

  @Override
  public void close() {
    stopped = true;
    threads.shutdown();
    boolean interrupted = Thread.interrupted();
    try {
      boolean unused = threads.awaitTermination(10, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    topics.close();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private static void commitAgo(Admin admin, String group, TopicPartition partition, Duration ago)
      throws InterruptedException, ExecutionException {
    OffsetSpec then = OffsetSpec.forTimestamp(System.currentTimeMillis() - ago.toMillis());
    long offset =
        admin.listOffsets(Map.of(partition, then)).partitionResult(partition).get().offset();
    admin
        .alterConsumerGroupOffsets(group, Map.of(partition, new OffsetAndMetadata(offset)))
        .all()
        .get();
  }

  private void produce() {
    while (!stopped) {
      topics.catchUp();
      LockSupport.parkNanos(BEAT.toNanos());
    }
  }

  private void start(String group, int member, String topic, Duration perRecord) {
    Map<String, Object> config =
        Map.of(
            ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG,
            servers,
            ConsumerConfig.GROUP_ID_CONFIG,
            group,
            ConsumerConfig.CLIENT_ID_CONFIG,
            group + "-" + member,
            ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG,
            300,
            ConsumerConfig.AUTO_COMMIT_INTERVAL_MS_CONFIG,
            500,
            ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
            5);
    int share = OtherTopics.PARTITIONS / (group.equals("billing") ? BILLING_MEMBERS : 1);
    threads.execute(() -> consume(config, topic, share, perRecord));
  }

  private void consume(Map<String, Object> config, String topic, int share, Duration perRecord) {
    try (KafkaConsumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      consumer.subscribe(List.of(topic));
      boolean joined = false;
      while (!stopped) {
        var records = consumer.poll(BEAT);
        if (!records.records(POISONED).isEmpty()) {
          consumer.seek(POISONED, records.records(POISONED).get(0).offset());
          consumer.pause(List.of(POISONED));
        }
        if (!joined && consumer.assignment().size() == share) {
          joined = true;
          assigned.countDown();
        }
        LockSupport.parkNanos(perRecord.toNanos() * records.count());
      }
    }
  }
}
