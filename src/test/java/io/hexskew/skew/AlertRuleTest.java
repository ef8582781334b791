package io.hexskew.skew;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.model.PageOn;
import io.hexskew.model.Rule;
import io.hexskew.model.Verdict;
import io.hexskew.model.Words;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The k-in-a-row rule alone. Windows are letters: t thin, c clear, e elevated, b breach, s severe
 * breach, i incomplete, l a breach with lagging consumers, a a breach that they absorb.
 */
class AlertRuleTest {
  private static final int QUIET_WINDOWS = 6;
  private static final Rule RULE = rule(false);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      bbcbbebbibb        | ''
      cbbb               | firing warning 1@3
      sss                | firing critical 0@2
      bsssssss           | firing warning 0@2, escalated critical 0@3
      bbbssesscccbbb     | firing warning 0@2, resolved warning 0@10 cleared, firing warning 11@13
      bbbccecctc         | firing warning 0@2, resolved warning 0@9 cleared
      bbbccicc           | firing warning 0@2
      btttttbtttttb      | firing warning 0@12
      bbttttttb          | ''
      bbbtttttttttttt    | firing warning 0@2, resolved warning 0@8 quiet
      bbbtttttitttttb    | firing warning 0@2
      bbblll             | firing warning 0@2, escalated critical 0@5
      lllaaa             | firing critical 0@2, updated warning 0@5
      lll                | firing critical 0@2
      aaa                | firing warning 0@2
      """)
  void follows(String windows, String expected) {

    assertThat(String.join(", ", changes(windows, RULE))).isEqualTo(expected);
  }

  @Test
  void requireLagHoldsBackOnlyWhatIsAbsorbed() {
    assertThat(changes("aaaaaa", rule(true))).isEmpty();
    assertThat(changes("aaaab", rule(true))).containsExactly("firing warning 0@4");
    assertThat(changes("bbb", rule(true))).containsExactly("firing warning 0@2");
  }

  @Test
  void requireLagResolvesAnIncidentOnceItIsAbsorbed() {
    assertThat(changes("bbbaabaaaal", rule(true)))
        .containsExactly(
            "firing warning 0@2", "resolved warning 0@8 absorbed", "firing critical 9@10");
  }

  @Property(seed = "1", tries = 500)
  void incidentsOpenEscalateAtMostOnceAndCloseInOrder(@ForAll("windows") String windows) {
    String statuses =
        changes(windows, RULE).stream()
            .map(change -> change.substring(0, 1))
            .collect(Collectors.joining());
    assertThat(statuses).matches("(fe?r)*(fe?)?");
  }

  @Property(seed = "2", tries = 500)
  void firesExactlyWhenKBreachesStandInARow(@ForAll("windows") String windows) {
    String rows = windows.replaceAll("t{" + QUIET_WINDOWS + ",}", "-").replace("t", "");
    assertThat(!changes(windows, RULE).isEmpty()).isEqualTo(rows.matches(".*[bs]{3}.*"));
  }

  @Property(seed = "3", tries = 500)
  void aFeedThatArrivesInBatchesIsJudgedLikeASteadyOne(
      @ForAll("windows") String windows,
      @ForAll @IntRange(min = 1, max = QUIET_WINDOWS - 1) int pause) {
    String steady = windows.replace("t", "");
    String batched = steady.replaceAll("[a-z]", "$0" + "t".repeat(pause));
    UnaryOperator<String> untimed = change -> change.replaceAll("\\d+@\\d+", "");

    assertThat(changes(batched, RULE).stream().map(untimed).toList())
        .isEqualTo(changes(steady, RULE).stream().map(untimed).toList());
  }

  @Provide
  Arbitrary<String> windows() {
    return Arbitraries.of("b", "bb", "s", "ss", "c", "cc", "e", "i", "t", "tttt")
        .list()
        .ofMaxSize(40)
        .map(parts -> String.join("", parts));
  }

  /** Each change as "status severity since@window reason". */
  private static List<String> changes(String windows, Rule rule) {
    List<String> changes = new ArrayList<>();
    AlertRule.State state = AlertRule.State.CALM;
    for (int i = 0; i < windows.length(); i++) {
      Observation window = observation(i, windows.charAt(i));
      Harm harm =
          Map.of('l', Harm.LAGGING, 'a', Harm.ABSORBED)
              .getOrDefault(windows.charAt(i), Harm.UNKNOWN);
      AlertRule.Step step =
          AlertRule.step(
              state,
              window,
              state.conditions().after(window, rule),
              new AlertRule.Consumers(harm, false),
              rule);
      state = step.state();
      for (AlertRule.Change change : step.changes()) {
        changes.add(
            Words.name(change.status())
                + " "
                + Words.name(change.severity())
                + " "
                + change.since()
                + "@"
                + i
                + (change.reason() == null ? "" : " " + Words.name(change.reason())));
      }
    }
    return changes;
  }

  private static Observation observation(int start, char letter) {
    Verdict verdict =
        Map.of(
                't',
                Verdict.THIN,
                'c',
                Verdict.CLEAR,
                'e',
                Verdict.ELEVATED,
                'i',
                Verdict.INCOMPLETE)
            .getOrDefault(letter, Verdict.BREACH);
    return new Observation(
        start,
        start + 1L,
        12,
        new Observation.Reading(verdict, 0, letter == 's' || letter == 't', false),
        new Observation.Reading(Verdict.CLEAR, 0, false, false),
        null,
        false,
        false,
        null);
  }

  private static Rule rule(boolean requireLag) {
    return new Rule(
        BigDecimal.ONE,
        BigDecimal.TEN,
        3,
        BigDecimal.ONE,
        null,
        Duration.ofMillis(QUIET_WINDOWS),
        requireLag,
        Duration.ZERO,
        Rule.DEFAULT.lastingRatio(),
        PageOn.RATIO);
  }
}
