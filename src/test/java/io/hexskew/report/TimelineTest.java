package io.hexskew.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.finding.Finding;
import io.hexskew.finding.WindowDigest;
import io.hexskew.model.Rule;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimelineTest {
  private static final Budget SMALL = new Budget(24, 1000, 0, 0, 0, 0);

  @Test
  void aShortRunHasAColumnForEachWindowAndNoScoreWhereNothingWasJudged() {
    Timeline timeline = of(MadeRun.windows("t", "CTIB"));

    assertThat(timeline.columns())
        .extracting(Timeline.Column::ratio)
        .containsExactly(new double[] {1, 1}, null, null, new double[] {3.7, 3.7});
    assertThat(timeline.opening()).isEqualTo(3);
    assertThat(timeline.note()).isEmpty();
  }

  @Test
  void aScoreIsRoundedOnce() {
    // 1.2496 to three decimals is 1.250, which would round on to 1.3.
    Timeline timeline = of(List.of(MadeRun.window("t", 0, 62_480, 37_520)));

    assertThat(timeline.columns().get(0).scores()).isEqualTo("ratio 1.2× · cov 0.25");
  }

  @Test
  void aLongRunKeepsItsWorstWindows() {
    Timeline timeline =
        of(MadeRun.windows("t", "C".repeat(100) + "B" + "C".repeat(100) + "I" + "C".repeat(86)));

    Timeline.Column column = timeline.columns().get(8);
    assertThat(timeline.columns()).hasSize(24);
    assertThat(timeline.note()).startsWith("Each column covers 1h.");
    assertThat(column.breaches()).isOne();
    assertThat(column.ratio()).containsExactly(1, 3.7);
    assertThat(timeline.heat()[8 * 4 + 3]).isEqualTo((byte) Timeline.level(3.7));
    assertThat(timeline.columns().get(16).verdict()).isEqualTo(Verdict.INCOMPLETE);
  }

  @Test
  void skippedHistoryTakesNoColumnsEvenBefore1970() {
    List<Window> windows = new ArrayList<>(List.of(MadeRun.window("t", -7_000_000, 0, 0, 1, 0)));
    windows.addAll(MadeRun.windows("t", "CBC"));
    Timeline timeline = of(windows);

    assertThat(timeline.step()).isEqualTo(MadeRun.WINDOW.toMillis());
    assertThat(timeline.columns()).hasSize(4);
    assertThat(timeline.skips()).containsExactly(1);
  }

  @Test
  void aPartitionIsAbsentRatherThanEmptyBeforeItIsAdded() {
    Timeline timeline =
        of(List.of(MadeRun.window("t", 0, 50, 0), MadeRun.window("t", 1, 50, 50, 50)));

    assertThat(timeline.heat()).containsExactly(80, 0, Timeline.ABSENT, 64, 64, 64);
  }

  private static Timeline of(List<Window> windows) {
    List<WindowDigest> digests = MadeRun.briefs(windows);
    return Timeline.of(
        digests,
        windows::forEach,
        Focus.of(digests, Finding.of(MadeRun.inMemory(windows, Rule.DEFAULT, List.of()))),
        Rule.DEFAULT,
        SMALL);
  }
}
