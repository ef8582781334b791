package io.hexskew.kafka;

import static java.util.Objects.requireNonNull;

import io.hexskew.model.Words;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import org.apache.commons.lang3.StringUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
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
  public static void ensure(Admin admin, KafkaAccess access, String topic) {
    try {
      require(AclOperation.WRITE, admin, topic, "write to topic " + topic, access);
    } catch (CompletionException e) {
      if (!KafkaErrors.isMissingTopic(e)) {
        throw KafkaErrors.explain(e, access, "write to topic " + topic);
      }
      create(admin, access, topic);
      requireOfNew(AclOperation.WRITE, admin, topic, "write to topic " + topic, access);
    }
  }

  /** Checks what publishing to the topics in transactions under this prefix needs besides. */
  public static void ensureTransactions(
      KafkaAccess access, Collection<String> topics, String prefix) {
    Admin admin = access.admin();
    try {
      for (String topic : topics) {
        requireOfNew(
            AclOperation.READ, admin, topic, "find open transactions on topic " + topic, access);
      }
      join(admin.describeTransactions(List.of(prefix)).all());
    } catch (CompletionException e) {
      if (!(e.getCause() instanceof TransactionalIdNotFoundException)) {
        throw KafkaErrors.explain(e, access, "use the transactional ids " + prefix + "*");
      }
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  private static void create(Admin admin, KafkaAccess access, String topic) {
    try {
      join(
          admin.createTopics(List.of(new NewTopic(topic, Optional.of(1), Optional.empty()))).all());
    } catch (CompletionException e) {
      if (!(e.getCause() instanceof TopicExistsException)) {
        throw KafkaErrors.explain(e, access, "create the missing topic " + topic);
      }
    }
  }

  /** A broker that has not yet heard of the topic cannot say, and the launch goes on. */
  private static void requireOfNew(
      AclOperation operation, Admin admin, String topic, String doing, KafkaAccess access) {
    try {
      require(operation, admin, topic, doing, access);
    } catch (CompletionException e) {
      if (!KafkaErrors.isMissingTopic(e)) {
        throw KafkaErrors.explain(e, access, doing);
      }
    }
  }

  private static void require(
      AclOperation operation, Admin admin, String topic, String doing, KafkaAccess access) {
    DescribeTopicsOptions withAcls = new DescribeTopicsOptions().includeAuthorizedOperations(true);
    TopicDescription described =
        requireNonNull(
            join(admin.describeTopics(List.of(topic), withAcls).allTopicNames()).get(topic));
    Set<AclOperation> allowed = described.authorizedOperations();
    // Services that only speak Kafka's protocol may list nothing, not even the Describe just used.
    if (allowed != null && !allowed.isEmpty() && !allowed.contains(operation)) {
      throw KafkaErrors.notAuthorized(
          access,
          doing,
          "The " + StringUtils.capitalize(Words.name(operation)) + " ACL on the topic");
    }
  }

  private static <T> T join(KafkaFuture<T> call) {
    return call.toCompletionStage().toCompletableFuture().join();
  }
}
