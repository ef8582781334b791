package io.hexskew.kafka;

import static java.util.Objects.requireNonNull;

import io.hexskew.model.InputException;
import io.hexskew.model.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Proves at launch, without sending a record, that hexskew can publish. Left to the job, a missing
 * right would first show when there is an alert to send.
 */
public final class OutputTopics {
  private static final Duration RETRY = Duration.ofMillis(50);

  private static final int REPLICAS = 3;

  private OutputTopics() {}

  /**
   * Creates the topic if it is missing, with one partition and the cluster's replication. Checks
   * that it may be written, and that the leader of each partition answers.
   *
   * @return a sentence for each doubt that is left
   */
  public static List<String> ensure(KafkaAdmin admin, String topic) {
    String doing = "write to topic " + topic;
    TopicDescription description = awaitLeaders(admin, plain(topic), doing);
    List<String> doubts = new ArrayList<>();
    if (!isAllowed(AclOperation.WRITE, description, admin, doing)) {
      doubts.add(
          "The brokers do not tell what is allowed on topic "
              + topic
              + ", so it is not proven that hexskew may write to it.");
    }
    int inSync =
        description.partitions().stream().mapToInt(p -> p.isr().size()).min().orElseThrow();
    int wanted = leastInSync(admin, topic);
    if (inSync < wanted) {
      doubts.add(
          "Topic "
              + topic
              + " has "
              + Words.count(inSync, "replica")
              + " in sync and min.insync.replicas="
              + wanted
              + ", so the brokers may refuse what hexskew writes to it.");
    }
    return doubts;
  }

  /**
   * For a topic that applications depend on. One that is missing gets three replicas where the
   * cluster has the brokers, since a cluster's default is often one.
   *
   * @param needed Read or Write
   */
  public static void ensureReplicated(
      KafkaAdmin admin, String topic, Map<String, String> settings, AclOperation needed) {
    int brokers = admin.get(admin.client().describeCluster().nodes(), "list the brokers").size();
    NewTopic wanted = new NewTopic(topic, 1, (short) Math.min(REPLICAS, brokers)).configs(settings);
    String doing = (needed == AclOperation.READ ? "read topic " : "write to topic ") + topic;
    isAllowed(needed, awaitLeaders(admin, wanted, doing), admin, doing);
  }

  /** Checks what publishing to the topics in transactions under this prefix needs besides. */
  public static void ensureTransactions(
      KafkaAdmin admin, Collection<String> topics, String prefix) {
    for (String topic : topics) {
      String doing = "find open transactions on topic " + topic;
      isAllowed(AclOperation.READ, awaitLeaders(admin, plain(topic), doing), admin, doing);
    }
    String doing = "use the transactional ids " + prefix + "*";
    requireListedTransactions(admin, doing);
    Properties settings = admin.access().transactionalProperties();
    // No job has this id, so none is fenced. No transaction is begun.
    settings.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, prefix + "trial");
    try (KafkaProducer<byte[], byte[]> producer =
        new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
      producer.initTransactions();
    } catch (TimeoutException e) {
      throw new UnreachableException(
          "Cannot "
              + doing
              + ": no broker answered as their coordinator. Check that as many are up as transaction.state.log.replication.factor asks for.");
    } catch (KafkaException e) {
      throw KafkaErrors.explain(e, admin.access(), doing);
    }
  }

  /** That is how Flink's sink finds the transactions that it left open. */
  private static void requireListedTransactions(KafkaAdmin admin, String doing) {
    ListTransactionsOptions none = new ListTransactionsOptions().filterProducerIds(List.of(-1L));
    try {
      KafkaAdmin.future(admin.client().listTransactions(none).all()).join();
    } catch (CompletionException e) {
      if (ExceptionUtils.indexOfType(e, UnsupportedVersionException.class) < 0) {
        throw KafkaErrors.explain(e, admin.access(), doing);
      }
      throw new InputException(
          "--exactly-once needs the transactions of Kafka 3.0 or later, which the brokers at "
              + admin.access().servers()
              + " lack. Without it an alert may come twice, with the same id and status.");
    }
  }

  /** A new topic takes a moment to reach every broker. */
  private static TopicDescription awaitLeaders(KafkaAdmin admin, NewTopic wanted, String doing) {
    String topic = wanted.name();
    DescribeTopicsOptions withAcls = new DescribeTopicsOptions().includeAuthorizedOperations(true);
    long deadline = System.nanoTime() + admin.access().timeout().toNanos();
    for (boolean created = false; ; ) {
      try {
        TopicDescription description =
            requireNonNull(admin.describe(List.of(topic), withAcls).get(topic)).join();
        admin.ends(description).join();
        return description;
      } catch (CompletionException e) {
        if (!KafkaErrors.isMissingTopic(e) || System.nanoTime() - deadline > 0) {
          throw KafkaErrors.explain(e, admin.access(), doing);
        }
      }
      if (!created) {
        create(admin, wanted);
        created = true;
      }
      LockSupport.parkNanos(RETRY.toNanos());
    }
  }

  private static NewTopic plain(String topic) {
    return new NewTopic(topic, Optional.of(1), Optional.empty());
  }

  private static void create(KafkaAdmin admin, NewTopic wanted) {
    try {
      KafkaAdmin.future(admin.client().createTopics(List.of(wanted)).all()).join();
    } catch (CompletionException e) {
      if (!(e.getCause() instanceof TopicExistsException)) {
        throw KafkaErrors.explain(e, admin.access(), "create the missing topic " + wanted.name());
      }
    }
  }

  /**
   * Throws where it is forbidden. False where that is unknown: services that only speak Kafka's
   * protocol may list nothing, not even the Describe just used.
   */
  private static boolean isAllowed(
      AclOperation operation, TopicDescription topic, KafkaAdmin admin, String doing) {
    Set<AclOperation> allowed = topic.authorizedOperations();
    if (allowed == null || allowed.isEmpty()) {
      return false;
    }
    if (!allowed.contains(operation)) {
      throw KafkaErrors.notAuthorized(
          admin.access(),
          doing,
          "The " + StringUtils.capitalize(Words.name(operation)) + " ACL on the topic");
    }
    return true;
  }

  /** 1 where the brokers do not tell. */
  private static int leastInSync(KafkaAdmin admin, String topic) {
    return requireNonNull(admin.settings(List.of(topic)).get(topic))
        .thenApply(
            config -> Integer.parseInt(config.get(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG).value()))
        .exceptionally(untold -> 1)
        .join();
  }
}
