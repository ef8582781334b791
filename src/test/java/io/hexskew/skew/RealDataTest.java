package io.hexskew.skew;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.Rule;
import io.hexskew.run.Findings;
import io.hexskew.testing.Austin;
import io.hexskew.testing.Evaluated;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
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
    assertThat(topic.alerts()).hasSizeLessThan(4);
    assertThat(replay.incidents()).isEqualTo(incidents);
    assertThat(topic.findings().outcome())
        .isEqualTo(incidents == 0 ? Findings.Outcome.BALANCED : Findings.Outcome.SKEWED);
  }

  @Test
  void heavyTailedBytesOpenAnIncident() {
    assertThat(RealData.webRequests(12).story())
        .containsExactly("firing warning lasting bytes large_records 11@2d");
  }

  @Test
  void bytesTakeOverFromAMilderSkewOfRecords() {
    assertThat(RealData.webRequests(16).alerts())
        .extracting(Alert::basis)
        .containsExactly(Alert.Basis.RECORDS, Alert.Basis.BYTES);
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 6, 7})
  void withoutTheLastingTestAustinIsAsComputedIndependently(int resolution) {
    Rule acute = Rule.DEFAULT.withLasting(Duration.ZERO, Rule.DEFAULT.lastingRatio());
    Evaluated topic = RealData.AUSTIN.at(resolution, Austin.PARTITIONS, acute, 0);

    Austin.assertExpected(resolution, topic.windows(), topic.alerts());
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource
  void onOtherLayoutsSkewIsFoundAndItsAdviceWorks(RealData data) {
    List<Austin.Row> rows = data.rows();
    for (int resolution = 6; resolution <= 8; resolution++) {
      for (int partitions : new int[] {4, 10, 16}) {
        Evaluated topic = data.at(resolution, partitions, Rule.DEFAULT, 4);
        double ratio = ratio(rows, resolution, partitions);
        String layout = resolution + " on " + partitions + " at " + ratio + ": " + topic.story();
        if (ratio < 1.6) {
          assertThat(topic.firings()).as(layout).isEmpty();
        } else if (ratio >= 2) {
          assertThat(topic.firings()).as(layout).hasSizeBetween(1, 2);
          assertAdviceWorks(topic, rows, resolution, partitions);
        }
      }
    }
  }

  private static void assertAdviceWorks(
      Evaluated topic, List<Austin.Row> rows, int resolution, int partitions) {
    Alert last = topic.findings().incidents().get(topic.firings().size() - 1).latest();
    Matcher finer = Pattern.compile("use resolution (\\d+)").matcher(last.summary());
    if (finer.find()) {
      System.out.println(
          "LAYOUT   finer "
              + finer.group(1)
              + " "
              + ratio(rows, Integer.parseInt(finer.group(1)), partitions));
    } else System.out.println("LAYOUT   " + last.summary());
    if (last.cause() == Cause.COLLISION) {
      long largest =
          Collections.max(
              rows.stream()
                  .collect(
                      Collectors.groupingBy(row -> row.cell(resolution), Collectors.counting()))
                  .values());
      assertThat((double) largest * partitions / rows.size()).as(last.summary()).isLessThan(2);
    }
  }

  private static double ratio(List<Austin.Row> rows, int resolution, int partitions) {
    long[] counts = new long[partitions];
    rows.forEach(row -> counts[Evaluated.murmur2(row.cell(resolution), partitions)]++);
    return new SkewScores(counts).ratio();
  }
}
