package io.hexskew.skew;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.finding.Finding;
import io.hexskew.finding.NoVerdict;
import io.hexskew.finding.Overview;
import io.hexskew.finding.TopicRun;
import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.CountMode;
import io.hexskew.model.Rule;
import io.hexskew.model.Scope;
import io.hexskew.model.TopicOptions;
import io.hexskew.model.Tumbling;
import io.hexskew.model.Window;
import io.hexskew.run.Origin;
import io.hexskew.testing.History;
import io.hexskew.testing.Rules;
import io.hexskew.testing.Starts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * An hour of sampled windows with even counts, in which one partition has runs of large records.
 */
class SampledBytesTest {
  private static final int WINDOWS = 12;

  @ParameterizedTest
  @ValueSource(doubles = {0.05, 0.1, 0.3})
  void sixTimesTheBytesAlertWithinTheHour(double part) {
    Finding finding = hour(part, 6);

    assertThat(finding.firing()).isTrue();
    assertThat(finding.hot().cause()).isEqualTo(Cause.LARGE_RECORDS);
    assertThat(finding.hot().partition()).isEqualTo(3);
  }

  @Test
  void nearTheLimitThereIsNoVerdictAndFarBelowItThereIs() {
    NoVerdict reason = hour(0.05, 2.05).noVerdict();

    assertThat(reason.kind()).isEqualTo(NoVerdict.Kind.UNSETTLED_SAMPLE);
    assertThat(reason.command()).contains("--count records");
    assertThat(hour(0.3, 1.2).state()).isEqualTo(Finding.State.CALM);
  }

  private static Finding hour(double part, double times) {
    Rule rule = Rules.lasting(Duration.ofMinutes(WINDOWS + 1));
    Duration minute = Duration.ofMinutes(1);
    Scope scope = Starts.until(WINDOWS, "uploads", 12).scope();
    ScoringConfig config =
        new ScoringConfig(
            Tumbling.of(minute), Duration.ZERO, rule, 10, CountMode.SAMPLE, null, false);
    WindowEvaluator evaluator = new WindowEvaluator(scope, config, ScorerState.opening(scope));
    SplittableRandom random = new SplittableRandom(1);
    List<Window> windows = new ArrayList<>();
    List<Alert> alerts = new ArrayList<>();
    for (int w = 0; w < WINDOWS; w++) {
      SampledLog log =
          SampleIntervalsTest.withRunOfLargeRecords(part, times, random).at(History.minute(w));
      WindowEvaluator.Published published = evaluator.publish(log.sampled(w), Map.of());
      windows.add(published.window());
      alerts.addAll(published.alerts());
    }
    return Finding.of(
        new TopicRun(
            scope,
            new TopicOptions(minute, Duration.ZERO, rule, CountMode.SAMPLE),
            Overview.of(windows::forEach, rule),
            alerts,
            null,
            null,
            Origin.UNKNOWN,
            new TopicRun.Lines(windows::forEach, action -> {})));
  }
}
