package io.hexskew.diff;

import static io.hexskew.plan.RunBuilder.cell;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hexskew.model.InputException;
import io.hexskew.plan.RunBuilder;
import io.hexskew.run.RunFolder;
import io.hexskew.run.RunLayout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiffTest {
  private static final Function<String, Guardrail> GUARDRAIL =
      topic -> new Guardrail(Guardrail.Measure.RATIO, 0.2, Duration.ofMinutes(15));

  /** Stands for a window too thin to judge. */
  private static final double THIN = 0;

  @TempDir Path folder;
  private int runs;

  @Test
  void isCrossedOnlyByEnoughForLongEnough() {
    RunFolder before = run(0, 1.5, 1.5, 1.5).build();

    assertThat(crossed(before, run(10, 1.9, 1.9, 1.9))).isTrue();
    assertThat(crossed(before, run(10, 1.8, 1.8, 1.8))).as("exactly at the limit").isFalse();
    assertThat(crossed(before, run(10, 3, 3, 1.5, 3, 3))).isFalse();
    assertThat(crossed(before, run(10, 3, THIN, 3, THIN, 3))).isTrue();
    assertThat(crossed(before, run(10, 3, 3, 3, 3, 3).incomplete(12))).isFalse();
    assertThat(crossed(before, run(10, 1, 1, 1))).isFalse();
  }

  @Test
  void anOldBurstExcusesItselfAndNothingElse() {
    double[] ratios = new double[40];
    Arrays.fill(ratios, 1.2);
    Arrays.fill(ratios, 10, 14, 3.9);
    RunFolder before = run(0, ratios).build();

    assertThat(crossed(before, run(0, ratios))).isFalse();
    assertThat(crossed(before, run(50, 2, 2, 2))).isTrue();
  }

  @Test
  void comparesScoresAndHistograms() {
    Diff.Topic topic =
        Diff.of(
                run(0, 1, 1, 1).build(),
                run(5, 3.7, 3.7, 3.7).named("canary").build(),
                null,
                GUARDRAIL)
            .topics()
            .get(0);

    assertThat(topic.before().ratio()).isEqualTo(1);
    assertThat(topic.after().ratio()).isEqualTo(3.7);
    assertThat(topic.after().breachingWindows()).isEqualTo(3);
    assertThat(topic.before().histogram().get(0)).isEqualTo(new RunProfile.Bin(0.1, 4, false, 1));
    assertThat(topic.after().histogram())
        .startsWith(
            new RunProfile.Bin(0.1, 1, false, 0.925), new RunProfile.Bin(0.01, 3, false, 0.075));
    assertThat(topic.summary())
        .isEqualTo(
            "Guardrail crossed: ratio was over 20% above its baseline of 1.00 for 15m from"
                + " 1970-01-01T00:25:00Z, reaching 3.70; the limit is 15m.");
  }

  @Test
  void countsKeysThatAreNoCellsAndSaysWhereSomeAreNotListed() {
    RunBuilder tenants = new RunBuilder(folder.resolve("tenants"), 4);
    for (int window = 0; window < 3; window++) {
      tenants.key(window, "large", 500).key(window, "small", 20).lightKeys(window, 120);
    }
    RunFolder run = tenants.build();

    assertThat(Diff.of(run, run, null, GUARDRAIL).topics().get(0).after().histogram())
        .startsWith(
            new RunProfile.Bin(0.1, 1, false, 0.5), new RunProfile.Bin(0.01, 1, false, 0.02))
        .endsWith(new RunProfile.Bin(0, 0, true, 0.48));
  }

  @Test
  void neverPassesWhatItCannotJudge() {
    RunFolder good = run(0, 1, 1, 1).build();
    for (RunBuilder after : List.of(run(5, 1, 1), run(5, THIN, THIN, THIN))) {
      assertThatThrownBy(() -> crossed(good, after)).hasMessageContaining("guardrail needs 15m");
    }
    assertThatThrownBy(() -> crossed(run(0, THIN).build(), run(5, 1, 1, 1)))
        .isInstanceOf(InputException.class);
  }

  @Test
  void judgesEveryTopicAndMissesNone() {
    RunFolder before = add(run(0, 1, 1, 1).next("trips"), 0, 1, 1, 1).build();
    RunFolder after = add(run(0, 1, 1, 1).next("trips"), 0, 3, 3, 3).build();
    RunFolder ridesOnly = run(0, 1, 1, 1).build();

    assertThat(Diff.of(before, after, null, GUARDRAIL).topics())
        .extracting(Diff.Topic::crossed)
        .containsExactly(false, true);
    assertThat(Diff.of(before, after, "rides", GUARDRAIL).crossed()).isFalse();
    assertThatThrownBy(() -> Diff.of(before, ridesOnly, null, GUARDRAIL))
        .hasMessageContaining("not trips");
    assertThatThrownBy(() -> Diff.of(ridesOnly, ridesOnly, "typo", GUARDRAIL))
        .hasMessageContaining("not typo");
  }

  @Test
  void refusesWindowsOfDifferentLengths() throws IOException {
    RunFolder before = run(0, 1, 1, 1).build();
    Path after = run(0, 1, 1, 1).build().path();
    Path manifest = after.resolve(RunLayout.MANIFEST);
    Files.writeString(manifest, Files.readString(manifest).replace("PT5M", "PT1M"));

    assertThatThrownBy(() -> Diff.of(before, RunFolder.open(after), null, GUARDRAIL))
        .hasMessageContaining("windows of 5m and 1m");
  }

  private static boolean crossed(RunFolder before, RunBuilder after) {
    return Diff.of(before, after.build(), null, GUARDRAIL).crossed();
  }

  private RunBuilder run(int first, double... ratios) {
    return add(new RunBuilder(folder.resolve("run" + runs++), 4), first, ratios);
  }

  /** A window of 1,200 events on four partitions for each max/mean. */
  private static RunBuilder add(RunBuilder run, int first, double... ratios) {
    for (int w = 0; w < ratios.length; w++) {
      long hot = Math.round(ratios[w] * 300);
      run.add(first + w, cell(0, 7), 0, Math.max(1, hot));
      for (int p = 1; p < 4 && hot > 0; p++) {
        run.add(first + w, cell(p, 7), p, (1200 - hot) / 3);
      }
    }
    return run;
  }
}
