package io.hexskew.kafka;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.LeaderNotAvailableException;
import org.jspecify.annotations.Nullable;

/**
 * All that hexskew asks of Kafka's admin client. A question about several topics is one request
 * with an answer for each, so that one topic's failure or delay does not affect the others. Any
 * thread may call.
 */
public final class KafkaAdmin implements AutoCloseable {
  private final KafkaAccess access;
  private final Supplier<Admin> make;
  private final Supplier<Admin> makeLookUps;
  private final TimestampLookUps timestamps = new TimestampLookUps(this);
  private volatile Admin admin;
  private @Nullable Admin lookUps;
  private boolean closed;

  public KafkaAdmin(Admin admin, KafkaAccess access) {
    this(() -> admin, () -> admin, access);
  }

  private KafkaAdmin(Supplier<Admin> make, Supplier<Admin> lookUps, KafkaAccess access) {
    this.make = make;
    this.makeLookUps = lookUps;
    this.access = access;
    admin = make.get();
  }

  public static KafkaAdmin connect(KafkaAccess access) {
    try {
      return new KafkaAdmin(access::admin, access::lookUpAdmin, access);
    } catch (KafkaException e) {
      throw KafkaErrors.explain(e, access, "connect to Kafka");
    }
  }

  public KafkaAccess access() {
    return access;
  }

  /**
   * Waits for an answer, and explains a failure.
   *
   * @param doing what the call does, such as "describe topic rides"
   */
  public <T> T get(Future<T> call, String doing) {
    return KafkaErrors.get(call, access, doing);
  }

  public String clusterId() {
    return get(admin.describeCluster().clusterId(), "connect to Kafka");
  }

  /** The topics that may be described, but for the brokers' own. */
  public SortedSet<String> topics() {
    return new TreeSet<>(get(admin.listTopics().names(), "list the topics"));
  }

  public TopicDescription describe(String topic) {
    return get(requireNonNull(describe(List.of(topic)).get(topic)), "read topic " + topic);
  }

  public Map<String, CompletableFuture<TopicDescription>> describe(Collection<String> topics) {
    return describe(topics, new DescribeTopicsOptions());
  }

  Map<String, CompletableFuture<TopicDescription>> describe(
      Collection<String> topics, DescribeTopicsOptions options) {
    Map<String, CompletableFuture<TopicDescription>> answers = new HashMap<>();
    admin
        .describeTopics(topics, options)
        .topicNameValues()
        .forEach((topic, answer) -> answers.put(topic, future(answer)));
    return answers;
  }

  /** Refuses a topic on which a look-up would only wait out its timeout. */
  public static TopicDescription requireLeaders(TopicDescription topic) {
    if (topic.partitions().stream().anyMatch(p -> p.leader() == null || p.leader().isEmpty())) {
      throw new LeaderNotAvailableException(
          "one of its partitions has no leader until a broker is back.");
    }
    return topic;
  }

  /** Look-ups on one topic. */
  public TopicOffsets offsets(String topic) {
    return new TopicOffsets(this, topic, false);
  }

  /** The answers by topic and partition. Offset and timestamp are -1 where no record fits. */
  public Map<String, CompletableFuture<Map<Integer, ListOffsetsResultInfo>>> listOffsets(
      Map<TopicPartition, OffsetSpec> wanted, IsolationLevel isolation) {
    CompletableFuture<Map<TopicPartition, CompletableFuture<ListOffsetsResultInfo>>> sent =
        isLookUp(wanted.values())
            ? timestamps
                .requests(Map.copyOf(wanted))
                .thenApply(requests -> send(lookUps(), requests, isolation))
            : CompletableFuture.completedFuture(send(admin, List.of(wanted), isolation));
    Map<String, Map<Integer, CompletableFuture<ListOffsetsResultInfo>>> parts = new HashMap<>();
    for (TopicPartition partition : wanted.keySet()) {
      parts
          .computeIfAbsent(partition.topic(), unused -> new HashMap<>())
          .put(partition.partition(), sent.thenCompose(all -> requireNonNull(all.get(partition))));
    }
    Map<String, CompletableFuture<Map<Integer, ListOffsetsResultInfo>>> answers = new HashMap<>();
    parts.forEach((topic, partitions) -> answers.put(topic, all(partitions)));
    return answers;
  }

  /** Whether each topic has remote storage; false where the brokers do not tell. */
  public Map<String, CompletableFuture<Boolean>> tiered(Collection<String> topics) {
    Map<String, CompletableFuture<Boolean>> answers = new HashMap<>(timestamps.tiered(topics));
    answers.replaceAll((topic, answer) -> answer.exceptionally(untold -> false));
    return answers;
  }

  /**
   * Goes on with new clients, since one remembers the leader of every partition that it has asked
   * about. For after topics were deleted. Calls under way still get their answers.
   */
  public synchronized void forgetTopics() {
    if (closed) {
      return;
    }
    List<Admin> old = Stream.of(admin, lookUps).filter(Objects::nonNull).toList();
    try {
      admin = make.get();
    } catch (KafkaException unreachable) {
      return;
    }
    lookUps = null;
    for (Admin client : old) {
      if (!client.equals(admin)) {
        Thread closing =
            new Thread(() -> client.close(access.lookUpTimeout()), "hexskew old admin client");
        closing.setDaemon(true);
        closing.start();
      }
    }
  }

  /** Completes once the leader of each partition has answered. */
  CompletableFuture<?> ends(TopicDescription topic) {
    Map<TopicPartition, OffsetSpec> wanted = new HashMap<>();
    topic
        .partitions()
        .forEach(
            p -> wanted.put(new TopicPartition(topic.name(), p.partition()), OffsetSpec.latest()));
    return requireNonNull(listOffsets(wanted, IsolationLevel.READ_UNCOMMITTED).get(topic.name()));
  }

  /** An answer fails without the DescribeConfigs ACL, and on services that lack the request. */
  public Map<String, CompletableFuture<Retention>> retention(Collection<String> topics) {
    Map<String, CompletableFuture<Retention>> answers = new HashMap<>();
    settings(topics)
        .forEach((topic, config) -> answers.put(topic, config.thenApply(Retention::of)));
    return answers;
  }

  Map<String, CompletableFuture<Config>> settings(Collection<String> topics) {
    Map<String, CompletableFuture<Config>> answers = new HashMap<>();
    admin
        .describeConfigs(
            topics.stream()
                .map(topic -> new ConfigResource(ConfigResource.Type.TOPIC, topic))
                .toList())
        .values()
        .forEach((topic, config) -> answers.put(topic.name(), future(config)));
    return answers;
  }

  @Override
  public void close() {
    // Kafka's clients refuse to close on an interrupted thread.
    boolean interrupted = Thread.interrupted();
    admin.close(Duration.ZERO);
    Admin second;
    synchronized (this) {
      closed = true;
      second = lookUps;
    }
    if (second != null) {
      second.close(Duration.ZERO);
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** For the few calls that change something, which are all in this package. */
  Admin client() {
    return admin;
  }

  static boolean isLookUp(Collection<OffsetSpec> wanted) {
    return wanted.stream().anyMatch(OffsetSpec.TimestampSpec.class::isInstance);
  }

  /**
   * A client has one request under way at a broker. So look-ups by timestamp, which can be slow,
   * have a client of their own and hold up nothing else.
   */
  private synchronized Admin lookUps() {
    if (lookUps == null) {
      lookUps = closed ? admin : makeLookUps.get();
    }
    return lookUps;
  }

  private static Map<TopicPartition, CompletableFuture<ListOffsetsResultInfo>> send(
      Admin client, List<Map<TopicPartition, OffsetSpec>> requests, IsolationLevel isolation) {
    Map<TopicPartition, CompletableFuture<ListOffsetsResultInfo>> answers = new HashMap<>();
    for (Map<TopicPartition, OffsetSpec> request : requests) {
      if (!request.isEmpty()) {
        ListOffsetsResult result = client.listOffsets(request, new ListOffsetsOptions(isolation));
        request.keySet().forEach(p -> answers.put(p, future(result.partitionResult(p))));
      }
    }
    return answers;
  }

  static <T> CompletableFuture<T> future(KafkaFuture<T> call) {
    return call.toCompletionStage().toCompletableFuture();
  }

  private static <T> CompletableFuture<Map<Integer, T>> all(
      Map<Integer, CompletableFuture<T>> parts) {
    return CompletableFuture.allOf(parts.values().toArray(CompletableFuture<?>[]::new))
        .thenApply(
            done -> {
              Map<Integer, T> answers = new HashMap<>();
              parts.forEach((partition, answer) -> answers.put(partition, answer.join()));
              return answers;
            });
  }
}
