package io.hexskew.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.run.RunLayout;
import io.hexskew.source.kafka.KafkaAccess;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Publishes alerts and windows to Kafka, keyed by the watched topic's name.
 *
 * @param destinations the Kafka topic for each kind of {@link Line} that is published
 */
public record TopicOutputs(
    KafkaAccess access, Map<String, String> destinations, boolean exactlyOnce) implements Outputs {
  /** The most that a default broker allows; the connector's own default of an hour is refused. */
  private static final Duration TRANSACTION_TIMEOUT = Duration.ofMinutes(15);

  @Override
  public void results(String topic, DataStream<Line> lines) {
    Properties producer = access.producerProperties();
    producer.setProperty(
        ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, String.valueOf(TRANSACTION_TIMEOUT.toMillis()));
    KafkaSink<Line> sink =
        KafkaSink.<Line>builder()
            .setKafkaProducerConfig(producer)
            .setRecordSerializer(new Addressed(new HashMap<>(destinations)))
            .setDeliveryGuarantee(
                exactlyOnce ? DeliveryGuarantee.EXACTLY_ONCE : DeliveryGuarantee.AT_LEAST_ONCE)
            .setTransactionalIdPrefix(
                "hexskew/" + destinations.getOrDefault(RunLayout.ALERTS, "") + "/" + topic + "/")
            .build();
    lines.sinkTo(sink).name("publish " + topic).uid("publish/" + topic).setParallelism(1);
  }

  /** Leaves the timestamp to the producer: with event time, old alerts could expire on arrival. */
  private record Addressed(HashMap<String, String> destinations)
      implements KafkaRecordSerializationSchema<Line> {
    @Override
    public @Nullable ProducerRecord<byte[], byte[]> serialize(
        Line line, KafkaSinkContext context, Long eventTime) {
      String destination = destinations.get(line.kind());
      return destination == null
          ? null
          : new ProducerRecord<>(
              destination, line.topic().getBytes(UTF_8), line.json().getBytes(UTF_8));
    }
  }
}
