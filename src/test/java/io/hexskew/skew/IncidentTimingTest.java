package io.hexskew.skew;

import static io.hexskew.model.Alert.Basis.BYTES;
import static io.hexskew.model.Alert.Basis.RECORDS;
import static io.hexskew.skew.Traffic.DAY;
import static io.hexskew.skew.Traffic.EVEN;
import static io.hexskew.skew.Traffic.HOT_CELL;
import static io.hexskew.skew.Traffic.HOUR;
import static io.hexskew.skew.Traffic.NOTHING;
import static io.hexskew.skew.Traffic.PARTITIONS;
import static io.hexskew.skew.Traffic.behindOn;
import static io.hexskew.skew.Traffic.hot;
import static io.hexskew.skew.Traffic.large;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.demo.City;
import io.hexskew.finding.Finding;
import io.hexskew.model.Alert;
import io.hexskew.model.Rule;
import io.hexskew.model.Verdict;
import io.hexskew.testing.Evaluated;
import io.hexskew.testing.History;
import io.hexskew.testing.Rules;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When the acute and lasting tests open and end an incident, on records and on bytes. */
class IncidentTimingTest {
  private final Evaluated topic = new Evaluated(PARTITIONS, Rule.DEFAULT);

  @Test
  void threeQuartersOnOneOfThreePartitionsIsLasting() {
    Evaluated narrow =
        new Evaluated(3, Rule.DEFAULT)
            .windows(DAY, EVEN.andThen(counts -> counts.add(HOT_CELL, 1, 500, 100)));

    assertThat(narrow.story()).containsExactly("firing warning lasting records collision 1@8h");
    assertThat(narrow.alerts().get(0).since()).isEqualTo(Instant.EPOCH);
    assertThat(narrow.alerts().get(0).sinceAtLeast()).isTrue();
  }

  @Test
  void lastingSkewIsDatedFromItsStartAndResolvesWithinAnHourOfItsFix() {
    topic.windows(DAY, EVEN).windows(DAY + 1, hot(3, 200)).windows(DAY, EVEN);

    assertThat(topic.story())
        .containsExactly(
            "firing warning lasting records collision 3@1d 15h",
            "updated warning lasting records collision 3@2d 20m",
            "resolved warning lasting records cleared 3@2d 50m");
    assertThat(topic.alerts().get(1).evenSince()).isEqualTo("1970-01-03T00:05:00Z");
    assertThat(topic.alerts().get(1).summary())
        .contains("even since 00:05, recovering")
        .doesNotContain("keeps taking");
    assertThat(topic.alerts().get(0).since()).isEqualTo("1970-01-02T00:00:00Z");
    assertThat(topic.alerts().get(0).sinceAtLeast()).isFalse();
  }

  @Test
  void aNightlyLullInAllTrafficEndsNothing() {
    for (int day = 0; day < 5; day++) {
      topic.windows(20 * HOUR, hot(3, 200)).windows(4 * HOUR, counts -> counts.even(50));
    }
    assertThat(topic.story()).containsExactly("firing warning lasting records collision 3@8h");
  }

  @Test
  void aDailyLullOfTheHotKeyAloneEndsNothingOnceItIsKnownButAFixDoes() {
    for (int day = 0; day < 5; day++) {
      int sooner = day % 2 * HOUR;
      topic.windows(5 * HOUR - sooner, hot(3, 250)).windows(4 * HOUR + sooner, EVEN);
      topic.windows(15 * HOUR, hot(3, 250));
    }
    assertThat(topic.alerts()).hasSize(1);
    assertThat(topic.windows(HOUR, EVEN).story())
        .endsWith("resolved warning lasting records cleared 3@5d 45m");
  }

  @Test
  void aFirstLullThatLooksLikeAFixOpensTheIncidentAgainOnce() {
    for (int day = 0; day < 5; day++) {
      topic.windows(20 * HOUR, hot(3, 250)).windows(4 * HOUR, EVEN);
    }
    assertThat(topic.firings())
        .extracting(alert -> alert.at().toString())
        .containsExactly("1970-01-01T08:00:00Z", "1970-01-02T01:00:00Z");
    assertThat(topic.evaluator().rule().firing()).isTrue();
  }

  @Test
  void skewThatComesInHourlyBatchesIsNotRecoveringBetweenThem() {
    for (int hour = 0; hour < 48; hour++) {
      topic.windows(10, EVEN).windows(2, hot(3, 1_200));
    }
    assertThat(topic.alerts()).hasSize(1);
  }

  @Test
  void skewThatComesBackWhileRecoveringIsTheSameIncident() {
    topic.windows(DAY, hot(3, 200)).windows(HOUR / 2, EVEN).windows(HOUR, hot(3, 200));
    assertThat(topic.alerts())
        .extracting(Alert::evenSince)
        .containsExactly(null, Instant.parse("1970-01-02T00:00:00Z"), null);
    assertThat(topic.firings()).hasSize(1);
  }

  @Test
  void anAcuteIncidentResolvesInKWindows() {
    topic.windows(DAY, EVEN).windows(4 * HOUR, hot(3, 900)).windows(DAY, EVEN);

    assertThat(topic.story())
        .containsExactly(
            "firing critical acute records hot_cell 3@1d 15m",
            "resolved critical acute records cleared 3@1d 4h 15m");
  }

  @Test
  void anAcuteIncidentThatEasesBeforeTheLastingTestHasItsHistoryStaysOneIncident() {
    topic.windows(2 * HOUR, hot(3, 900)).windows(DAY, hot(3, 200));

    assertThat(topic.firings()).hasSize(1);
    assertThat(topic.evaluator().rule().firing()).isTrue();
    assertThat(topic.evaluator().rule().critical()).isFalse();
  }

  @Test
  void oneThatIsFixedByThenResolvesInKWindows() {
    assertThat(topic.windows(2 * HOUR, hot(3, 900)).windows(DAY, EVEN).story())
        .endsWith("resolved critical acute records cleared 3@2h 15m");
  }

  @Test
  void theLastingRatioIgnoresABurstAndNeedsEightHours() {
    assertThat(topic.windows(7 * HOUR, hot(3, 200)).evaluator().lastingRatio(RECORDS)).isNaN();

    topic.windows(2, hot(3, 5_000)).windows(DAY / 2, hot(3, 200));

    assertThat(topic.evaluator().lastingRatio(RECORDS)).isBetween(2.5, 2.6);
    assertThat(topic.evaluator().lastingRatio(BYTES)).isBetween(2.5, 2.6);
  }

  @Test
  void anAcuteIncidentThatLastedEasesOnceWhenItsWindowsClear() {
    topic
        .windows(DAY, hot(3, 900))
        .windows(HOUR / 2, EVEN)
        .windows(HOUR, hot(3, 900))
        .windows(DAY, EVEN);

    assertThat(topic.story())
        .containsExactly(
            "firing critical acute records hot_cell 3@15m",
            "updated warning acute records hot_cell 3@1d 15m",
            "updated warning acute records hot_cell 3@1d 35m",
            "escalated critical acute records hot_cell 3@1d 45m",
            "resolved critical acute records cleared 3@1d 8h");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 11, 100, DAY})
  void aHugeBurstOpensNothingAndHidesNothing(int before) {
    topic.windows(before, EVEN).windows(2, hot(3, 120_000)).windows(2 * HOUR, EVEN);
    assertThat(topic.alerts()).isEmpty();
    assertThat(topic.findings().outcome()).isEqualTo(Finding.Outcome.BALANCED);

    topic.windows(HOUR, hot(5, 600)).windows(DAY, EVEN);
    assertThat(topic.firings()).extracting(Alert::hotPartition).containsExactly(5);
  }

  @Test
  void anEvenFloodDoesNotRaiseTheBarForADay() {
    topic.windows(DAY + 11, EVEN).windows(2, counts -> counts.even(10_000)).windows(HOUR, EVEN);

    assertThat(topic.windows(3, hot(5, 600)).firings()).hasSize(1);
  }

  @Test
  void aBreachWithinTheOrdinaryPeakLoadDoesNotCountUnlessConsumersLag() {
    Consumer<Evaluated.Counts> night = counts -> counts.add(HOT_CELL, 3, 70, 100);
    topic.windows(DAY, EVEN).windows(2 * HOUR, night);
    assertThat(topic.windows().get(DAY).verdict()).isEqualTo(Verdict.BREACH);
    assertThat(topic.alerts()).isEmpty();

    assertThat(topic.windows(3, behindOn(3), night).firings()).hasSize(1);
  }

  @Test
  void oneHugeRecordOpensNothingAndHidesNothing() {
    topic.windows(HOUR, EVEN).windows(1, large(3, 800_000)).windows(HOUR, EVEN);
    assertThat(topic.findings().outcome()).isEqualTo(Finding.Outcome.BALANCED);

    topic.windows(HOUR, large(5, 20_000)).windows(DAY, EVEN);
    assertThat(topic.story())
        .containsExactly(
            "firing critical acute bytes large_records 5@2h 20m",
            "resolved critical acute bytes cleared 5@3h 20m");
    assertThat(topic.alerts().get(0).summary())
        .contains("takes 66% of the bytes", "its records are 19.1× as large");
  }

  @Test
  void moderatelyLargeRecordsAreLastingAndResolveWithinAnHour() {
    topic.windows(3 * DAY, large(5, 2_000)).windows(DAY, EVEN);

    assertThat(topic.story())
        .containsExactly(
            "firing warning lasting bytes large_records 5@8h",
            "updated warning lasting bytes large_records 5@3d 15m",
            "resolved warning lasting bytes cleared 5@3d 45m");
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void largeRecordsThatLandAnywhereOpenNothing(long seed) {
    Random random = new Random(seed);
    topic.windows(
        5 * DAY,
        counts -> {
          counts.even(10);
          int size = (int) Math.min(1e8, 20_000 / random.nextDouble());
          counts.add(History.cell(random.nextInt(400)), random.nextInt(PARTITIONS), 1, size);
        });

    assertThat(topic.alerts()).isEmpty();
  }

  @Test
  void aLastingIncidentFollowsItsLoadToAnotherPartition() {
    topic.windows(DAY, hot(3, 220)).windows(DAY, hot(7, 220));

    assertThat(topic.story())
        .containsExactly(
            "firing warning lasting records collision 3@8h",
            "updated warning lasting records collision 7@1d 6h");
    assertThat(topic.alerts().get(1).summary()).contains("(2.7× its fair share)");
  }

  @Test
  void aLastingIncidentEndsWhenTheTrafficDoes() {
    topic.windows(DAY, hot(3, 200)).windows(DAY, NOTHING);

    assertThat(topic.story()).endsWith("resolved warning lasting records quiet 3@1d 12h");
  }

  @Test
  void aFeedThatStopsEachNightIsOneIncidentOnceItsRhythmIsKnown() {
    for (int day = 0; day < 5; day++) {
      topic.windows(10 * HOUR, hot(3, 200)).windows(14 * HOUR, NOTHING);
    }

    assertThat(topic.firings()).hasSize(2).extracting(Alert::id).doesNotHaveDuplicates();
    assertThat(topic.evaluator().rule().firing()).isTrue();
  }

  @Test
  void hoursFromBeforeALongPauseDoNotAddToTheHoursAfterIt() {
    long hour = Duration.ofHours(1).toMillis();
    AlertReplay replay = new AlertReplay(Rule.DEFAULT);
    for (long start : new long[] {0, 1, 2, 3, 4, 5, 6, 7, 2_000, 2_001}) {
      long[] counts = start == 7 ? new long[3] : new long[] {750, 125, 125};
      replay.add(start * hour, (start + 1) * hour, counts, null, false);
    }

    assertThat(replay.changes()).isEmpty();
  }

  @Test
  void aSpanOfZeroTurnsOffTheLastingTestBytesAndQuietHoursAndNothingElse() {
    Evaluated plain = new Evaluated(PARTITIONS, Rules.lasting(Duration.ZERO));
    assertThat(plain.windows(DAY, hot(3, 200)).windows(HOUR, large(5, 20_000)).alerts()).isEmpty();

    plain.windows(HOUR, counts -> counts.add(HOT_CELL, 3, 70, 100)).windows(HOUR, hot(7, 900));
    assertThat(plain.story())
        .containsExactly(
            "firing critical acute records hot_cell 3@1d 1h 15m",
            "updated critical acute records hot_cell 7@1d 2h 15m");
  }

  @Test
  void theSpanAndTheRatioCanBeSet() {
    Rule rule = Rules.lasting(Duration.ofHours(2), new BigDecimal("1.4"));

    assertThat(new Evaluated(PARTITIONS, rule).windows(DAY, hot(3, 70)).story())
        .containsExactly("firing warning lasting records collision 3@40m");
  }

  @Test
  void theDemoHasOneIncidentAndNoneForItsBurst() {
    City city = new City();
    for (int minute = 0; minute < 24 * 60; minute += 5) {
      List<City.Ride> rides =
          IntStream.range(minute, minute + 5).mapToObj(city::minute).flatMap(List::stream).toList();
      topic.windows(
          1,
          counts ->
              rides.forEach(
                  ride ->
                      counts.add(ride.cell(), Evaluated.murmur2(ride.cell(), PARTITIONS), 1, 80)));
    }

    assertThat(topic.alerts())
        .extracting(alert -> alert.status() + " " + alert.since() + " " + alert.at())
        .containsExactly(
            "FIRING 1970-01-01T17:00:00Z 1970-01-01T17:15:00Z",
            "RESOLVED 1970-01-01T17:00:00Z 1970-01-01T21:15:00Z");
  }
}
