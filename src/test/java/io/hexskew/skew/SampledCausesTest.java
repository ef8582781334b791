package io.hexskew.skew;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.count.WindowSummary;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.Alert;
import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Cause;
import io.hexskew.model.Impact;
import io.hexskew.model.Rule;
import io.hexskew.testing.History;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SampledCausesTest {
  private static final int PARTITIONS = 12;
  private static final int KEYS = 3_000;

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"UNKNOWN", "STALE_PARTITION_COUNT"})
  void aSampleFindsTheCauseThatAllRecordsGive(Cause cause) {
    SampledLog log = log(cause, 200_000, 1);

    assertThat(causeOf(log, log.whole(), cause)).isEqualTo(cause);
    assertThat(sampledCauses(log, cause, 4)).containsOnly(cause);
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"UNKNOWN", "STALE_PARTITION_COUNT"})
  @Tag("long")
  void whereEachBatchIsOneKeyAWindowNamesNoWrongCauseAndAnHourTheRightOne(Cause cause) {
    SampledLog log = log(cause, 10_000, 300);
    List<WindowSummary> hour = IntStream.range(0, 12).mapToObj(log::sampled).toList();

    assertThat(causeOf(log, log.whole(), cause)).isEqualTo(cause);
    assertThat(hour.stream().map(window -> causeOf(log, window, cause)))
        .isSubsetOf(cause, Cause.UNKNOWN);
    Cause pooled =
        causeOf(hour.stream().map(log::pooled).reduce(PooledCounts::plus).orElseThrow(), cause);
    // Only many distinct keys on every partition tell these two apart, and a batch shows one.
    boolean needsManyKeys = cause == Cause.COLLISION || cause == Cause.PARTITIONER;
    assertThat(pooled).isIn(needsManyKeys ? List.of(cause, Cause.UNKNOWN) : List.of(cause));
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.21, 0.25, 0.35})
  void anIncidentSettlesOnAHotCellThatComesInBatchesOfItsOwn(double share) {
    SplittableRandom random = new SplittableRandom(4);
    SampledLog log = new SampledLog(PARTITIONS).ofCells(KEYS);
    for (int batch = 0; batch < 1_500; batch++) {
      int key = random.nextDouble() < share ? 0 : random.nextInt(KEYS);
      log.add(key % PARTITIONS, key, 150);
    }

    PooledCounts hour =
        IntStream.range(0, 12)
            .mapToObj(log::sampled)
            .map(log::pooled)
            .reduce(PooledCounts::plus)
            .orElseThrow();

    assertThat(causeOf(hour, Cause.HOT_CELL))
        .isEqualTo(causeOf(log, log.whole(), Cause.HOT_CELL))
        .isEqualTo(Cause.HOT_CELL);
  }

  @Test
  void aKeyAtTheLimitCostsMoreReadingAndStaysUnknown() {
    SampledLog clear = withKeyOf(0.4);
    SampledLog borderline = withKeyOf(2.0 / PARTITIONS);
    WindowSummary sample = borderline.sampled(1);

    assertThat(sample.sample().stretches())
        .isGreaterThan(3 * clear.sampled(1).sample().stretches());
    assertThat(causeOf(borderline, sample, Cause.HOT_KEY)).isEqualTo(Cause.UNKNOWN);
    Explanation why = Explanation.of(borderline.pooled(sample), 0, Basis.RECORDS, Cause.UNKNOWN);
    assertThat(
            new AlertText("t", why, Rule.DEFAULT).open(Alert.Kind.ACUTE, Impact.UNKNOWN, List.of()))
        .contains("the sample does not settle why");
  }

  @Test
  void poolingWindowsNarrowsAnInterval() {
    SampledLog log = withKeyOf(0.4);
    PooledCounts one = log.pooled(log.sampled(0));
    PooledCounts four =
        IntStream.range(1, 4)
            .mapToObj(log::sampled)
            .map(log::pooled)
            .reduce(one, PooledCounts::plus);

    assertThat(width(four)).isBetween(0.4 * width(one), 0.6 * width(one));
    assertThat(width(four.scaled(0.5, 2))).isBetween(0.95 * width(four), 1.05 * width(four));
  }

  private static double width(PooledCounts pool) {
    return pool.interval(pool.busy().get(0)).high() - pool.interval(pool.busy().get(0)).low();
  }

  /** Partition 0 has a key with this share, and 50 others that bring it to half of the topic. */
  private static SampledLog withKeyOf(double share) {
    SplittableRandom random = new SplittableRandom(3);
    SampledLog log = new SampledLog(PARTITIONS);
    for (int i = 0; i < 400_000; i++) {
      double draw = random.nextDouble();
      int key =
          draw < share
              ? 0
              : draw < 0.5 ? PARTITIONS * (1 + random.nextInt(50)) : 1 + random.nextInt(600);
      log.add(key % PARTITIONS, key, 1);
    }
    return log;
  }

  private static List<Cause> sampledCauses(SampledLog log, Cause cause, int seeds) {
    return IntStream.range(0, seeds)
        .mapToObj(seed -> causeOf(log, log.sampled(seed), cause))
        .toList();
  }

  private static Cause causeOf(SampledLog log, WindowSummary window, Cause expected) {
    return causeOf(log.pooled(window), expected);
  }

  private static Cause causeOf(PooledCounts pool, Cause expected) {
    Basis basis = expected == Cause.LARGE_RECORDS ? Basis.BYTES : Basis.RECORDS;
    int hot = PartitionLoads.busiest(pool.loads(basis));
    return Causes.of(pool, hot, basis, Cause.UNKNOWN, Rule.DEFAULT);
  }

  /** Even traffic, and as much again that the cause puts on partition 0. */
  private static SampledLog log(Cause cause, int batches, int records) {
    SampledLog log = new SampledLog(PARTITIONS);
    switch (cause) {
      case HOT_CELL, FEW_CELLS, UNKEYED -> log.ofCells(KEYS);
      case NULL_ISLAND ->
          log.ofCells(KEYS, key -> key == 0 ? Geo.cellAt(0, 0, 8) : History.cell(key));
      case LARGE_RECORDS -> log.sized(key -> key % (10 * PARTITIONS) == 0 ? 20_000 : 100);
      default -> {}
    }
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < batches; i++) {
      boolean extra = random.nextBoolean();
      int even = random.nextInt(KEYS);
      int key =
          switch (cause) {
            case HOT_CELL, HOT_KEY, NULL_ISLAND -> extra ? 0 : even;
            case FEW_CELLS, FEW_KEYS -> extra ? random.nextInt(2) : even;
            case UNKEYED -> extra ? SampledLog.NO_KEY : even;
            case COLLISION -> extra ? PARTITIONS * random.nextInt(6) : even;
            case PARTITIONER -> extra ? KEYS + PARTITIONS * even : even;
            case LARGE_RECORDS, STALE_PARTITION_COUNT, UNKNOWN -> even;
          };
      log.add(Math.max(0, key) % PARTITIONS, key, records);
    }
    return log;
  }
}
