package io.hexskew.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.hexskew.kafka.PartitionSampler.OffsetRange;
import io.hexskew.kafka.PartitionSampler.Read;
import io.hexskew.testing.History;
import io.hexskew.testing.Kafka;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.junit.jupiter.api.Test;

class PartitionSamplerIT {
  private final Kafka kafka = Kafka.shared();
  private final KafkaAccess access =
      new KafkaAccess(Map.of(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, kafka.servers()));

  @Test
  void aSampleTakesPartitionsInProportionLeavesNoneOutAndKeepsToItsBytes() {
    String topic = kafka.topic("sampled", 3);
    kafka.produce(
        LongStream.range(0, 10_000)
            .mapToObj(i -> Kafka.record(topic, i < 9_900 ? 0 : i < 9_995 ? 1 : 2, i, "k")));
    List<OffsetRange> all =
        TopicSampler.between(Map.of(0, 0L, 1, 0L, 2, 0L), Map.of(0, 9_900L, 1, 95L, 2, 5L));
    try (PartitionSampler partitions = new PartitionSampler(access)) {
      TopicSampler sampler = new TopicSampler(partitions);

      RecordSample tail = sampler.tail(topic, all, TopicSampler.Size.of(1_000));
      assertThat(tail.complete()).isTrue();
      assertThat(tail.weights()).isEqualTo(Map.of(0, 10.0, 1, 95 / 20.0, 2, 1.0));
      assertThat(tail.records())
          .filteredOn(r -> r.partition() == 0)
          .allMatch(r -> r.offset() >= 8_910);

      RecordSample spread = sampler.spread(topic, all, TopicSampler.Size.of(1_000));
      assertThat(spread.records().stream().mapToDouble(spread::weight).sum())
          .isCloseTo(10_000, within(0.01));
      assertThat(spread.records()).anyMatch(r -> r.partition() == 0 && r.offset() < 2_000);

      RecordSample small = sampler.tail(topic, all, new TopicSampler.Size(1_000, 20, 1_500));
      assertThat(small.complete()).isFalse();
      assertThat(small.records()).hasSizeBetween(490, 501);
    }
  }

  @Test
  void aShortRangeCostsAboutOneFetch() {
    String topic = kafka.topic("ranges", 1);
    kafka.produce(History.minutes(topic, 0, 1, 60_000));
    AtomicLong fetched = new AtomicLong();
    List<Long> seen = new ArrayList<>();

    try (PartitionSampler sampler =
        new PartitionSampler(access, new FetchBudget(1e9, Clock.systemUTC()), fetched::addAndGet)) {
      sampler.readAll(
          LongStream.range(0, 40)
              .map(i -> 1_409 * (39 - i))
              .mapToObj(
                  at -> new Read(topic, new OffsetRange(0, at, at + 10), r -> seen.add(r.offset())))
              .toList());
    }

    assertThat(seen).hasSize(400).doesNotHaveDuplicates().allMatch(offset -> offset % 1_409 < 10);
    assertThat(fetched.get() / 40).isBetween(16L << 10, 22L << 10);
  }

  @Test
  void oneTopicsFailureOrExpiryLeavesTheOthersWhole() {
    List<String> topics = List.of(kafka.topic("a", 1), kafka.topic("b", 1), kafka.topic("c", 1));
    topics.forEach(topic -> kafka.produce(History.minutes(topic, 0, 1, 200)));
    kafka.trim(topics.get(1), 0, 150);
    List<String> seen = new ArrayList<>();
    OffsetRange all = new OffsetRange(0, 0, 200);

    try (PartitionSampler sampler = new PartitionSampler(access)) {
      PartitionSampler.Outcome outcome =
          sampler.readAll(
              List.of(
                  new Read(
                      topics.get(0),
                      all,
                      record -> {
                        throw new IllegalStateException("undecodable");
                      }),
                  new Read(topics.get(1), new OffsetRange(0, 0, 100), r -> seen.add(r.topic())),
                  new Read(topics.get(1), all, r -> seen.add(r.topic())),
                  new Read(topics.get(2), all, r -> seen.add(r.topic()))));

      assertThat(outcome.failed()).containsOnlyKeys(topics.get(0));
      assertThat(outcome.expired()).containsExactly(topics.get(1));
    }
    assertThat(seen).filteredOn(topics.get(1)::equals).hasSize(50);
    assertThat(seen).filteredOn(topics.get(2)::equals).hasSize(200);
  }
}
