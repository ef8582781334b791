package io.hexskew.kafka;

import java.util.SortedMap;
import java.util.TreeMap;

/** The nodes of a cluster. */
public record ClusterMembers(KafkaAdmin admin) {
  /** Each live broker's host and port, by id. */
  public SortedMap<Integer, String> brokers() {
    SortedMap<Integer, String> brokers = new TreeMap<>();
    admin
        .get(admin.client().describeCluster().nodes(), "list the brokers")
        .forEach(node -> brokers.put(node.id(), node.host() + ":" + node.port()));
    return brokers;
  }
}
