package io.hexskew.diff;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.hexskew.model.Alert;
import io.hexskew.model.CountMode;
import io.hexskew.model.Json;
import io.hexskew.model.Manifest;
import io.hexskew.model.Placing;
import io.hexskew.model.Rule;
import io.hexskew.model.RunEnd;
import io.hexskew.model.Scope;
import io.hexskew.model.Window;
import io.hexskew.plan.RunBuilder;
import io.hexskew.run.RunLayout;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Evaluated;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command, on the windows and alerts that the job's own evaluator makes. */
class DiffCommandTest {
  private static final int PARTITIONS = 12;
  private static final int HOURS = 12;
  private static final Consumer<Evaluated.Counts> EVEN = counts -> counts.even(200);

  /** 2.2 fair shares, which is under the thresholds of a single window. */
  private static final Consumer<Evaluated.Counts> LASTING = more(270, 100);

  private static final Consumer<Evaluated.Counts> ACUTE = more(4_000, 100);
  private static final Consumer<Evaluated.Counts> LARGE_RECORDS = more(20, 10_000);

  @TempDir Path folder;
  private int runs;

  @Test
  void exitsThreeOnlyWhenSkewWorsened() throws IOException {
    Path even = run(6, EVEN);
    Path skewed = run(6, ACUTE);

    assertThat(Cli.run("diff", skewed, even).ok().out())
        .contains("ratio (max/mean)", "Guardrail held", "The skew is gone");
    assertThat(Cli.run("diff", even, skewed).status()).isEqualTo(3);
    Cli.run("diff", even, skewed, "--worse-by", "1000%").ok();
    Cli.Result json = Cli.run("diff", even, skewed, "--json", "--score", "cov");
    assertThat(json.status()).isEqualTo(3);
    assertThat(topic(json).at("/longest_worse/lasted").asText()).isEqualTo("PT30M");
  }

  @Test
  void theGateFailsWhileALastingIncidentIsOpenAndInARunTooShortToOpenIt() throws IOException {
    Evaluated lasting = evaluated().windows(12 * HOURS, LASTING);
    assertThat(lasting.firings()).extracting(Alert::kind).containsExactly(Alert.Kind.LASTING);
    Path before = write(lasting);

    for (Path after : List.of(before, run(3, LASTING))) {
      assertThat(Cli.run("diff", before, after).ok().out()).contains("The skew is not gone");
      assertThat(gate(before, after).status()).isEqualTo(4);
    }
    assertThat(gate(before, run(3, EVEN)).ok().out()).contains("The skew is gone");
    assertThat(gate(before, run(3, more(180, 100))).ok().out())
        .contains("An open lasting incident resolves only at 1.5");
  }

  @Test
  void theGateLooksAtWhatFollowsTheLastIncident() throws IOException {
    Path before = run(6, ACUTE);
    Evaluated eased = evaluated().windows(6, ACUTE).windows(6, LASTING);
    assertThat(eased.alerts()).last().extracting(Alert::status).isEqualTo(Alert.Status.RESOLVED);

    assertThat(gate(before, write(eased)).status()).isEqualTo(4);
    gate(before, write(evaluated().windows(6, ACUTE).windows(3, EVEN))).ok();
    gate(before, write(evaluated().windows(9, EVEN).windows(2, ACUTE).windows(9, EVEN))).ok();
  }

  @Test
  void theGateDoesNotPassARunWithoutAVerdict() throws IOException {
    Path before = run(6, ACUTE);

    assertThat(Cli.run("diff", before, run(1, EVEN), "--for", "5m", "--fail-if-skewed").refused())
        .contains("cannot tell whether the skew is gone");
  }

  @Test
  void judgesBytes() throws IOException {
    Path even = run(6, EVEN);
    Path large = run(6, LARGE_RECORDS);

    Cli.Result worse = Cli.run("diff", even, large, "--json");
    assertThat(worse.status()).isEqualTo(3);
    assertThat(topic(worse).get("basis").asText()).isEqualTo("bytes");
    assertThat(gate(large, large).status()).isEqualTo(4);

    Path lessEvenInRecords = run(6, more(100, 10));
    gate(large, lessEvenInRecords).ok();
    assertThat(Cli.run("diff", even, lessEvenInRecords).status()).isEqualTo(3);

    Path oneHugeRecord =
        write(evaluated().windows(3, EVEN).windows(1, more(1, 8 << 20)).windows(3, EVEN));
    gate(even, oneHugeRecord).ok();
  }

  @Test
  void readsARunOfFormatOne() {
    Path stored = Path.of("src/test/resources/stored/1/run");

    assertThat(Cli.run("diff", stored, stored, "--for", "30s").ok().out())
        .contains("from 10%", "Guardrail held");
  }

  @Test
  void mistakesAreNamed() throws IOException {
    Path even = run(6, EVEN);

    assertThat(Cli.run("diff", even, even, "--worse-by", 20).refused()).contains("such as 20%");
    assertThat(Cli.run("diff", even, even, "--for", 15).refused()).contains("with a unit");
    assertThat(Cli.run("diff", even, even, "--for", "1h").refused()).contains("needs 1h");
    assertThat(Cli.run("diff", even, even, "--score", "max").refused()).contains("ratio or cov");
  }

  /** Even traffic, and so many further records of this size on one partition. */
  private static Consumer<Evaluated.Counts> more(long records, int size) {
    return counts -> {
      counts.even(200);
      counts.add(RunBuilder.cell(1, 7), 3, records, size);
    };
  }

  private static Cli.Result gate(Path before, Path after) {
    return Cli.run("diff", before, after, "--fail-if-skewed");
  }

  private static JsonNode topic(Cli.Result json) {
    return Json.read(json.out(), JsonNode.class).at("/topics/0");
  }

  private static Evaluated evaluated() {
    return new Evaluated(PARTITIONS, Rule.DEFAULT);
  }

  private Path run(int windows, Consumer<Evaluated.Counts> fill) throws IOException {
    return write(evaluated().windows(windows, fill));
  }

  /** As a run without cells. */
  private Path write(Evaluated job) throws IOException {
    Path run = folder.resolve("run" + runs++);
    List<Window> windows = job.windows();
    lines(
        run.resolve(RunLayout.WINDOWS),
        windows.stream()
            .map(window -> Json.MAPPER.<ObjectNode>valueToTree(window).without("unkeyed"))
            .toList());
    lines(run.resolve(RunLayout.ALERTS), job.alerts());
    lines(
        run.resolve(RunLayout.DONE),
        List.of(
            new RunEnd(Json.SCHEMA, Evaluated.TOPIC, windows.size(), job.alerts().size(), null)));
    Instant from = windows.get(0).start();
    Instant to = windows.get(windows.size() - 1).end();
    List<Scope.Width> widths = List.of(new Scope.Width(from, PARTITIONS));
    Scope scope =
        new Scope(
            Evaluated.TOPIC,
            from,
            to,
            false,
            false,
            widths,
            0,
            null,
            Placing.UNKNOWN,
            0,
            List.of());
    Manifest manifest =
        new Manifest(
            Json.SCHEMA,
            Evaluated.WINDOW,
            Duration.ZERO,
            Rule.DEFAULT,
            CountMode.RECORDS,
            null,
            List.of(scope),
            Map.of());
    Files.writeString(run.resolve(RunLayout.MANIFEST), Json.write(manifest));
    return run;
  }

  private static void lines(Path part, List<?> lines) throws IOException {
    Files.write(
        Files.createDirectories(part).resolve("part" + RunLayout.PART_SUFFIX),
        lines.stream().map(Json::write).toList());
  }
}
