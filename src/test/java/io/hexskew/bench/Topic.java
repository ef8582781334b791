package io.hexskew.bench;

import io.hexskew.kafka.KafkaAccess;
import io.hexskew.testing.Kafka;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.Node;

/** A loaded topic, and what was written to it. */
record Topic(String servers, String name, int partitions, Digest written) {
  static void create(String servers, String name, int partitions, Map<String, String> settings) {
    create(servers, List.of(name), partitions, settings);
  }

  static void create(
      String servers, List<String> names, int partitions, Map<String, String> settings) {
    try (Admin admin = admin(servers)) {
      List<NewTopic> topics =
          names.stream()
              .map(name -> new NewTopic(name, partitions, (short) 1).configs(settings))
              .toList();
      Kafka.done(admin.createTopics(topics).all());
      names.forEach(name -> Kafka.awaitLeaders(admin, name, partitions));
    }
  }

  /** Its size on the broker's disk. */
  long storedBytes() {
    try (Admin admin = admin(servers)) {
      List<Integer> brokers =
          Kafka.done(admin.describeCluster().nodes()).stream().map(Node::id).toList();
      return Kafka.done(admin.describeLogDirs(brokers).allDescriptions()).values().stream()
          .flatMap(folders -> folders.values().stream())
          .flatMap(folder -> folder.replicaInfos().entrySet().stream())
          .filter(replica -> replica.getKey().topic().equals(name))
          .mapToLong(replica -> replica.getValue().size())
          .sum();
    }
  }

  /** Frees the disk and the page cache for the next workload. */
  void delete() {
    delete(servers, List.of(name));
  }

  static void delete(String servers, List<String> names) {
    try (Admin admin = admin(servers)) {
      Kafka.done(admin.deleteTopics(names).all());
    }
  }

  /** The consumer settings that hexskew reads with, which every contender gets. */
  Properties tuning() {
    Properties settings = new Properties();
    settings.putAll(KafkaAccess.READ_TUNING);
    settings.put(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, servers);
    settings.put(ConsumerConfig.METRIC_REPORTER_CLASSES_CONFIG, "");
    return settings;
  }

  private static Admin admin(String servers) {
    return Admin.create(Map.of(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, servers));
  }
}
