package io.hexskew.demo;

import io.hexskew.routing.CellPartitioner;
import io.hexskew.routing.OrderedConsumer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;

/** A consumer that needs each cell's rides in order, and counts those that are not. */
public final class Dispatch {
  public static final String GROUP = "dispatch";

  private final Map<String, Long> latest = new HashMap<>();
  private long rides;
  private long overtaken;
  private volatile boolean stopped;

  /** Consumes until {@link #stop}. The counts may be read once this has returned. */
  public void consume(String servers, String topic) {
    Map<String, Object> config =
        Map.of(
            ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG,
            servers,
            ConsumerConfig.GROUP_ID_CONFIG,
            GROUP,
            ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
            "earliest",
            ConsumerConfig.AUTO_COMMIT_INTERVAL_MS_CONFIG,
            200,
            ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
            100,
            CellPartitioner.FOLLOW,
            Traffic.ROUTING_TOPIC);
    try (Consumer<String, String> consumer =
        OrderedConsumer.create(config, new StringDeserializer(), new StringDeserializer())) {
      consumer.subscribe(List.of(topic));
      while (!stopped) {
        consumer.poll(Duration.ofMillis(100)).forEach(this::take);
      }
    }
  }

  public void stop() {
    stopped = true;
  }

  public long rides() {
    return rides;
  }

  /** How many rides came after a newer one of their cell. */
  public long overtaken() {
    return overtaken;
  }

  private void take(ConsumerRecord<String, String> ride) {
    rides++;
    overtaken += latest.merge(ride.key(), ride.timestamp(), Math::max) > ride.timestamp() ? 1 : 0;
  }
}
