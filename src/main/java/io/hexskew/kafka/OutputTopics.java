package io.hexskew.kafka;

import static java.util.Objects.requireNonNull;

import io.hexskew.model.Words;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import org.apache.commons.lang3.StringUtils;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.TransactionalIdNotFoundException;

/**
 * Makes sure at launch that hexskew can publish. Left to the job, a missing ACL would first show
 * when there is an alert to send.
 */
public final class OutputTopics {
  private OutputTopics() {}

  /** Creates the topic if it is missing, with one partition and the cluster's replication. */
  public static void ensure(KafkaAdmin admin, String topic) {
    ensure(admin, topic, Map.of());
  }

  /** The same, with these settings for a topic that is created. */
  public static void ensure(KafkaAdmin admin, String topic, Map<String, String> settings) {
    try {
      require(AclOperation.WRITE, admin, topic, "write to topic " + topic);
    } catch (CompletionException e) {
      if (!KafkaErrors.isMissingTopic(e)) {
        throw KafkaErrors.explain(e, admin.access(), "write to topic " + topic);
      }
      create(admin, topic, settings);
      requireOfNew(AclOperation.WRITE, admin, topic, "write to topic " + topic);
    }
  }

  /** Checks what publishing to the topics in transactions under this prefix needs besides. */
  public static void ensureTransactions(
      KafkaAdmin admin, Collection<String> topics, String prefix) {
    for (String topic : topics) {
      requireOfNew(AclOperation.READ, admin, topic, "find open transactions on topic " + topic);
    }
    try {
      KafkaAdmin.future(admin.client().describeTransactions(List.of(prefix)).all()).join();
    } catch (CompletionException e) {
      if (!(e.getCause() instanceof TransactionalIdNotFoundException)) {
        throw KafkaErrors.explain(e, admin.access(), "use the transactional ids " + prefix + "*");
      }
    }
  }

  private static void create(KafkaAdmin admin, String topic, Map<String, String> settings) {
    NewTopic wanted = new NewTopic(topic, Optional.of(1), Optional.empty()).configs(settings);
    try {
      KafkaAdmin.future(admin.client().createTopics(List.of(wanted)).all()).join();
    } catch (CompletionException e) {
      if (!(e.getCause() instanceof TopicExistsException)) {
        throw KafkaErrors.explain(e, admin.access(), "create the missing topic " + topic);
      }
    }
  }

  /** A broker that has not yet heard of the topic cannot say, and the launch goes on. */
  private static void requireOfNew(
      AclOperation operation, KafkaAdmin admin, String topic, String doing) {
    try {
      require(operation, admin, topic, doing);
    } catch (CompletionException e) {
      if (!KafkaErrors.isMissingTopic(e)) {
        throw KafkaErrors.explain(e, admin.access(), doing);
      }
    }
  }

  private static void require(
      AclOperation operation, KafkaAdmin admin, String topic, String doing) {
    DescribeTopicsOptions withAcls = new DescribeTopicsOptions().includeAuthorizedOperations(true);
    Set<AclOperation> allowed =
        requireNonNull(admin.describe(List.of(topic), withAcls).get(topic))
            .join()
            .authorizedOperations();
    // Services that only speak Kafka's protocol may list nothing, not even the Describe just used.
    if (allowed != null && !allowed.isEmpty() && !allowed.contains(operation)) {
      throw KafkaErrors.notAuthorized(
          admin.access(),
          doing,
          "The " + StringUtils.capitalize(Words.name(operation)) + " ACL on the topic");
    }
  }
}
