package io.hexskew.flink.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.kafka.KafkaAccess;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.OutputTopics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetFacet;
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetIdentifier;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetFacet;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetFacetProvider;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetIdentifier;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.KafkaSinkBuilder;
import org.apache.flink.connector.kafka.sink.TransactionNamingStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Publishes alerts and windows to Kafka, keyed by the watched topic's name.
 *
 * @param destinations the Kafka topic for each kind of {@link Line} that is published
 * @param transactionPrefix null to publish at least once
 * @param checked the launch has created the topics; otherwise the job does, before its first record
 */
public record TopicOutputs(
    KafkaAccess access,
    Map<String, String> destinations,
    @Nullable String transactionPrefix,
    boolean checked)
    implements Outputs {
  private static final Logger LOG = LoggerFactory.getLogger(TopicOutputs.class);

  @Override
  public void results(DataStream<Line> lines) {
    KafkaSinkBuilder<Line> sink =
        KafkaSink.<Line>builder()
            .setKafkaProducerConfig(
                transactionPrefix == null
                    ? access.producerProperties()
                    : access.transactionalProperties())
            .setRecordSerializer(
                new Addressed(access, new TreeMap<>(destinations), new AtomicBoolean(checked)))
            .setDeliveryGuarantee(DeliveryGuarantee.AT_LEAST_ONCE);
    if (transactionPrefix != null) {
      sink.setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
          .setTransactionalIdPrefix(transactionPrefix)
          // The default takes a new id at every checkpoint, and brokers remember each for a week.
          .setTransactionNamingStrategy(TransactionNamingStrategy.POOLING);
    }
    lines.sinkTo(sink.build()).name("publish").uid("publish").setParallelism(1);
  }

  /**
   * Leaves the timestamp to the producer: with event time, old alerts could expire on arrival.
   *
   * @param access readies the task manager for the sink's logins by arriving there
   */
  private record Addressed(
      KafkaAccess access, TreeMap<String, String> destinations, AtomicBoolean checked)
      implements KafkaRecordSerializationSchema<Line>, KafkaDatasetFacetProvider {
    @Override
    public @Nullable ProducerRecord<byte[], byte[]> serialize(
        Line line, KafkaSinkContext context, Long eventTime) {
      String destination = destinations.get(line.kind());
      if (!checked.getAndSet(true)) {
        try (KafkaAdmin admin = KafkaAdmin.connect(access)) {
          destinations
              .values()
              .forEach(topic -> OutputTopics.ensure(admin, topic).forEach(LOG::warn));
        }
      }
      return destination == null
          ? null
          : new ProducerRecord<>(
              destination, line.topic().getBytes(UTF_8), line.json().getBytes(UTF_8));
    }

    @Override
    public Optional<KafkaDatasetFacet> getKafkaDatasetFacet() {
      return Optional.of(new Targets(List.copyOf(destinations.values())));
    }
  }

  /**
   * Tells the sink where to look for open transactions. The connector's own class would also pass
   * the producer's settings, secrets included, to the cluster's lineage listeners.
   */
  private record Targets(List<String> topics) implements KafkaDatasetFacet {
    @Override
    public KafkaDatasetIdentifier getTopicIdentifier() {
      return DefaultKafkaDatasetIdentifier.ofTopics(topics);
    }

    @Override
    public Properties getProperties() {
      return new Properties();
    }

    @Override
    public void setProperties(Properties withSecrets) {}

    @Override
    public String name() {
      return DefaultKafkaDatasetFacet.KAFKA_FACET_NAME;
    }
  }
}
