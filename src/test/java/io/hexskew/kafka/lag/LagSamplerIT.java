package io.hexskew.kafka.lag;

import static org.awaitility.Awaitility.await;

import io.hexskew.kafka.KafkaAccess;
import io.hexskew.lag.LagRule;
import io.hexskew.lag.LagState;
import io.hexskew.model.Tumbling;
import io.hexskew.testing.Kafka;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class LagSamplerIT {
  private final Kafka kafka = Kafka.shared();
  private final String topic = Kafka.name("late");
  private final String group = Kafka.name("group");

  @Test
  void lagIsUnknownWhileTheTopicIsMissingAndKnownOnceItIsThere() {
    try (LagSampler sampler = started(Map.of("bootstrap.servers", kafka.servers()))) {
      awaitRecords(sampler, Arrays.asList(null, null));

      kafka.create(topic, 1, Map.of());
      kafka.produce(Stream.of(Kafka.record(topic, 0, System.currentTimeMillis(), "k")));
      Map<TopicPartition, OffsetAndMetadata> commit =
          Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(0));
      Kafka.done(kafka.admin().alterConsumerGroupOffsets(group, commit).all());

      awaitRecords(sampler, List.of(1L));
    }
  }

  @Test
  void aClientThatCannotBeMadeLeavesLagUnknown() {
    try (LagSampler sampler =
        started(Map.of("bootstrap.servers", kafka.servers(), "security.protocol", "none"))) {
      awaitRecords(sampler, Arrays.asList(null, null));
      awaitRecords(sampler, Arrays.asList(null, null));
    }
  }

  private LagSampler started(Map<String, String> settings) {
    LagRule rule = new LagRule(List.of(group), 60_000, new Tumbling(2_000));
    LagSampler sampler =
        new LagSampler(new LagSpec(new KafkaAccess(settings), topic, rule), LagState.opening(2));
    sampler.start();
    return sampler;
  }

  private static void awaitRecords(LagSampler sampler, List<Long> records) {
    await()
        .atMost(Kafka.PATIENCE)
        .until(
            sampler::poll,
            step -> step != null && step.reports().get(0).lag().records().equals(records));
  }
}
