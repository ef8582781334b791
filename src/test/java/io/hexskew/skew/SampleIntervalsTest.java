package io.hexskew.skew;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.hexskew.count.MarkerCheck;
import io.hexskew.count.MarkerCheck.Extent;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Samples logs with many seeds, and compares each estimate with the whole log's figure. */
class SampleIntervalsTest {
  private static final int PARTITIONS = 12;
  private static final int RECORDS = 1_200_000;

  enum Log {
    MIXED_BATCHES(random -> hashed(zipf(random), () -> 1)),
    ONE_KEY_A_BATCH(random -> hashed(zipf(random), () -> 500)),
    SMALL_BATCHES_OF_ONE_KEY(random -> hashed(zipf(random), () -> 40)),
    /** The busiest key's batches are large and the others' single records. */
    UNEVEN_BATCHES(SampleIntervalsTest::unevenBatches),
    /** The busiest key is there for a fifth of the window. */
    BURST(SampleIntervalsTest::burst),
    CALM(random -> hashed(() -> random.nextInt(5_000), () -> 1)),
    CALM_WITH_ONE_KEY_A_BATCH(random -> hashed(() -> random.nextInt(5_000), () -> 300)),
    KEYS_ON_EVERY_PARTITION(SampleIntervalsTest::roundRobin);

    @SuppressWarnings("ImmutableEnumChecker") // None has state.
    private final Function<SplittableRandom, SampledLog> make;

    Log(Function<SplittableRandom, SampledLog> make) {
      this.make = make;
    }
  }

  @ParameterizedTest
  @EnumSource
  @Tag("long")
  void intervalsHoldTheTruth(Log kind) {
    SampledLog log = kind.make.apply(new SplittableRandom(1)).sized(key -> 60 + key * 37 % 80);
    Window truth = log.scored(log.whole());
    List<Window> samples = samples(log, 150);

    assertThat(samples).allSatisfy(w -> assertThat(w.counts()).isEqualTo(truth.counts()));
    assertThat(share(samples, w -> w.sample().topKeyShare().contains(truth.topKeyShare())))
        .isGreaterThanOrEqualTo(0.9);
    assertThat(share(samples, w -> w.sample().bytesRatio().contains(truth.bytesRatio())))
        .isGreaterThanOrEqualTo(0.9);
    assertThat(samples.stream().mapToDouble(Window::topKeyShare).average().orElseThrow())
        .isCloseTo(truth.topKeyShare(), within(0.015));
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.05, 0.1, 0.3})
  void largeRecordsThatComeInOneRunAreFoundAndInsideTheInterval(double part) {
    List<Window> samples = new ArrayList<>();
    Window truth = null;
    for (int seed = 0; seed < 4; seed++) {
      SampledLog log = withRunOfLargeRecords(part, 6, new SplittableRandom(seed));
      truth = log.scored(log.whole());
      IntStream.range(10 * seed, 10 * seed + 10)
          .mapToObj(log::sampled)
          .map(log::scored)
          .forEach(samples::add);
    }
    double ratio = truth.bytesRatio();

    assertThat(ratio).isCloseTo(6.0 * PARTITIONS / 17, within(0.05));
    assertThat(share(samples, w -> w.sample().bytesRatio().contains(ratio)))
        .isGreaterThanOrEqualTo(0.9);
    assertThat(samples).allMatch(w -> w.bytesRatio() > 2);
    assertThat(samples.stream().mapToDouble(Window::bytesRatio).average().orElseThrow())
        .isCloseTo(ratio, within(0.3));
  }

  @Test
  void aKeysRowsAddUpToItsPartitionAndDistinctKeysAreAbsent() {
    SampledLog log = new SampledLog(3).ofCells(7);
    IntStream.range(0, 100_003).forEach(i -> log.add(i % 7 % 3, i % 7, 1));

    assertThat(log.sampled(1).cellKeys().each(3, part -> part.events()))
        .containsExactly(log.scored(log.whole()).counts());
    Window window = log.scored(log.sampled(1));
    assertThat(window.activeCells()).isNull();
    assertThat(window.topCells()).allMatch(cell -> cell.shareInterval().contains(1 / 7.0));
    assertThat(window.sample().ratio()).isNull();
  }

  @Test
  void aSmallWindowIsExact() {
    SampledLog log = new SampledLog(3);
    IntStream.range(0, 6_000).forEach(i -> log.add(i % 11 % 3, i % 11, 1));

    assertThat(log.scored(log.sampled(1)))
        .usingRecursiveComparison()
        .isEqualTo(log.scored(log.whole()));
  }

  @Test
  void fewButHugeRecordsAreNotAllRead() {
    SampledLog log = new SampledLog(2).sized(key -> 500_000);
    IntStream.range(0, 4_000).forEach(i -> log.add(i % 2, i % 400, 1));

    Window window = log.scored(log.sampled(1));

    assertThat(window.sample().records()).isLessThan(200);
    assertThat(window.bytes()).containsExactly(1_000_000_000L, 1_000_000_000L);
  }

  @Test
  void markersAreTakenOutOfTheCounts() {
    SampledLog log = new SampledLog(8);
    SplittableRandom random = new SplittableRandom(2);
    for (int i = 0; i < 160_000; i++) {
      log.add(i % 8, i % 4_000, 1);
      log.add(0, SampledLog.MARKER, i % 8 == 0 && random.nextInt(10) > 0 ? 1 : 0);
    }

    List<Window> samples = samples(log, 20);
    Window byOffsets = log.scored(log.read(new MarkerCheck(log.offsets(1), Extent.BUSIEST_FIRST)));

    assertThat(samples).allMatch(w -> w.verdict() == Verdict.CLEAR && w.ratio() < 1.05);
    assertThat(share(samples, w -> w.sample().ratio().contains(1))).isGreaterThanOrEqualTo(0.9);
    assertThat(byOffsets.counts()[0]).isCloseTo(20_000, within(600L));
    assertThat(byOffsets.markers()).isCloseTo(18_000, within(600L));
    assertThat(byOffsets.bytes()).isNull();
  }

  @Test
  void offsetsThatCannotBeCheckedSaySo() {
    SampledLog log = new SampledLog(4);
    log.add(0, 1, 500);

    Window window = log.scored(log.read(new MarkerCheck(log.offsets(1), Extent.REFUSED)));

    assertThat(window.markersUnchecked()).isTrue();
    assertThat(AlertText.caveat(window)).contains("transaction markers", "wrong clocks");
  }

  /** Even counts, and one run of large records that gives partition 3 so many times the bytes. */
  static SampledLog withRunOfLargeRecords(double part, double times, SplittableRandom random) {
    int each = 9_000;
    int run = (int) (part * each);
    int start = random.nextInt(each - run);
    int large = (int) (200 * (1 + (times - 1) / part));
    SampledLog log = new SampledLog(PARTITIONS).sized(key -> key >= 6_000 ? large : 200);
    for (int i = 0; i < each * PARTITIONS; i++) {
      int offset = i / PARTITIONS;
      boolean inRun = i % PARTITIONS == 3 && offset >= start && offset < start + run;
      log.add(i % PARTITIONS, i % 6_000 + (inRun ? 6_000 : 0), 1);
    }
    return log;
  }

  private static List<Window> samples(SampledLog log, int count) {
    return IntStream.range(0, count).mapToObj(log::sampled).map(log::scored).toList();
  }

  private static double share(List<Window> windows, Predicate<Window> test) {
    return (double) windows.stream().filter(test).count() / windows.size();
  }

  /** Of 5,000 keys, the first takes about a sixth. */
  private static IntSupplier zipf(SplittableRandom random) {
    return () -> (int) Math.pow(1 - 0.82 * random.nextDouble(), -1 / 0.2) - 1;
  }

  private static int home(int key) {
    return new SplittableRandom(key).nextInt(PARTITIONS);
  }

  private static SampledLog hashed(IntSupplier keys, IntSupplier batch) {
    SampledLog log = new SampledLog(PARTITIONS);
    for (int written = 0; written < RECORDS; ) {
      int key = keys.getAsInt();
      int records = batch.getAsInt();
      log.add(home(key), key, records);
      written += records;
    }
    return log;
  }

  private static SampledLog unevenBatches(SplittableRandom random) {
    SampledLog log = new SampledLog(PARTITIONS);
    for (int i = 0; i < RECORDS; i++) {
      int key = random.nextInt(4_000) == 0 ? 0 : 1 + random.nextInt(5_000);
      log.add(home(key), key, key == 0 ? 1_000 : 1);
    }
    return log;
  }

  private static SampledLog burst(SplittableRandom random) {
    SampledLog log = new SampledLog(PARTITIONS);
    for (int i = 0; i < RECORDS; i++) {
      int key = i / (RECORDS / 5) == 3 && random.nextInt(4) > 0 ? 0 : 1 + random.nextInt(5_000);
      log.add(home(key), key, 1);
    }
    return log;
  }

  private static SampledLog roundRobin(SplittableRandom random) {
    SampledLog log = new SampledLog(PARTITIONS);
    IntSupplier keys = zipf(random);
    IntStream.range(0, RECORDS).forEach(i -> log.add(i / 200 % PARTITIONS, keys.getAsInt(), 1));
    return log;
  }
}
