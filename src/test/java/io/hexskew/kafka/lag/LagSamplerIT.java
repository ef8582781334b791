package io.hexskew.kafka.lag;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hexskew.lag.LagRound;
import io.hexskew.lag.LagState;
import io.hexskew.model.GroupLag;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Inputs;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.SetClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LagSamplerIT {
  private final Kafka kafka = Kafka.shared();
  private final String topic = Kafka.name("late");
  private final String group = Kafka.name("group");
  private final Map<String, LagState.Step> latest = new HashMap<>();

  @Test
  void lagIsUnknownWhileTheTopicIsMissingAndKnownOnceItIsThere() {
    try (LagSampler sampler = started("--consumer-group", group)) {
      awaitRecords(sampler, topic, Map.of(group, Arrays.asList(null, null)));

      kafka.create(topic, 1, Map.of());
      writeAndCommit(topic, group);
      awaitRecords(sampler, topic, Map.of(group, List.of(1L)));
    }
  }

  @Test
  void aClientThatCannotBeMadeLeavesLagUnknown(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("client.properties"), "security.protocol=none");
    try (LagSampler sampler = started("--consumer-group", group, "--kafka-config", file)) {
      awaitRecords(sampler, topic, Map.of(group, Arrays.asList(null, null)));
      latest.clear();
      awaitRecords(sampler, topic, Map.of(group, Arrays.asList(null, null)));
    }
  }

  @Test
  void eachGroupIsJudgedOnItsOwnTopicsAndOneThatIsDeletedOnNone() {
    String other = kafka.topic("other", 1);
    kafka.create(topic, 1, Map.of());
    writeAndCommit(topic, group);
    try (LagSampler sampler =
        started(
            "--topic",
            other,
            "--consumer-group",
            group,
            "--consumer-group-pattern",
            group + "-.*")) {
      sampler.watch(other, LagState.opening(1));
      writeAndCommit(other, group + "-found");
      awaitRecords(sampler, topic, Map.of(group, List.of(1L)));
      awaitRecords(sampler, other, Map.of(group + "-found", List.of(1L)));

      Kafka.done(kafka.admin().deleteConsumerGroups(List.of(group + "-found")).all());
      awaitRecords(sampler, other, Map.of());
    }
  }

  @Test
  void byDefaultAPatternFindsANewGroupWithinHalfAMinute() {
    kafka.create(topic, 1, Map.of());
    Instant minute = Instant.now().truncatedTo(ChronoUnit.MINUTES);
    SetClock clock = new SetClock(minute.toEpochMilli() + 20);
    try (LagSampler sampler =
        new LagSampler(
            Inputs.watch(minute, kafka.flags(topic), "--consumer-group-pattern", group), clock)) {
      sampler.watch(topic, LagState.opening(1));
      awaitRecords(sampler, topic, Map.of());

      writeAndCommit(topic, group);
      clock.set(minute.plusSeconds(30).toEpochMilli());

      awaitRecords(sampler, topic, Map.of(group, List.of(1L)));
    }
  }

  @Test
  void aNamedGroupWithNoCommitIsUnknownOnTopicsThatAPatternFoundToo() {
    String found = kafka.topic("found", 1);
    try (LagSampler sampler = started("--topic-pattern", found, "--consumer-group", group)) {
      sampler.watch(found, LagState.opening(1));
      awaitRecords(sampler, found, Map.of(group, Collections.singletonList(null)));
    }
  }

  @Test
  void aMembersLoadIncludesTopicsThatAreNotWatched() {
    String other = kafka.topic("other", 1);
    kafka.create(topic, 1, Map.of());
    writeAndCommit(topic, group);
    writeAndCommit(other, group);
    try (LagSampler sampler = started("--consumer-group", group)) {
      LagRound round =
          await().atMost(Kafka.PATIENCE).until(sampler::poll, Optional::isPresent).orElseThrow();

      assertThat(round.topics()).containsOnlyKeys(topic);
      assertThat(round.groups().get(group).lag()).containsOnlyKeys(topic, other);
    }
  }

  private void writeAndCommit(String to, String as) {
    kafka.produce(Stream.of(Kafka.record(to, 0, System.currentTimeMillis(), "k")));
    Map<TopicPartition, OffsetAndMetadata> commit =
        Map.of(new TopicPartition(to, 0), new OffsetAndMetadata(0));
    Kafka.done(kafka.admin().alterConsumerGroupOffsets(as, commit).all());
  }

  private LagSampler started(Object... flags) {
    LagSampler sampler =
        new LagSampler(
            Inputs.watch(Instant.now(), kafka.flags(topic), "--window", "2s", Cli.words(flags)),
            Clock.systemUTC());
    sampler.watch(topic, LagState.opening(2));
    return sampler;
  }

  private void awaitRecords(LagSampler sampler, String of, Map<String, List<Long>> byGroup) {
    await()
        .atMost(Kafka.PATIENCE)
        .untilAsserted(
            () -> {
              sampler.poll().ifPresent(round -> latest.putAll(round.topics()));
              assertThat(latest).containsKey(of);
              Map<String, List<Long>> records =
                  latest.get(of).reports().stream()
                      .map(LagState.Report::lag)
                      .collect(Collectors.toMap(GroupLag::group, GroupLag::records));
              assertThat(records).isEqualTo(byGroup);
            });
  }
}
