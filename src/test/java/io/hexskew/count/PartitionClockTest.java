package io.hexskew.count;

import static io.hexskew.testing.Arrivals.PARTITIONS;
import static io.hexskew.testing.Arrivals.WINDOW;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.model.Notice;
import io.hexskew.model.Rule;
import io.hexskew.model.Tumbling;
import io.hexskew.model.Verdict;
import io.hexskew.skew.SkewScores;
import io.hexskew.testing.Arrivals;
import io.hexskew.testing.History;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class PartitionClockTest {
  private static final long START = History.minute(0);
  private static final long LATER = START + Duration.ofDays(30).toMillis();
  private static final PartitionClock.Range ALL =
      new PartitionClock.Range(START, true, Long.MAX_VALUE);
  private static final int LOOK_AHEAD = 1024;

  private final SortedMap<Long, long[]> counted = new TreeMap<>();
  private final List<Notice> notices = new ArrayList<>();
  private long late;

  /** Whether the job reads the log as it is written, catches up with it, or backfills it. */
  @Property(tries = 40, seed = "10", shrinking = ShrinkingMode.OFF)
  void everyRecordCountsOnceAndWrongClocksNeitherCauseNorHideAnIncident(@ForAll long seed) {
    Arrivals fleet = fleet(new Random(seed));
    for (long liveFrom : new long[] {START, fleet.at(200), LATER}) {
      counted.clear();
      notices.clear();
      for (int p = 0; p < PARTITIONS; p++) {
        read(fleet, p, liveFrom, ALL);
      }

      assertThat(total(counted)).isEqualTo(fleet.inOrder().size());
      assertThat(notices)
          .as("doubt stays rare, and short")
          .hasSizeLessThan(3)
          .allMatch(n -> n instanceof Notice.Doubt doubt && doubt.to() - doubt.from() == WINDOW);
      List<Long> truth = thirdBreachesInARow(fleet.truth());
      List<Long> found = thirdBreachesInARow(counted);
      assertThat(found)
          .allSatisfy(
              window -> assertThat(truth).anyMatch(real -> Math.abs(real - window) <= WINDOW));
      assertThat(truth)
          .allSatisfy(
              window -> assertThat(found).anyMatch(seen -> Math.abs(seen - window) <= WINDOW));
    }
  }

  @Example
  void aPhoneADayFastNeitherEndsTheRangeNorLeavesIt() {
    Arrivals log = new Arrivals(START, 1).device(3, 0, 360, 1, 0).upload(3, 20, 50, 0.01, 24 * 60);

    read(log, 3, LATER, new PartitionClock.Range(START, false, log.at(360)));

    assertThat(total(counted)).isEqualTo(21_650);
    assertThat(late).isEqualTo(50);
    assertThat(counted).hasSize(72);
  }

  @Example
  void aJumpThatWhatFollowsKeepsIsTrue() {
    Arrivals log =
        new Arrivals(START, 1)
            .device(0, 0, 10, 1, 0)
            .device(0, 600, 601, 20, 0)
            .device(0, 900, 910, 1, 0);

    read(log, 0, LATER, ALL);

    assertThat(counted.keySet())
        .containsExactly(log.at(0), log.at(5), log.at(600), log.at(900), log.at(905));
    assertThat(late).isZero();
  }

  @Example
  void aBacklogThatStartsNearThePresentCannotWalkTheClockAhead() {
    Arrivals log = new Arrivals(START, 1).device(0, 0, 120, 2, 0).upload(0, 30, 60, 60, 61);

    read(log, 0, LATER, ALL);

    assertThat(counted.values()).hasSize(24).allMatch(counts -> counts[0] >= 145);
  }

  @Example
  void twoClocksThatShareAPartitionEvenlyLeaveItsWindowsInDoubt() {
    Arrivals log = new Arrivals(START, 1).device(0, 0, 120, 4, 0).device(0, 0, 120, 5, 180);

    read(log, 0, LATER, ALL);

    assertThat(total(counted)).isEqualTo(log.inOrder().size());
    assertThat(notices).hasSizeGreaterThan(20).allMatch(Notice.Doubt.class::isInstance);
  }

  @Example
  void recordsWithoutTimestampsLeaveTheTimeUntilTheNextTrueOneInDoubt() {
    long[] stamps = new long[102];
    Arrays.fill(stamps, Timestamps.NONE);
    stamps[0] = START;
    stamps[101] = START + 12 * WINDOW;

    clock(ALL).place(stamps, stamps.length, stamps.length, LATER, into(0));

    assertThat(notices).containsExactly(new Notice.Doubt(START, START + 13 * WINDOW, 100));
  }

  @Example
  void liveEvenAPartitionsOnlyDeviceCountsWhenItArrives() {
    Arrivals log = new Arrivals(START, 1).device(0, 0, 60, 2, 45).device(1, 0, 60, 2, -45);

    read(log, 0, START, ALL);
    read(log, 1, START, ALL);

    assertThat(counted).usingRecursiveComparison().isEqualTo(log.truth());
    assertThat(notices).isEmpty();
  }

  @Example
  void secondsAreReadAsSeconds() {
    assertThat(LongStream.of(1_714_550_400L, 1_714_550_400_123L, 1_000, -1).map(Timestamps::millis))
        .containsExactly(1_714_550_400_000L, 1_714_550_400_123L, Timestamps.NONE, Timestamps.NONE);
  }

  /**
   * Six hours of 96 devices, up to one on each partition with a wrong clock, and what else may
   * happen.
   */
  private static Arrivals fleet(Random random) {
    Arrivals fleet = new Arrivals(START, random.nextLong());
    int end = 300 + random.nextInt(60);
    for (int device = 0; device < 8 * PARTITIONS; device++) {
      boolean wrong = device < PARTITIONS && random.nextInt(3) == 0;
      fleet.device(device % PARTITIONS, 0, end, 30 + random.nextInt(30), wrong ? offBy(random) : 0);
    }
    if (random.nextBoolean()) {
      int from = 30 + 5 * random.nextInt(30);
      fleet.device(random.nextInt(PARTITIONS), from, from + 60, 0.4, 0);
    }
    for (int uploads = random.nextInt(10); uploads > 0; uploads--) {
      int records = 1 + random.nextInt(random.nextBoolean() ? 50 : 300);
      // Not in the log's last hour: no later record could contradict it.
      fleet.upload(
          random.nextInt(PARTITIONS),
          5 + 24 * uploads,
          records,
          random.nextDouble(),
          offBy(random));
    }
    if (random.nextBoolean()) {
      int from = 250 + 5 * random.nextInt(4);
      fleet.outage(from, from + 25);
    }
    return fleet;
  }

  /** From three minutes to a day, either way. */
  private static double offBy(Random random) {
    return 3 * Math.pow(480, random.nextDouble()) * (random.nextBoolean() ? 1 : -1);
  }

  /**
   * Reads what arrived before {@code liveFrom} as history, and the rest under a probe every five
   * seconds.
   */
  private void read(Arrivals log, int partition, long liveFrom, PartitionClock.Range range) {
    PartitionClock clock = clock(range);
    long[] stamps = log.stamps(partition);
    long[] times =
        log.inOrder().stream()
            .filter(a -> a.partition() == partition)
            .mapToLong(Arrivals.Arrival::time)
            .toArray();
    int next = 0;
    for (long now = liveFrom; next < stamps.length; now += 5_000) {
      int end = next;
      while (end < times.length && times[end] < now) {
        end++;
      }
      while (next < end) {
        int size = Math.min(end - next, 2 * LOOK_AHEAD);
        int count = next + size == end ? size : LOOK_AHEAD;
        clock.place(
            Arrays.copyOfRange(stamps, next, next + size), size, count, now, into(partition));
        next += count;
      }
      clock.caughtUp(now);
    }
  }

  private PartitionClock clock(PartitionClock.Range range) {
    long floor = range.open() ? START - Duration.ofDays(1).toMillis() : Long.MIN_VALUE;
    return new PartitionClock(
        PartitionClock.State.at(floor, false),
        range,
        new Tumbling(WINDOW),
        Duration.ofSeconds(30),
        notices::add);
  }

  private PartitionClock.Placements into(int partition) {
    return (from, to, window, outOfOrder) -> {
      counted.computeIfAbsent(window, w -> new long[PARTITIONS])[partition] += to - from;
      late += outOfOrder ? to - from : 0;
    };
  }

  private static long total(SortedMap<Long, long[]> windows) {
    return windows.values().stream().flatMapToLong(LongStream::of).sum();
  }

  private static List<Long> thirdBreachesInARow(SortedMap<Long, long[]> windows) {
    List<Long> firing = new ArrayList<>();
    int row = 0;
    for (long window : windows.keySet()) {
      Verdict verdict = new SkewScores(windows.get(window)).verdict(Rule.DEFAULT);
      row = verdict == Verdict.BREACH ? row + 1 : verdict == Verdict.THIN ? row : 0;
      if (verdict == Verdict.BREACH && row >= 3) {
        firing.add(window);
      }
    }
    return firing;
  }
}
