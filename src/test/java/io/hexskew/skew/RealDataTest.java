package io.hexskew.skew;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.finding.Finding;
import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.Rule;
import io.hexskew.testing.Austin;
import io.hexskew.testing.Evaluated;
import io.hexskew.testing.Rules;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One incident for one problem and none for none, on real traffic under default options. */
class RealDataTest {
  @ParameterizedTest
  @CsvSource({
    "BIKES,8,12,1",
    "BIKES,9,12,1",
    "SHIPS,6,6,1",
    "SHIPS,9,12,0",
    "SHIPS,8,6,0",
    "AUSTIN,7,12,1",
    "AUSTIN,8,12,0",
    "AUSTIN,9,12,0"
  })
  void opensSoManyIncidents(RealData data, int resolution, int partitions, int incidents) {
    Evaluated topic = data.at(resolution, partitions, Rule.DEFAULT, 0);
    AlertReplay replay = new AlertReplay(Rule.DEFAULT);
    topic.windows().forEach(replay::add);

    assertThat(topic.firings()).hasSize(incidents);
    assertThat(topic.story()).hasSizeLessThan(4);
    assertThat(replay.incidents()).isEqualTo(incidents);
    assertThat(topic.findings().outcome())
        .isEqualTo(incidents == 0 ? Finding.Outcome.BALANCED : Finding.Outcome.SKEWED);
  }

  @Test
  void heavyTailedBytesOpenAnIncident() {
    Evaluated topic = RealData.webRequests(12);

    assertThat(topic.story()).containsExactly("firing warning lasting bytes large_records 11@2d");
    assertThat(topic.alerts().get(0).summary())
        .containsPattern("led by key .*/.* \\(\\d+% of all bytes");
  }

  @Test
  void bytesTakeOverFromAMilderSkewOfRecords() {
    assertThat(RealData.webRequests(16).alerts())
        .extracting(Alert::basis)
        .containsExactly(Alert.Basis.RECORDS, Alert.Basis.BYTES);
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 6, 7})
  void austinIsAsComputedIndependently(int resolution) {
    Rule acute = Rules.lasting(Duration.ZERO);
    Evaluated topic = RealData.AUSTIN.at(resolution, Austin.PARTITIONS, acute, 0);

    Austin.assertExpected(resolution, topic.windows(), topic.alerts());
    Evaluated byDefault = RealData.AUSTIN.at(resolution, Austin.PARTITIONS, Rule.DEFAULT, 0);
    Austin.assertExpectedByDefault(resolution, byDefault.windows(), byDefault.alerts());
  }

  @Test
  void recordsOfOneSizeAreNeverSkewedOnBytes() {
    assertThat(RealData.BIKES.at(8, 8, Rule.DEFAULT, 0).alerts())
        .extracting(Alert::basis)
        .containsOnly(Alert.Basis.RECORDS);
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource
  void onOtherLayoutsSkewIsFoundAndItsAdviceWorks(RealData data) {
    for (int resolution = 6; resolution <= 8; resolution++) {
      for (int partitions : new int[] {4, 10, 16}) {
        Evaluated topic = data.at(resolution, partitions, Rule.DEFAULT, 4);
        double ratio = ratio(data.totals(resolution), partitions);
        String layout = resolution + " on " + partitions + " at " + ratio + ": " + topic.story();
        if (ratio < 1.6) {
          assertThat(topic.firings()).as(layout).isEmpty();
        } else if (ratio >= 2) {
          assertThat(topic.firings()).as(layout).hasSizeBetween(1, 2);
          assertAdviceWorks(topic, data, resolution, partitions);
        }
      }
    }
  }

  private static void assertAdviceWorks(
      Evaluated topic, RealData data, int resolution, int partitions) {
    Alert last = topic.findings().incidents().get(topic.firings().size() - 1).latest();
    Matcher finer = Pattern.compile("use resolution (\\d+)").matcher(last.summary());
    if (finer.find()) {
      assertThat(ratio(data.totals(Integer.parseInt(finer.group(1))), partitions))
          .as(last.summary())
          .isLessThan(2);
    }
    if (last.cause() == Cause.COLLISION) {
      long[] moved = new long[partitions];
      data.totals(resolution).values().stream()
          .sorted(Comparator.reverseOrder())
          .forEach(
              records -> {
                Arrays.sort(moved);
                moved[0] += records;
              });
      assertThat(new SkewScores(moved).ratio()).as(last.summary()).isLessThan(2);
    }
  }

  private static double ratio(Map<Long, Long> cells, int partitions) {
    long[] counts = new long[partitions];
    cells.forEach((cell, records) -> counts[Evaluated.murmur2(cell, partitions)] += records);
    return new SkewScores(counts).ratio();
  }
}
