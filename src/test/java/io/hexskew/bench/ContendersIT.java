package io.hexskew.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.testing.Kafka;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** hexskew and the jobs that it is measured against all count what was written. */
@Tag("long")
class ContendersIT {
  private static final Topic TOPIC =
      Workload.of(Kafka.name("contenders"), Shape.ZIPF, 3, 50_000).load(Kafka.shared().servers());

  static Stream<Contender> byCell() {
    return Stream.of(
        Backfill.KEYED.inThisProcess(),
        Baselines::textbook,
        Baselines::textbookFromJson,
        Baselines::sql);
  }

  static Stream<Contender> inAll() {
    return Stream.of(Rival.BARE_CONSUMER, Baselines::stockSource, Backfill.OFFSETS.inThisProcess());
  }

  @ParameterizedTest
  @MethodSource("byCell")
  void everyCountOfAWindowPartitionAndCellAgrees(Contender contender) throws Exception {
    assertThat(contender.count(TOPIC).call()).isEqualTo(TOPIC.written());
  }

  @ParameterizedTest
  @MethodSource("inAll")
  void theTotalAgrees(Contender contender) throws Exception {
    assertThat(contender.count(TOPIC).call().events()).isEqualTo(TOPIC.written().events());
  }
}
