package io.hexskew.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.finding.WindowDigest;
import io.hexskew.model.PageOn;
import io.hexskew.model.Rule;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class WhatIfTest {
  /** B has cov 1.56 and ratio 3.7, E has 0.87 and 2.5. */
  private static final List<WindowDigest> WINDOWS = MadeRun.briefs("BCCCBBBCCCEEECCC");

  @Test
  void countsTheIncidentsOfEachThresholdAndK() {
    WhatIf table = WhatIf.of(WINDOWS, Rule.DEFAULT).get(0);

    assertThat(table.ks()).containsExactly(1, 2, 3, 6, 12);
    assertThat(alerts(table, "0.75")).containsExactly("3", "2", "2", "0", "0");
    assertThat(alerts(table, "1")).containsExactly("2", "1", "1", "0", "0");
    assertThat(alerts(table, "2")).containsOnly("0");
  }

  @Test
  void theRatioThresholdVariesOnItsOwn() {
    WhatIf table = WhatIf.of(WINDOWS, Rule.DEFAULT).get(1);

    assertThat(alerts(table, "2")).containsExactly("3", "2", "2", "0", "0");
    assertThat(alerts(table, "12")).containsExactly("2", "1", "1", "0", "0");
  }

  @Test
  void eachTableMarksTheRunsOwnSettingsOnce() {
    Rule own =
        new Rule(
            new BigDecimal("1.10"),
            new BigDecimal("5.0"),
            4,
            new BigDecimal("0.8"),
            null,
            Duration.ofHours(12),
            false,
            Duration.ZERO,
            Rule.DEFAULT.lastingRatio(),
            PageOn.RATIO);

    for (WhatIf table : WhatIf.of(MadeRun.briefs("BBBBBCCCC"), own)) {
      assertThat(table.rows().stream().flatMap(row -> row.outcomes().stream()))
          .filteredOn(WhatIf.Outcome::current)
          .containsExactly(new WhatIf.Outcome("1", "45m", true, true));
    }
  }

  @Test
  void aThresholdThatJudgesNothingGivesNoCount() {
    WhatIf table =
        WhatIf.of(MadeRun.briefs(List.of(MadeRun.window("t", 0, 0, 0, 0, 30))), Rule.DEFAULT)
            .get(0);

    assertThat(alerts(table, "0.5")).containsOnly("–");
  }

  @Test
  void anIncompleteWindowBreaksARowUnderEverySetting() {
    WhatIf table = WhatIf.of(MadeRun.briefs("BBIBB"), Rule.DEFAULT).get(0);

    assertThat(alerts(table, "0.5")).containsExactly("1", "1", "0", "0", "0");
  }

  @Test
  void aTableOfOneFigureGivesWayToTheTestThatKeepsFiring() {
    List<WhatIf> tables = WhatIf.of(MadeRun.briefs("B".repeat(20)), Rule.DEFAULT);

    assertThat(tables.get(0).varies()).isTrue();
    assertThat(tables.get(1).varies()).isFalse();
    assertThat(tables.get(1).note())
        .startsWith("--ratio-threshold makes no difference")
        .contains("the test on cov (--threshold 1.0) keeps firing");
  }

  private static List<String> alerts(WhatIf table, String limit) {
    return table.rows().stream()
        .filter(row -> row.limit().equals(limit))
        .flatMap(row -> row.outcomes().stream())
        .map(WhatIf.Outcome::alerts)
        .toList();
  }
}
