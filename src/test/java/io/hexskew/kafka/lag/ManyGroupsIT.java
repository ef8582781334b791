package io.hexskew.kafka.lag;

import static io.hexskew.testing.Kafka.done;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import io.hexskew.lag.LagRound;
import io.hexskew.lag.LagState;
import io.hexskew.model.GroupDiagnosis;
import io.hexskew.model.GroupFinding;
import io.hexskew.model.Json;
import io.hexskew.testing.Cli;
import io.hexskew.testing.IdleGroups;
import io.hexskew.testing.Inputs;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.KafkaProxy;
import io.hexskew.testing.Watch;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.apache.kafka.common.protocol.ApiKeys;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a thousand groups cost the brokers. */
@Tag("long")
class ManyGroupsIT {
  private static KafkaProxy proxy;
  private static Kafka kafka;

  @BeforeAll
  static void createGroups() {
    proxy = new KafkaProxy();
    kafka = new Kafka(proxy.brokerSettings());
    IdleGroups.create(kafka, "idle", 8, 1000);
  }

  @AfterAll
  static void stop() throws IOException {
    kafka.close();
    proxy.close();
  }

  @Test
  void whyDatesThemAllInFewerRequestsThanAFifthOfTheGroups() {
    proxy.reset();

    List<GroupDiagnosis> found =
        Cli.run(
                "why",
                "--bootstrap-servers",
                proxy.servers(),
                "--consumer-group-pattern",
                "idle-.*",
                "--for",
                "1s",
                "--json")
            .ok()
            .out()
            .lines()
            .map(line -> Json.read(line, GroupDiagnosis.class))
            .toList();

    assertThat(proxy.requests()).as("%s", proxy.requestsByApi()).isLessThan(200);
    assertThat(found).filteredOn(group -> group.finding() == GroupFinding.KEEPING_UP).hasSize(500);
    assertThat(found)
        .filteredOn(group -> group.finding() == GroupFinding.STOPPED)
        .hasSize(500)
        .allSatisfy(
            group ->
                assertThat(group.seconds())
                    .isCloseTo(3600 - 6.0 * group.offset(), withinPercentage(10)));
  }

  @Test
  void aWatchAsksForEachOnceAtAnyParallelism(@TempDir Path state) {
    try (Watch watch =
        new Watch(
            kafka,
            state,
            "--bootstrap-servers",
            proxy.servers(),
            "--topic-pattern",
            "idle-.*",
            "--consumer-group-pattern",
            "idle-.*",
            "--parallelism",
            8)) {
      watch.eventually(
          () ->
              assertThat(watch.gauge("lag_group_stopped", "group=\"idle-group-999\""))
                  .contains(1.0));
      proxy.reset();
      long start = System.nanoTime();
      watch.eventually(() -> assertThat(System.nanoTime() - start).isGreaterThan(10_000_000_000L));

      double seconds = (System.nanoTime() - start) / 1e9;
      // Two batches, every five seconds.
      assertThat(proxy.requests(ApiKeys.OFFSET_FETCH)).isBetween(1L, 2 * (long) (seconds / 5 + 2));
      assertThat(proxy.requests() / seconds).as("%s", proxy.requestsByApi()).isLessThan(20);
    }
  }

  @Test
  void deletedAndExcludedGroupsAreInNoRoundAndNoState() {
    IdleGroups passing = IdleGroups.create(kafka, "passing", 1, 200);
    String topic = passing.topics().get(0);
    try (LagSampler sampler =
        new LagSampler(
            Inputs.watch(
                Instant.now(),
                kafka.flags(topic),
                "--window",
                "2s",
                "--consumer-group-pattern",
                "passing-.*",
                "--exclude-group",
                ".*0"),
            Clock.systemUTC())) {
      sampler.watch(topic, LagState.opening(6));
      assertThat(next(sampler, 180).groups().keySet()).noneMatch(group -> group.endsWith("0"));

      done(kafka.admin().deleteConsumerGroups(passing.groups()).all());

      LagState.Step step = next(sampler, 0).topics().get(topic);
      assertThat(step.reports()).isEmpty();
      assertThat(step.state()).isEqualTo(LagState.opening(6));
    }
  }

  private static LagRound next(LagSampler sampler, int groups) {
    return await()
        .atMost(Kafka.PATIENCE)
        .until(sampler::poll, round -> round.isPresent() && round.get().groups().size() == groups)
        .orElseThrow();
  }
}
