package io.hexskew.demo;

import io.hexskew.model.Alert;
import io.hexskew.model.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Consumes an alert topic from its start, as a user's own program would. */
public final class AlertFeed implements AutoCloseable {
  private final KafkaConsumer<String, String> consumer;
  private final TopicPartition partition;

  public AlertFeed(String servers, String topic) {
    Map<String, Object> config =
        Map.of(
            CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG,
            servers,
            ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG,
            false,
            ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
            "earliest");
    consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
    partition = new TopicPartition(topic, 0);
    consumer.assign(List.of(partition));
  }

  /** The alerts that arrive within a moment. */
  public List<Alert> poll() {
    return consumer.poll(Duration.ofMillis(200)).records(partition).stream()
        .map(record -> Json.read(record.value(), Alert.class))
        .toList();
  }

  /** Every alert up to the topic's present end. */
  public List<Alert> drain() {
    long end = Collections.max(consumer.endOffsets(List.of(partition)).values());
    List<Alert> alerts = new ArrayList<>();
    while (consumer.position(partition) < end) {
      alerts.addAll(poll());
    }
    return alerts;
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
