package io.hexskew.count;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SampleCostTest {
  private static final int BATCH = 1_000;
  private static final int SIZE = 190;

  @ParameterizedTest
  @ValueSource(ints = {0, 500, 999})
  void aMeasurementShowsAWholeBatchWhereverInOneItBegins(int from) {
    Cluster cluster = Cluster.ofTwoFetches(0, from, 10 * BATCH);
    long next = from;
    do {
      for (long end = (next / BATCH + 1) * BATCH; next < end; next++) {
        long offset = next;
        cluster.add(offset, SIZE, () -> cluster.records().add(offset, 0, 0, SIZE, 0));
      }
    } while (cluster.fetched(next));

    assertThat(cluster.to()).isEqualTo(2 * BATCH);
    assertThat(SampleCost.typical(12).after(List.of(cluster)).fetchBytes())
        .isEqualTo(BATCH * (SIZE + SampleCost.RECORD_OVERHEAD));
  }
}
