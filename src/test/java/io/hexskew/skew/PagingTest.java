package io.hexskew.skew;

import static io.hexskew.skew.Traffic.PARTITIONS;
import static io.hexskew.skew.Traffic.behindOn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hexskew.count.LocalAggregator;
import io.hexskew.count.WindowSummary;
import io.hexskew.model.GroupLag;
import io.hexskew.model.Scope;
import io.hexskew.model.Words;
import io.hexskew.testing.History;
import io.hexskew.testing.Inputs;
import io.hexskew.testing.Starts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Who is paged for a topic whose records are all on one partition, under the options of a real
 * command line. Windows are letters: h from before the launch, n with no group, k a group keeps up,
 * l it lags on the hot partition, s it has stopped, u it cannot be read.
 */
class PagingTest {
  private static final int HOT = 3;
  private static final long WINDOW = 300_000;
  private static final Scope SCOPE = Starts.live("rides", "id", PARTITIONS).scope();
  private static final String ALL_GROUPS = "--consumer-group-pattern .*";

  private ScorerState state = ScorerState.opening(SCOPE);
  private int windows;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      --parallelism 1                      | hhhnnn       | firing critical@2
      --consumer-group-pattern .*          | hhhnnnnnn    | firing warning@2
      --consumer-group-pattern .*          | hhhkkkkkk    | firing warning@2, updated warning@3
      --consumer-group-pattern .*          | hhhnlk       | firing warning@2, escalated critical@4
      --consumer-group-pattern .*          | hhhkkklklll  | firing warning@2, updated warning@3, escalated critical@10
      --consumer-group-pattern .*          | hhhssssss    | firing warning@2
      --consumer-group eta                 | hhhuuu       | firing warning@2, escalated critical@5
      --consumer-group eta                 | hhhukkuukk   | firing warning@2, updated warning@4
      --consumer-group eta --page-on lag   | hhhuuuuuu    | firing warning@2
      --consumer-group eta --page-on ratio | hhhkkk       | firing critical@2, updated critical@3
      """)
  void pages(String flags, String letters, String expected) {
    assertThat(String.join(", ", watch(flags, letters))).isEqualTo(expected);
  }

  @Test
  void theWindowsThatAStoppedJobMissedDoNotEaseAPage() {
    assertThat(watch(ALL_GROUPS, "lll")).containsExactly("firing critical@2");
    assertThat(watch(ALL_GROUPS, "hhhhhhll")).isEmpty();
  }

  @Test
  void turningOnRequireLagResolvesAnAbsorbedIncidentForGood() {
    assertThat(watch(ALL_GROUPS, "kkkk")).containsExactly("firing warning@2");
    assertThat(watch(ALL_GROUPS + " --require-lag", "hhhhkkk"))
        .containsExactly("resolved warning@4");
    assertThat(watch(ALL_GROUPS + " --require-lag", "hhkkk")).isEmpty();
  }

  @Test
  void requireLagOpensNothingBeforeTheGroupsAreSeen() {
    assertThat(watch(ALL_GROUPS + " --require-lag", "hhhnkl")).containsExactly("firing critical@5");
  }

  @Test
  void pagingOnLagWithoutAGroupIsRefused() {
    assertThatThrownBy(() -> watch("--page-on lag", "")).hasMessageContaining("--consumer-group");
  }

  /** One run of the job, which goes on from the last one's state. */
  private List<String> watch(String flags, String letters) {
    Instant launch = start(windows + letters.lastIndexOf('h') + 1).plusSeconds(60);
    ScoringConfig config =
        Inputs.watch(
                launch,
                "--bootstrap-servers",
                "localhost:1",
                "--topic",
                "rides",
                List.of(flags.split(" ")))
            .options()
            .of("rides")
            .scoring();
    WindowEvaluator evaluator = new WindowEvaluator(SCOPE, config, state);
    List<String> sent = new ArrayList<>();
    for (int letter : letters.chars().toArray()) {
      LocalAggregator counts = new LocalAggregator();
      for (int i = 0; i < 100; i++) {
        counts.slot(start(windows).toEpochMilli(), HOT).record(History.cell(1), 10);
      }
      WindowSummary summary =
          counts.drain().stream()
              .map(rows -> WindowSummary.of(rows, 1))
              .reduce((a, b) -> a.plus(b, 1))
              .orElseThrow();
      evaluator
          .publish(summary, groups(letter))
          .alerts()
          .forEach(
              a ->
                  sent.add(
                      Words.name(a.status()) + " " + Words.name(a.severity()) + "@" + windows));
      windows++;
    }
    state = evaluator.state();
    return sent;
  }

  private static Instant start(int window) {
    return Instant.ofEpochMilli(SCOPE.from().toEpochMilli() / WINDOW * WINDOW + window * WINDOW);
  }

  private static Map<String, GroupLag> groups(int letter) {
    GroupLag behind = behindOn(HOT).get("eta");
    return switch (letter) {
      case 'k' -> behindOn();
      case 'l' -> behindOn(HOT);
      case 's' ->
          Map.of(
              "eta",
              new GroupLag(
                  "eta",
                  true,
                  behind.records(),
                  behind.seconds(),
                  behind.straggling(),
                  behind.straggled(),
                  null,
                  null,
                  null,
                  null,
                  null,
                  null));
      case 'u' ->
          Map.of(
              "eta",
              new GroupLag(
                  "eta", false, unknown(), unknown(), unknown(), unknown(), null, null, null, null,
                  null, null));
      default -> Map.of();
    };
  }

  private static <T> List<T> unknown() {
    return Collections.nCopies(PARTITIONS, null);
  }
}
