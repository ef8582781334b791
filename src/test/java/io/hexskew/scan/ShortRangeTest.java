package io.hexskew.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.finding.Finding;
import io.hexskew.finding.Finding.Outcome;
import io.hexskew.model.Cause;
import io.hexskew.model.Rule;
import io.hexskew.testing.Evaluated;
import io.hexskew.testing.Rules;
import java.time.Duration;
import java.time.Instant;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The alert rule under a scan's defaults, on random traffic from idle to busy. */
class ShortRangeTest {
  private static final int[] PARTITIONS = {3, 6, 12, 48};

  private final SplittableRandom random = new SplittableRandom(13);

  @ParameterizedTest
  @CsvSource({"PT5M", "PT1H"})
  void skewThroughoutTheRangeIsNeverCalledCalm(Duration length) {
    for (int trial = 0; trial < 60; trial++) {
      int partitions = PARTITIONS[trial % PARTITIONS.length];
      double each = Math.pow(10, random.nextDouble(-1, 1.8));
      Finding found = judged(length, partitions, each, random.nextDouble(2.6, 3));

      assertThat(found.outcome()).as(found.headline()).isNotEqualTo(Outcome.BALANCED);
      if (each > 20) {
        assertThat(found.incidents()).as(found.headline()).hasSize(1);
        assertThat(found.incidents().get(0).latest().cause()).isEqualTo(Cause.HOT_KEY);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"PT5M", "PT1H"})
  void chanceAloneIsNeverCalledSkew(Duration length) {
    for (int trial = 0; trial < 150; trial++) {
      int partitions = PARTITIONS[trial % PARTITIONS.length];
      Finding found = judged(length, partitions, Math.pow(10, random.nextDouble(-2, 1.2)), 0);

      assertThat(found.outcome()).as(found.headline()).isNotEqualTo(Outcome.SKEWED);
    }
  }

  /** A window has {@code each} records a partition on average, and one key so many fair shares. */
  private Finding judged(Duration length, int partitions, double each, double hot) {
    ScanRange range = new ScanRange(Instant.EPOCH, Instant.EPOCH.plus(length).minusSeconds(30));
    Rule rule = Rules.lasting(range.lastingSpan());
    return new Evaluated(partitions, rule, range.window(), 0)
        .windows(
            (int) range.length().dividedBy(range.window()) - 1,
            counts -> {
              double time = random.nextExponential();
              for (; time < each * partitions; time += random.nextExponential()) {
                boolean own = random.nextDouble() < hot / partitions;
                counts.add(own ? "hot" : "key-" + random.nextInt(2_000), 1, 100);
              }
            })
        .findings();
  }
}
