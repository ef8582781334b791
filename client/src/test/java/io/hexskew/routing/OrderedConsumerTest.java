package io.hexskew.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hexskew.routing.internal.Barrier;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.routing.internal.TopicRoutes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Partition 0 is the source and has two old records. Partition 1 is the target, from its offset 1
 * on.
 */
class OrderedConsumerTest {
  private static final TopicPartition TARGET = new TopicPartition(SimulatedKafka.TOPIC, 1);

  private static final long FENCE_WITHIN = 10_000;

  private final SimulatedKafka kafka = new SimulatedKafka(2);
  private final SimulatedKafka.Member target = kafka.member(true, 10, List.of(1));

  @BeforeEach
  void fillTheLogs() {
    append(0, "old-1", "old-2");
    append(1, "own", "moved");
  }

  @Test
  void holdsNewRecordsUntilTheGroupHasCommittedTheFence() {
    announce(Map.of(0, 2L));

    kafka.now += 500;
    ConsumerRecords<String, byte[]> first = target.poll();
    assertThat(first).extracting(record -> record.key()).containsExactly("own");
    assertThat(first.nextOffsets().get(TARGET).offset()).isEqualTo(1);
    assertThat(target.consumer.position(TARGET, Duration.ZERO))
        .as("what auto-commit takes")
        .isEqualTo(1);
    kafka.commits.put(0, 1L);
    assertThat(read(target)).isEmpty();
    kafka.commits.put(0, 2L);
    assertThat(read(target)).containsExactly("moved");
  }

  @Test
  void makesItsOwnFenceWhereTheRolloutHasDied() {
    announce(null);
    kafka.commits.put(0, 2L);
    assertThat(read(target)).containsExactly("own");
    append(0, "old-3");

    kafka.now += FENCE_WITHIN;
    assertThat(read(target)).isEmpty();
    kafka.commits.put(0, 3L);
    append(0, "after the fence");
    assertThat(read(target)).containsExactly("moved");
  }

  @Test
  void givesUpItsOwnFenceWhenTheRolloutIsBack() {
    announce(null);
    kafka.commits.put(0, 2L);
    read(target);
    kafka.now += FENCE_WITHIN;
    assertThat(read(target)).containsExactly("moved");

    announce(null);
    append(0, "old-3");
    append(1, "moved later");
    assertThat(read(target)).isEmpty();
    announce(Map.of(0, 3L));
    assertThat(read(target)).isEmpty();
    kafka.commits.put(0, 3L);
    assertThat(read(target)).containsExactly("moved later");
  }

  @Test
  void commitsPastAMarkerButNeverARecordThatTheApplicationHasNotCommitted() {
    append(0, new String[] {null});
    announce(Map.of(0, 3L));
    SimulatedKafka.Member source = kafka.member(true, 10, List.of(0));

    assertThat(read(source)).containsExactly("old-1", "old-2");
    assertThat(kafka.commits).isEmpty();
    kafka.commits.put(0, 1L);
    read(source);
    assertThat(kafka.commits).containsEntry(0, 1L);
    kafka.commits.put(0, 2L);
    read(source);
    assertThat(read(target)).containsExactly("own", "moved");
  }

  @Test
  void waitsForNoRecordThatHasExpired() {
    announce(Map.of(0, 2L));
    kafka.starts.put(0, 2L);

    assertThat(read(target)).containsExactly("own", "moved");
  }

  @Test
  void ignoresTheFenceOfATopicThatWasMadeAnew() {
    announce(Map.of(0, 5_000L));

    assertThat(read(target)).containsExactly("own", "moved");
  }

  @Test
  void keepsItsPausesApartFromTheApplications() {
    announce(Map.of(0, 2L));
    read(target);
    assertThat(target.consumer.paused()).isEmpty();
    target.consumer.resume(Set.of(TARGET));
    assertThat(read(target)).isEmpty();

    target.consumer.pause(Set.of(TARGET));
    kafka.commits.put(0, 2L);
    assertThat(read(target)).isEmpty();
    assertThat(target.consumer.paused()).containsExactly(TARGET);
    target.consumer.resume(Set.of(TARGET));
    assertThat(read(target)).containsExactly("moved");
  }

  @Test
  void losesNoRecordToAFailureAfterTheFetch() {
    announce(Map.of(0, 2L));
    kafka.trouble = new InterruptException("stop");
    Thread.interrupted();
    assertThatThrownBy(target::poll).isSameAs(kafka.trouble);

    kafka.trouble = new TimeoutException("no leader");
    kafka.commits.put(0, 2L);
    assertThat(read(target)).containsExactly("own", "moved");
  }

  @Test
  void withAutoCommitItCommitsASourceAtTheNextPoll() {
    announce(Map.of(0, 2L));
    SimulatedKafka.Member source = kafka.new Member(true, 10, List.of(0), true);

    assertThat(source.poll()).hasSize(2);
    assertThat(kafka.commits).isEmpty();
    read(source);
    assertThat(kafka.commits).containsEntry(0, 2L);
  }

  @Test
  void aReplayPassesTheBarrierAnewThoughTheMembersSeekSecondsApart() {
    announce(Map.of(0, 2L));
    kafka.commits.putAll(Map.of(0, 2L, 1, 2L));
    SimulatedKafka.Member source = kafka.member(true, 1, List.of(0));
    read(target);
    read(source);

    target.consumer.seekToBeginning(Set.of(TARGET));
    assertThat(read(target)).containsExactly("own");
    source.consumer.seekToBeginning(source.consumer.assignment());
    assertThat(read(source)).containsExactly("old-1", "old-2");
    kafka.now += TopicHolds.REPLAY_GRACE;
    assertThat(read(target)).isEmpty();
    kafka.commits.put(0, 2L);
    assertThat(read(target)).containsExactly("moved");
  }

  @Test
  void aKeyThatMovedTwiceWaitsForItsFirstPartition() {
    SimulatedKafka three = new SimulatedKafka(3);
    three.log(0).add(new SimulatedKafka.Entry(0, "old", null));
    three.log(2).add(new SimulatedKafka.Entry(0, "new", null));
    three.routes =
        TopicRoutes.of(RoutingTable.stock(3))
            .withBarriers(
                List.of(
                    new Barrier(0, Map.of(1, 0L), Set.of(0), Map.of(0, 1L)),
                    new Barrier(0, Map.of(2, 0L), Set.of(1), Map.of(1, 0L))));

    assertThat(three.member(true, 10, List.of(2)).poll()).isEmpty();
    three.commits.put(0, 1L);
    assertThat(three.member(true, 10, List.of(2)).poll()).hasSize(1);
  }

  @Test
  void aReleaseEndsTheHoldOfItsGroupOnly() {
    announce(Map.of(0, 2L));
    Barrier barrier = kafka.routes.barriers().get(0);
    kafka.routes = kafka.routes.withBarriers(List.of(barrier.releasing(List.of("another"))));
    assertThat(read(target)).containsExactly("own");

    kafka.routes =
        kafka.routes.withBarriers(List.of(barrier.releasing(List.of(SimulatedKafka.GROUP))));
    assertThat(read(target)).containsExactly("moved");
  }

  @Test
  void needsTheRoutingTopicAndAGroup() {
    for (String only : List.of(CellPartitioner.FOLLOW, "group.id")) {
      assertThatThrownBy(() -> OrderedConsumer.create(Map.of(only, "x"), null, null))
          .isInstanceOf(ConfigException.class)
          .hasMessageContainingAll(CellPartitioner.FOLLOW, "group.id");
    }
  }

  private void announce(Map<Integer, Long> fence) {
    Barrier barrier = new Barrier(FENCE_WITHIN, Map.of(1, 1L), Set.of(0), fence);
    kafka.routes = TopicRoutes.of(RoutingTable.stock(2)).withBarriers(List.of(barrier));
  }

  private void append(int partition, String... keys) {
    for (String key : keys) {
      kafka.log(partition).add(new SimulatedKafka.Entry(kafka.now, key, new byte[0]));
    }
  }

  private List<String> read(SimulatedKafka.Member consumer) {
    List<String> keys = new ArrayList<>();
    for (int poll = 0; poll < 4; poll++) {
      kafka.now += 500;
      consumer.poll().forEach(record -> keys.add(record.key()));
    }
    return keys;
  }
}
