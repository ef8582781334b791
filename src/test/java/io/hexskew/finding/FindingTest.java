package io.hexskew.finding;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.model.Notice;
import io.hexskew.model.Rule;
import io.hexskew.testing.Evaluated;
import io.hexskew.testing.History;
import io.hexskew.testing.Rules;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** "No alert" is said only where it was earned. */
class FindingTest {
  private static final long WINDOW = Evaluated.WINDOW.toMillis();
  private static final Consumer<Evaluated.Counts> EVEN = counts -> counts.even(100);
  private static final Consumer<Evaluated.Counts> THIN = counts -> counts.even(4);
  private static final Consumer<Evaluated.Counts> WARM =
      EVEN.andThen(counts -> counts.add(History.cell(999), 3, 200, 100));

  private final Evaluated topic = new Evaluated(12, Rule.DEFAULT);

  @Test
  void anEvenTopicEarnsIt() {
    assertThat(topic.windows(12, EVEN).windows(100, THIN).findings())
        .returns(Finding.Outcome.BALANCED, Finding::outcome)
        .returns(
            "No lasting skew in rides: of 12 judged windows, none breached.", Finding::headline);
  }

  @Test
  void steadySkewIsCalledSoBeforeItHasLastedLongEnoughToAlert() {
    assertThat(topic.windows(12, WARM).findings())
        .returns(Finding.Outcome.SKEWED, Finding::outcome)
        .returns(List.of(), Finding::incidents)
        .returns(
            "rides is skewed: partition 3 takes 2.6× its fair share of the records. No alert fired, because the range is too short for the lasting test.",
            Finding::headline);
  }

  @Test
  void andWithoutTheLastingTest() {
    Rule acute = Rules.lasting(Duration.ZERO);

    assertThat(new Evaluated(12, acute).windows(288, WARM).findings().headline())
        .contains("is skewed", "without the lasting test");
  }

  @Test
  void andOnBytes() {
    topic.windows(4, EVEN.andThen(counts -> counts.add(History.cell(9), 5, 10, 2_000)));

    assertThat(topic.findings().headline())
        .startsWith("rides is skewed: partition 5 takes 2.6× its fair share of the bytes.");
  }

  @Test
  void skewThatBeginsAtTheEndIsPointedOut() {
    Finding findings = topic.windows(288, EVEN).windows(24, WARM).findings();

    assertThat(findings.outcome()).isEqualTo(Finding.Outcome.BALANCED);
    assertThat(findings.caveats())
        .singleElement()
        .asString()
        .startsWith("From 1970-01-02T00:00:00Z to the end, partition 3 takes 2.6×");
  }

  @Test
  void twoWindowsAreTooShortAndNoOtherSizeIsAdvised() {
    assertNoVerdict(topic.windows(2, THIN), "too short. Its records lie within 2 windows of 5m");
    assertThat(topic.findings().headline()).doesNotContain("--window");
  }

  @Test
  void anIncidentStandsThoughItsTopicWasNotReadToTheEnd() {
    topic.windows(3, EVEN.andThen(counts -> counts.add(History.cell(999), 3, 900, 100)));

    assertThat(topic.findings("It was deleted."))
        .returns(Finding.Outcome.SKEWED, Finding::outcome)
        .returns(List.of("It was not read to the end. It was deleted."), Finding::caveats);
  }

  @Test
  void largeRecordsThatKeepReturningToOnePartitionHaveNoVerdictYet() {
    for (int i = 0; i < 6; i++) {
      topic
          .windows(14, EVEN)
          .windows(1, EVEN.andThen(c -> c.add(History.cell(9), 0, 1, 2_000_000)));
    }

    assertNoVerdict(topic, "partition 0 takes 6.8× its fair share of the bytes");
  }

  @Test
  void aTopicWhoseRecordsAreMostlyInThinWindowsHasNoVerdict() {
    assertNoVerdict(topic.windows(3, EVEN).windows(120, THIN), "62% of the records");
    assertThat(topic.findings().headline()).endsWith("--window 15m would do.");
  }

  @Test
  void aWindowIsAdvisedOnlyIfItWouldJudgeEnough() {
    assertNoVerdict(topic.windows(5, THIN), "No window size would do");
  }

  @Test
  void wrongClocksThatCouldHideAnIncidentAreTheReason() {
    topic.evaluator().doubted(new Notice.Doubt(10 * WINDOW, 13 * WINDOW, 3_000));

    assertNoVerdict(topic.windows(100, EVEN), "wrong clocks leave 3 windows incomplete");
    assertThat(topic.findings().caveats()).singleElement().asString().contains("no record is lost");
  }

  @Test
  void aTopicThatLostMostOfItsWindowsHasNoVerdict() {
    topic.evaluator().lost(new Notice.Gap(0, 8 * WINDOW));

    assertNoVerdict(topic.windows(12, EVEN), "most of it is incomplete");
    assertThat(topic.findings().caveats()).singleElement().asString().contains("lost records");
  }

  @Test
  void aTopicThatCouldNotBeReadSaysWhy() {
    assertThat(topic.windows(12, EVEN).findings("It was deleted."))
        .returns(Finding.Outcome.UNJUDGED, Finding::outcome)
        .returns("No verdict on rides: it could not be read. It was deleted.", Finding::headline);
  }

  private static void assertNoVerdict(Evaluated topic, String reason) {
    assertThat(topic.findings().outcome()).isEqualTo(Finding.Outcome.UNJUDGED);
    assertThat(topic.findings().headline()).startsWith("No verdict on rides: ").contains(reason);
  }
}
