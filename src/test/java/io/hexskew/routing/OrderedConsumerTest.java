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
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Partition 0 gives and has two old records. Partition 1 takes, from its offset 1 on. */
class OrderedConsumerTest {
  private static final TopicPartition TAKER = new TopicPartition(SimulatedKafka.TOPIC, 1);

  private static final long FENCE_WITHIN = 10_000;

  private final SimulatedKafka kafka = new SimulatedKafka(2);
  private final Consumer<String, byte[]> taker = kafka.member(true, 10, List.of(1));

  @BeforeEach
  void fillTheLogs() {
    append(0, "old-1", "old-2");
    append(1, "own", "moved");
  }

  @Test
  void holdsNewRecordsUntilTheGroupHasCommittedTheFence() {
    announce(Map.of(0, 2L));

    kafka.now += 500;
    ConsumerRecords<String, byte[]> first = taker.poll(Duration.ZERO);
    assertThat(first).extracting(record -> record.key()).containsExactly("own");
    assertThat(first.nextOffsets().get(TAKER).offset()).isEqualTo(1);
    assertThat(taker.position(TAKER, Duration.ZERO)).as("what auto-commit takes").isEqualTo(1);
    kafka.commits.put(0, 1L);
    assertThat(read(taker)).isEmpty();
    kafka.commits.put(0, 2L);
    assertThat(read(taker)).containsExactly("moved");
  }

  @Test
  void makesItsOwnFenceWhereTheRolloutHasDied() {
    announce(null);
    kafka.commits.put(0, 2L);
    assertThat(read(taker)).containsExactly("own");
    append(0, "old-3");

    kafka.now += FENCE_WITHIN;
    assertThat(read(taker)).isEmpty();
    kafka.commits.put(0, 3L);
    append(0, "after the fence");
    assertThat(read(taker)).containsExactly("moved");
  }

  @Test
  void givesUpItsOwnFenceWhenTheRolloutIsBack() {
    announce(null);
    kafka.commits.put(0, 2L);
    read(taker);
    kafka.now += FENCE_WITHIN;
    assertThat(read(taker)).containsExactly("moved");

    announce(null);
    append(0, "old-3");
    append(1, "moved later");
    assertThat(read(taker)).isEmpty();
    announce(Map.of(0, 3L));
    assertThat(read(taker)).isEmpty();
    kafka.commits.put(0, 3L);
    assertThat(read(taker)).containsExactly("moved later");
  }

  @Test
  void commitsPastAMarkerButNeverARecordThatTheApplicationHasNotCommitted() {
    append(0, new String[] {null});
    announce(Map.of(0, 3L));
    Consumer<String, byte[]> giver = kafka.member(true, 10, List.of(0));

    assertThat(read(giver)).containsExactly("old-1", "old-2");
    assertThat(kafka.commits).isEmpty();
    kafka.commits.put(0, 1L);
    read(giver);
    assertThat(kafka.commits).containsEntry(0, 1L);
    kafka.commits.put(0, 2L);
    read(giver);
    assertThat(read(taker)).containsExactly("own", "moved");
  }

  @Test
  void waitsForNoRecordThatHasExpired() {
    announce(Map.of(0, 2L));
    kafka.starts.put(0, 2L);

    assertThat(read(taker)).containsExactly("own", "moved");
  }

  @Test
  void ignoresTheFenceOfATopicThatWasMadeAnew() {
    announce(Map.of(0, 5_000L));

    assertThat(read(taker)).containsExactly("own", "moved");
  }

  @Test
  void keepsItsPausesApartFromTheApplications() {
    announce(Map.of(0, 2L));
    read(taker);
    assertThat(taker.paused()).isEmpty();
    taker.resume(Set.of(TAKER));
    assertThat(read(taker)).isEmpty();

    taker.pause(Set.of(TAKER));
    kafka.commits.put(0, 2L);
    assertThat(read(taker)).isEmpty();
    assertThat(taker.paused()).containsExactly(TAKER);
    taker.resume(Set.of(TAKER));
    assertThat(read(taker)).containsExactly("moved");
  }

  @Test
  void losesNoRecordToAFailureAfterTheFetchAndOutlivesTheRoutingTopic() {
    announce(Map.of(0, 2L));
    kafka.commits.put(0, 2L);
    Consumer<String, byte[]> slow = kafka.member(true, 1, List.of(1));
    assertThat(slow.poll(Duration.ZERO)).hasSize(1);

    kafka.now += 500;
    kafka.trouble = new InterruptException("stop");
    Thread.interrupted();
    assertThatThrownBy(() -> slow.poll(Duration.ZERO)).isSameAs(kafka.trouble);
    kafka.trouble = new TimeoutException("no leader");
    assertThat(read(slow)).containsExactly("moved");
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
    kafka.publish(TopicRoutes.of(RoutingTable.stock(2)).withBarriers(List.of(barrier)));
  }

  private void append(int partition, String... keys) {
    for (String key : keys) {
      kafka.log(partition).add(new SimulatedKafka.Entry(kafka.now, key, new byte[0]));
    }
  }

  private List<String> read(Consumer<String, byte[]> consumer) {
    List<String> keys = new ArrayList<>();
    for (int poll = 0; poll < 4; poll++) {
      kafka.now += 500;
      consumer.poll(Duration.ZERO).forEach(record -> keys.add(record.key()));
    }
    return keys;
  }
}
