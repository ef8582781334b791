package io.hexskew.kafka;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;

/** Who is in a cluster, and in its consumer groups. */
public record ClusterMembers(KafkaAdmin admin) {
  /** Each live broker's host and port, by id. */
  public SortedMap<Integer, String> brokers() {
    SortedMap<Integer, String> brokers = new TreeMap<>();
    admin
        .get(admin.client().describeCluster().nodes(), "list the brokers")
        .forEach(node -> brokers.put(node.id(), node.host() + ":" + node.port()));
    return brokers;
  }

  public Map<String, CompletableFuture<ConsumerGroupDescription>> groups(Collection<String> names) {
    Map<String, CompletableFuture<ConsumerGroupDescription>> answers = new HashMap<>();
    admin
        .client()
        .describeConsumerGroups(names)
        .describedGroups()
        .forEach((group, answer) -> answers.put(group, KafkaAdmin.future(answer)));
    return answers;
  }
}
