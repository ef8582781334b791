package io.hexskew.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.model.Json;
import io.hexskew.plan.RunBuilder;
import io.hexskew.routing.internal.Promise;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.testing.Cli;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanCommandTest {
  @TempDir Path folder;
  private Path even;
  private Path skewed;
  private Path out;

  @BeforeEach
  void writeRuns() {
    even = run("even", 1);
    skewed = run("skewed", 3000);
    out = folder.resolve("new/plan");
  }

  @Test
  void planPrintsATableAndWritesItsFiles() throws IOException {
    String text =
        Cli.run("plan", skewed, "--out", out, "--allow-spread", "--capacity", 5).ok().out();

    assertThat(text)
        .startsWith("rides: 12 partitions, resolution 7. murmur2 reproduces 100%")
        .contains("fair shares", "> Spread 1 hot cell", "not scored", "No partition count")
        .contains("Recommended: Spread 1 hot cell with routing.json");
    assertThat(out.toFile().list())
        .containsOnly("plan.json", "plan.html", "routing.json", "options");
    assertThat(out.resolve("options").toFile().list())
        .containsOnly("few_cells.json", "isolate.json", "regions.json", "spread.json");
    assertThat(out.resolve("routing.json"))
        .hasSameTextualContentAs(out.resolve("options/spread.json"));
    assertThat(text).contains("hexskew rollout " + out.resolve("routing.json") + " --topic rides");
    JsonNode plan = Json.read(Files.readString(out.resolve("plan.json")), JsonNode.class);
    assertThat(plan.get("options")).allMatch(option -> option.has("neighbours_kept"));
    assertThat(plan.get("recommended").asText()).isEqualTo("spread");
    assertThat(plan.at("/options/0/score/traffic_moved").asDouble(-1)).isZero();
    assertThat(plan.at("/routing/version").asText())
        .isEqualTo(RoutingTable.load(out.resolve("routing.json")).version());
  }

  @Test
  void planWritesNoTableToDeployWhereItRecommendsNone() throws IOException {
    String text =
        Cli.run("plan", even, "--out", out, "--capacity", "2KiB/s", "--consumers", 4).ok().out();

    assertThat(text)
        .contains("healthy", "bytes a second", "of 4 consumers")
        .doesNotContain("hexskew rollout");
    assertThat(out.resolve("routing.json")).doesNotExist();
    JsonNode plan = Json.read(Files.readString(out.resolve("plan.json")), JsonNode.class);
    assertThat(plan.at("/capacity/bytes_per_second").asInt()).isEqualTo(2048);
  }

  @Test
  void withNoOptionsSpreadingIsAChoiceAndNoFileToDeploy() {
    String text = Cli.run("plan", skewed, "--out", out).ok().out();

    assertThat(text)
        .contains(
            "Choice: Spread 1 hot cell",
            "lose their order",
            out.resolve("options/spread.json").toString())
        .doesNotContain("Recommended: No change");
    assertThat(out.resolve("routing.json")).doesNotExist();
  }

  @Test
  void theManualStatesTheRolloutsPromise() {
    assertThat(Path.of("docs/planning.md")).content(StandardCharsets.UTF_8).contains(Promise.TEXT);
  }

  @Test
  void planOverwritesNothing() throws IOException {
    Path kept = Files.writeString(Files.createDirectories(out).resolve("routing.json"), "mine");

    assertThat(Cli.run("plan", skewed, "--out", out).refused()).contains("not empty");
    assertThat(Cli.run("plan", skewed, "--out", kept).refused()).contains("is a file");
    assertThat(Cli.run("plan", skewed, "--out", kept.resolve("in")).refused())
        .contains("Cannot write");
    assertThat(kept).hasContent("mine");
  }

  @Test
  void mistakesAreNamed() {
    assertThat(Cli.run("plan", folder, "--out", out).refused()).contains("not a run folder");
    for (String rate : List.of("0", "-5", "NaN", "fast", "5Mb")) {
      assertThat(Cli.run("plan", even, "--out", out, "--capacity", rate).refused())
          .contains("--capacity", "a number from");
    }
    assertThat(out).doesNotExist();
  }

  private Path run(String name, int hot) {
    RunBuilder run = new RunBuilder(folder.resolve(name), 12);
    for (int i = 0; i < 6 * 300; i++) {
      run.add(i / 300, RunBuilder.cell(i % 300, 7), i % 300 == 0 ? hot : 10);
    }
    return run.build().path();
  }
}
