package io.hexskew.demo;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;

/** Makes topics on the demo's broker. */
final class DemoTopics {
  private DemoTopics() {}

  static NewTopic named(String name, int partitions) {
    return new NewTopic(name, partitions, (short) 1);
  }

  /** Returns once the broker leads them. Until then it turns batches away, and reorders them. */
  static void ensure(String servers, List<NewTopic> topics)
      throws InterruptedException, ExecutionException {
    try (Admin admin =
        Admin.create(Map.of(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, servers))) {
      Set<String> existing = admin.listTopics().names().get();
      admin
          .createTopics(topics.stream().filter(topic -> !existing.contains(topic.name())).toList())
          .all()
          .get();
      Map<TopicPartition, OffsetSpec> ends = new HashMap<>();
      for (NewTopic topic : topics) {
        for (int p = 0; p < topic.numPartitions(); p++) {
          ends.put(new TopicPartition(topic.name(), p), OffsetSpec.latest());
        }
      }
      while (!isAnswered(admin, ends)) {
        TimeUnit.MILLISECONDS.sleep(20);
      }
    }
  }

  private static boolean isAnswered(Admin admin, Map<TopicPartition, OffsetSpec> ends)
      throws InterruptedException, ExecutionException {
    try {
      admin.listOffsets(ends).all().get();
      return true;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RetriableException) {
        return false;
      }
      throw e;
    }
  }
}
