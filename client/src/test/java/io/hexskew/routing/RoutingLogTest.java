package io.hexskew.routing;

import static io.hexskew.routing.SimulatedKafka.TOPIC;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hexskew.routing.internal.Barrier;
import io.hexskew.routing.internal.Call;
import io.hexskew.routing.internal.Move;
import io.hexskew.routing.internal.RoutesFormat;
import io.hexskew.routing.internal.RoutingLog;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.routing.internal.TopicRoutes;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoutingLogTest {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final SimulatedKafka kafka = new SimulatedKafka(12);
  private final RoutingLog log = kafka.routingLog();
  private final TopicRoutes routes =
      TopicRoutes.of(RoutingTable.stock(12))
          .towards(
              RoutingTable.parse(RoutingTableTest.BY_HAND.getBytes(UTF_8), "by hand"),
              List.of(new Move(Set.of(1), Set.of(3))))
          .withBarriers(
              List.of(
                  new Barrier(5, Map.of(1, 0L), Set.of(2, 4), Map.of(2, 7L, 4, 1L << 40))
                      .releasing(List.of("billing")),
                  new Barrier(9, Map.of(3, 8L), Set.of(1), null)))
          .withCall(new Call("a-rollout", 4, 0))
          .withRollout("{\"any\":[1.5,null]}");

  @Test
  void readsBackWhatWasPublishedUntilATombstone() {
    assertThat(log.catchUp(PATIENCE)).as("the topic exists").isFalse();
    kafka.publish(routes);
    log.catchUp(PATIENCE);
    assertThat(log.routes(TOPIC))
        .usingRecursiveComparison()
        .ignoringFields("next.original")
        .isEqualTo(routes);
    assertThat(log.routes("other")).isNull();

    kafka.publish(TOPIC, null);
    log.catchUp(PATIENCE);
    assertThat(log.routes(TOPIC)).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"schema":1,"table"  | {"schema":2,"table"
          "table"              | "tables"
          "partitions":12      | "partitions":0
          "takers":[3]         | "takers":[1]
          "takers":[3]         | "takers":[-3]
          "made":0             | "made":2
          "epoch":4            | "epoch":null
          "holds":{"3":8}      | "holds":null
          "made":0             | "made":"0"
          "holds":{"3"         | "holds":{"x"
          "fence":{"2"         | "fence":{"5"
          null]}}              | null]}
          null]}}              | null]}}{}
          """)
  void keepsTheLastGoodRecordOverADamagedOne(String good, String bad) {
    String json = new String(RoutesFormat.write(routes), UTF_8);
    TopicRoutes earlier = TopicRoutes.of(routes.next());
    kafka.publish(earlier);
    kafka.publish(TOPIC, json.replace(good, bad).getBytes(UTF_8));

    log.catchUp(PATIENCE);

    assertThat(log.routes(TOPIC).table()).isEqualTo(earlier.table());
  }

  @Test
  void doesNotGuessWhereCompactionLeftOnlyADamagedRecord() {
    kafka.publish("never-good", new byte[0]);
    kafka.publish(null, null);
    kafka.publish(TOPIC, "[".getBytes(UTF_8));

    log.catchUp(PATIENCE);

    assertThat(log.routes("never-good")).isNull();
    assertThatThrownBy(() -> log.routes(TOPIC)).hasMessageContaining("rides in routing is damaged");
  }

  @Test
  void doesNotStartWithoutReadingTheTopic() {
    kafka.publish(routes);
    kafka.trouble = new TimeoutException("no leader");

    assertThatThrownBy(() -> new KafkaLink(Map.of(), log).open(PATIENCE, true))
        .hasMessage(
            "Cannot read the routing topic routing within hexskew.routing.timeout.ms=30000: no leader");
  }
}
