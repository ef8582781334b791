package io.hexskew.skew;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.hexskew.model.Band;
import io.hexskew.model.PageOn;
import io.hexskew.model.Rule;
import io.hexskew.model.Verdict;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class SkewScoresTest {
  @Test
  void knownValues() {
    SkewScores even = of(100, 100, 100, 100);
    SkewScores one = of(0, 0, 0, 400);
    SkewScores none = of(0, 0, 0);

    assertThat(List.of(even.cov(), gini(100, 100, 100, 100), even.ratio(), even.disparity()))
        .containsExactly(0.0, 0.0, 1.0, 1.0);
    assertThat(List.of(one.cov(), gini(0, 0, 0, 400), one.ratio()))
        .containsExactly(Math.sqrt(3), 0.75, 4.0);
    assertThat(one.disparity()).isNull();
    assertThat(gini(1, 2, 3, 4)).isEqualTo(0.25);
    assertThat(List.of(none.cov(), gini(0, 0, 0), none.ratio(), none.disparity()))
        .containsOnly(0.0);
  }

  @Test
  void bandsTurnAtTwoAndAboveFive() {
    assertThat(
            Stream.of(of(0, 0), of(199, 1), of(200, 0), of(9, 0, 0, 0, 0), of(9, 0, 0, 0, 0, 0))
                .map(SkewScores::band))
        .containsExactly(Band.GREEN, Band.GREEN, Band.WATCH, Band.WATCH, Band.RED);
  }

  @Test
  void minEventsFollowsThePartitionCountAndThreshold() {
    Rule low =
        new Rule(
            new BigDecimal("0.3"),
            BigDecimal.TEN,
            3,
            BigDecimal.ONE,
            null,
            Duration.ofHours(1),
            false,
            Duration.ZERO,
            Rule.DEFAULT.lastingRatio(),
            PageOn.RATIO);

    assertThat(List.of(Rule.DEFAULT.minEventsOn(12), low.minEventsOn(9), low.minEventsOn(10)))
        .containsExactly(60L, 500L, 556L);
    assertThat(
            List.of(of(19, 0, 0, 0).verdict(Rule.DEFAULT), of(20, 0, 0, 0).verdict(Rule.DEFAULT)))
        .containsExactly(Verdict.THIN, Verdict.BREACH);
  }

  @Property(seed = "1")
  void scoresFollowTheirDefinitions(
      @ForAll @Size(min = 1, max = 40) List<@LongRange(max = 100_000) Long> list) {
    long[] x = list.stream().mapToLong(count -> count).toArray();
    double total = LongStream.of(x).sum();
    Assume.that(total > 0);
    double mean = total / x.length;
    double variance =
        LongStream.of(x).mapToDouble(count -> (count - mean) * (count - mean)).sum() / x.length;
    double pairs = LongStream.of(x).flatMap(a -> LongStream.of(x).map(b -> Math.abs(a - b))).sum();
    SkewScores spread = new SkewScores(x);

    assertThat(spread.cov()).isCloseTo(Math.sqrt(variance) / mean, within(1e-9));
    assertThat(gini(x)).isCloseTo(pairs / (2 * x.length * total), within(1e-9));
    assertThat(spread.ratio()).isCloseTo(Collections.max(list) / mean, within(1e-9));
  }

  /** Half of the partitions empty is cov 1 exactly, at any scale. */
  @Property(seed = "2", tries = 60)
  void aTieIsNoBreachAndOneMoreEventIs(
      @ForAll @IntRange(min = 2, max = 5_000) int half,
      @ForAll @LongRange(min = 10, max = 1_000_000_000_000L) long each) {
    long[] counts = new long[2 * half];
    Arrays.fill(counts, 0, half, each);
    assertThat(new SkewScores(counts).verdict(Rule.DEFAULT)).isEqualTo(Verdict.ELEVATED);

    counts[0]++;
    assertThat(new SkewScores(counts).verdict(Rule.DEFAULT)).isEqualTo(Verdict.BREACH);
  }

  /** Counts of 9 and 1 are cov 0.8, which no double holds. */
  @Property(seed = "3")
  void aTieWithTheClearLimitClears(@ForAll @LongRange(min = 1, max = 100_000_000_000L) long scale) {
    assertThat(of(9 * scale, scale).verdict(Rule.DEFAULT)).isEqualTo(Verdict.CLEAR);
    assertThat(of(9 * scale + 1, scale).verdict(Rule.DEFAULT)).isEqualTo(Verdict.ELEVATED);
  }

  @Property(seed = "4")
  void aTieWithTheRatioThresholdIsNoBreach(
      @ForAll @LongRange(min = 1, max = 1_000_000_000L) long scale) {
    long[] counts = new long[100];
    Arrays.fill(counts, 95 * scale);
    counts[7] = 495 * scale;
    assertThat(new SkewScores(counts).verdict(Rule.DEFAULT)).isEqualTo(Verdict.ELEVATED);

    counts[7]++;
    assertThat(new SkewScores(counts).verdict(Rule.DEFAULT)).isEqualTo(Verdict.BREACH);
  }

  @Test
  void aTrillionEventsOnEachOfTenThousandPartitionsOverflowNothing() {
    long[] counts = new long[10_000];
    Arrays.fill(counts, 1_000_000_000_000L);
    assertThat(List.of(new SkewScores(counts).cov(), gini(counts))).containsOnly(0.0);

    Arrays.fill(counts, 1, counts.length, 0);
    assertThat(new SkewScores(counts).cov()).isCloseTo(Math.sqrt(9_999), within(1e-9));
    assertThat(gini(counts)).isCloseTo(0.9999, within(1e-12));
  }

  private static double gini(long... counts) {
    return SkewScores.gini(counts);
  }

  private static SkewScores of(long... counts) {
    return new SkewScores(counts);
  }
}
