package io.hexskew.source.kafka;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.errors.TopicExistsException;

/** Makes sure that a topic which hexskew writes to exists. */
public final class OutputTopics {
  private OutputTopics() {}

  /** Creates the topic if it is missing, with one partition and the cluster's replication. */
  public static void ensure(Admin admin, KafkaAccess access, String topic) {
    try {
      admin
          .describeTopics(List.of(topic))
          .allTopicNames()
          .toCompletionStage()
          .toCompletableFuture()
          .join();
    } catch (CompletionException e) {
      if (!KafkaErrors.isMissingTopic(e)) {
        throw KafkaErrors.explain(e, access, "write to topic " + topic);
      }
      create(admin, access, topic);
    }
  }

  private static void create(Admin admin, KafkaAccess access, String topic) {
    try {
      admin
          .createTopics(List.of(new NewTopic(topic, Optional.of(1), Optional.empty())))
          .all()
          .toCompletionStage()
          .toCompletableFuture()
          .join();
    } catch (CompletionException e) {
      if (!(e.getCause() instanceof TopicExistsException)) {
        throw KafkaErrors.explain(e, access, "create the missing topic " + topic);
      }
    }
  }
}
