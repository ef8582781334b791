package io.hexskew.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.hexskew.model.Cause;
import io.hexskew.model.Words;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Needs;
import io.hexskew.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("long")
class MonitoringRulesIT {
  private static final Path MONITORING = Path.of("monitoring");

  static List<Path> ruleTests() throws IOException {
    try (Stream<Path> files = Files.list(MONITORING.resolve("tests"))) {
      return files.sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("ruleTests")
  void promtoolPassesTheRuleTests(Path tests) {
    Cli.Result result = Program.run(Needs.program("promtool"), "test", "rules", tests);

    assertThat(result.ok().out()).contains("SUCCESS");
  }

  @Test
  void promtoolAcceptsTheScrapeExample() {
    Cli.Result result =
        Program.run(
            Needs.program("promtool"), "check", "config", MONITORING.resolve("prometheus.yaml"));

    assertThat(result.ok().out()).contains("2 rule files found");
  }

  @Test
  void everyAlertHasATestAndEveryAlertAndCauseASectionOfTheRunbook() throws IOException {
    JsonNode rules = new YAMLMapper().readTree(MONITORING.resolve("alert-rules.yaml").toFile());
    StringBuilder tests = new StringBuilder();
    for (Path file : ruleTests()) {
      tests.append(Files.readString(file));
    }
    String runbook = Files.readString(Path.of("docs", "runbook.html"));

    assertThat(rules.findValuesAsText("alert"))
        .isNotEmpty()
        .allSatisfy(
            alert -> {
              assertThat(tests).contains("alertname=\"" + alert + "\"");
              assertThat(runbook).contains("<h3 id=\"" + alert.toLowerCase(Locale.ROOT) + "\">");
            });
    assertThat(Cause.values())
        .allSatisfy(cause -> assertThat(runbook).contains("<h3 id=\"" + Words.name(cause) + "\">"));
    for (JsonNode rule : rules.findParents("alert")) {
      String alert = rule.get("alert").asText();
      if (!alert.equals("PartitionSkew")) {
        assertThat(rule.at("/annotations/runbook_url").asText())
            .endsWith("runbook.html#" + alert.toLowerCase(Locale.ROOT));
      }
    }
  }
}
