package io.hexskew.skew;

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

import io.hexskew.model.Alert;
import io.hexskew.model.Json;
import io.hexskew.model.Notice;
import io.hexskew.model.Rule;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import io.hexskew.testing.Evaluated;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the evaluator makes of notices, and what it stores. */
class WindowEvaluatorTest {
  private static final long WINDOW = Evaluated.WINDOW.toMillis();

  private final Evaluated topic = new Evaluated(PARTITIONS, Rule.DEFAULT);

  @Test
  void doubtsOfOverHalfAFairShareMakeAWindowIncompleteButLoseNothing() {
    topic.evaluator().doubted(new Notice.Doubt(0, 2 * WINDOW, 100));
    topic.evaluator().doubted(new Notice.Doubt(WINDOW, 2 * WINDOW, 1));
    topic.windows(3, EVEN);

    assertThat(topic.windows())
        .extracting(Window::verdict)
        .containsExactly(Verdict.CLEAR, Verdict.INCOMPLETE, Verdict.CLEAR);
    assertThat(Json.write(topic.windows().get(1))).contains("\"incomplete\":\"wrong_clocks\"");
    assertThat(topic.windows()).noneMatch(Window::lostRecords);
    assertThat(topic.evaluator().state().blindspots()).isEqualTo(Blindspots.NONE);
  }

  @Test
  void aWindowThatIsThinEvenWithItsDoubtsIsThin() {
    topic.evaluator().doubted(new Notice.Doubt(0, WINDOW, 59));
    topic.evaluator().doubted(new Notice.Doubt(WINDOW, 2 * WINDOW, 60));

    assertThat(topic.windows(2, NOTHING).windows())
        .extracting(Window::verdict)
        .containsExactly(Verdict.THIN, Verdict.INCOMPLETE);
  }

  @Test
  void aLearnedDaySpeaksOnceCountedWindowsAgree() {
    topic.evaluator().learned(day(3, 3_600));
    topic.windows(HOUR, hot(3, 200));

    assertThat(topic.story()).containsExactly("firing warning lasting records collision 3@15m");
    assertThat(topic.alerts().get(0).since()).isEqualTo("1969-12-31T00:00:00Z");
    assertThat(topic.alerts().get(0).sinceAtLeast()).isTrue();
  }

  @Test
  void aLearnedDayThatCountedWindowsDenyPagesNobody() {
    topic.evaluator().learned(day(3, 6_000));

    assertThat(topic.windows(2 * DAY, hot(3, 80)).alerts()).isEmpty();
  }

  @Test
  void aLearnedDayKnowsTheOrdinaryPeakOnTheFirstNight() {
    topic.evaluator().learned(day(3, 1_200));

    assertThat(topic.windows(HOUR, c -> c.add(HOT_CELL, 3, 70, 100)).alerts()).isEmpty();
  }

  @Test
  void deletingTheTopicResolvesItsIncidentOnce() {
    topic.windows(3, hot(3, 900)).evaluator().missing();

    assertThat(topic.restored().evaluator().close(Alert.Reason.DELETED))
        .singleElement()
        .returns(Alert.Reason.DELETED, Alert::reason)
        .returns(topic.alerts().get(0).id(), Alert::id);
    assertThat(topic.evaluator().close(Alert.Reason.DELETED)).isEmpty();
    assertThat(topic.evaluator().end("It was deleted.").alerts()).isEqualTo(2);
  }

  @Test
  void aRestoreAfterEveryWindowChangesNothing() {
    Evaluated restored = new Evaluated(PARTITIONS, Rule.DEFAULT);
    for (Consumer<Evaluated.Counts> phase :
        List.of(EVEN, hot(3, 220), hot(3, 220), hot(7, 900), large(5, 20_000), EVEN)) {
      topic.windows(8 * HOUR, behindOn(7), phase);
      IntStream.range(0, 8 * HOUR).forEach(i -> restored.windows(1, behindOn(7), phase).restored());
    }

    assertThat(topic.alerts()).hasSizeGreaterThan(3);
    assertThat(Json.write(restored.alerts())).isEqualTo(Json.write(topic.alerts()));
  }

  @Test
  void stateIsSmallForAnIdleTopicAndBoundedForABusyOne() {
    Evaluated idle = new Evaluated(3, Rule.DEFAULT).windows(DAY, NOTHING);
    topic.windows(7 * DAY, hot(3, 900));

    assertThat(Json.write(idle.evaluator().state()).length()).isLessThan(3_000);
    assertThat(Json.write(topic.evaluator().state()).length()).isLessThan(20_000);
  }

  /** The day before the start, with 1,200 records an hour on every partition but one. */
  private static Notice.PastDay day(int partition, long hourly) {
    long[][] counts = new long[24][PARTITIONS];
    for (long[] hour : counts) {
      Arrays.setAll(hour, p -> p == partition ? hourly : 1_200);
    }
    return new Notice.PastDay(-Duration.ofDays(1).toMillis(), counts);
  }
}
