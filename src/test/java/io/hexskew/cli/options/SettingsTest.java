package io.hexskew.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hexskew.cli.WatchCommand;
import io.hexskew.model.Rule;
import io.hexskew.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class SettingsTest {
  @TempDir Path folder;

  @Test
  void flagsWinOverTheFileAndTheFileOverFlink() throws IOException {
    Map<String, String> flink =
        Map.of(
            "hexskew.window",
            "1m",
            "hexskew.grace",
            "1s",
            "hexskew.consecutive",
            "7",
            "hexskew.topic",
            "[a, b]");
    Settings settings =
        settings(
            flink,
            "--window",
            "3m",
            "--config",
            file("hexskew.window: 2m\nhexskew:\n  grace: 1h30m\nrest.port: 1"),
            "--exactly-once");

    assertThat(settings.get(CountOptions.WINDOW)).hasMinutes(3);
    assertThat(settings.get(CountOptions.GRACE)).hasMinutes(90);
    assertThat(settings.get(RuleOptions.CONSECUTIVE)).isEqualTo(7);
    assertThat(settings.all(KafkaOptions.TOPIC)).containsExactly("a", "b");
    assertThat(settings.get(OutputOptions.EXACTLY_ONCE)).isTrue();
    assertThat(settings.flink().toMap()).isEqualTo(Map.of("rest.port", "1"));
  }

  @Test
  void defaultsAreThoseOfTheRule() {
    assertThat(settings(Map.of()).rule()).isEqualTo(Rule.DEFAULT);
  }

  @Test
  void aFlagCanSwitchOffWhatTheFileSwitchesOn() throws IOException {
    assertThat(
            settings(
                    Map.of(),
                    "--config",
                    file("hexskew.exactly-once: true"),
                    "--exactly-once=false")
                .get(OutputOptions.EXACTLY_ONCE))
        .isFalse();
  }

  @Test
  void anUnknownKeyInFlinksConfigurationIsAnError() {
    assertThatThrownBy(() -> settings(Map.of("hexskew.windw", "1m")))
        .hasMessageContaining("hexskew.windw in Flink's configuration");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      hexskew.windw: 1m          | Unknown option hexskew.windw
      window: 1m                 | Write window as hexskew.window
      hexskew.window: [1m, 2m]   | takes one value
      hexskew.window: 5          | a span with a unit
      'hexskew.window: "1m'      | not valid YAML
      'hexskew.overrides: [{topics: a, alert-topic: b}]' | alert-topic is the same for all topics
      'hexskew.overrides: [{topics: a, windw: 1m}]' | Unknown option hexskew.windw
      'hexskew.overrides: [{topics: a, window: 1}]' | In the override for a: --window takes a span
      'hexskew.overrides: [{topics: a, lat-field: y}]' | In the override for a:
      'hexskew.overrides: [{window: 1m}]' | topics: REGEX
      'hexskew.overrides: [{topics: "*a"}]' | a regular expression
      'hexskew.overrides: {topics: a}' | topics: REGEX
      just text                  | must hold lines
      """)
  void aBadJobFileIsNamed(String content, String message) throws IOException {
    assertThat(Cli.run("watch", "--config", file(content)).refused())
        .contains(message)
        .hasLineCount(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      watch --window 0s                                   | at least 1s
      watch --threshold NaN                               | --threshold takes a number
      watch --consecutive 0                               | from 1 to
      watch --from yesterday                              | ISO time or date
      watch --count bytes                                 | records or offsets
      watch --topic-pattern *rides                        | a regular expression
      watch --windw 1m                                    | Unknown option
      watch --to 1d                                       | Unknown option
      watch                                               | Missing --topic
      watch --topic t                                     | Missing --bootstrap-servers
      watch --topic t --kafka-config nowhere              | Cannot read --kafka-config nowhere
      backfill --topic t                                  | Missing --out
      backfill --out target/unused                        | --topic or --file
      backfill --out target/unused --from 1d --to 2d      | No whole window
      backfill --out target/unused --topic t --partitions 3 | only to --file
      backfill --out pom.xml --topic t                    | not an empty folder
      backfill --out src --topic t                        | not an empty folder
      """)
  void aBadCommandLineIsNamed(String line, String message) {
    assertThat(Cli.run(List.of(line.split(" "))).refused()).contains(message).hasLineCount(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-03-02",
        "2026-03-02T00:00",
        "2026-03-02 00:00:00",
        "2026-03-02T01:00:00+01:00",
        "2026-03-02t00:00:00.000z"
      })
  void timesAreReadInUtc(String text) {
    assertThat(Parsers.time(text)).isEqualTo(Instant.parse("2026-03-02T00:00:00Z"));
  }

  @Test
  void aTopicTakesTheFirstOverrideThatMatchesItsWholeName() throws IOException {
    Settings settings =
        settings(
            Map.of(),
            "--threshold",
            "3",
            "--config",
            file(
                """
        hexskew:
          grace: 1m
          consumer-group: [a, b]
          lat-field: lat
          lng-field: lng
          resolution: 7
          overrides:
            - topics: rides.*
              threshold: 2.50
              cell-field: h3
              consumer-group: []
            - topics: .*eu
              hexskew.window: 1h
        """));

    Settings rides = settings.forTopic("rides.eu");
    assertThat(rides.get(RuleOptions.THRESHOLD)).isEqualTo("2.50");
    assertThat(rides.get(CountOptions.WINDOW)).hasMinutes(5);
    assertThat(rides.get(CountOptions.GRACE)).hasMinutes(1);
    assertThat(rides.fields().cell()).isEqualTo("h3");
    assertThat(rides.has(KeyOptions.LAT_FIELD)).isFalse();
    assertThat(rides.all(LagOptions.CONSUMER_GROUP)).isEmpty();
    assertThat(settings.forTopic("eta.eu").get(CountOptions.WINDOW)).hasHours(1);
    assertThat(settings.forTopic("eta.eu").get(RuleOptions.THRESHOLD)).isEqualTo("3");
    assertThat(settings.forTopic("old-rides")).isSameAs(settings);
  }

  @Test
  void overridesComeFromFlinksConfigurationAsTextOrAsAList() {
    Configuration structured =
        new Configuration()
            .set(
                ConfigOptions.key("hexskew.overrides").mapType().asList().noDefaultValue(),
                List.of(Map.of("topics", "a\\.[0-9]+", "window", "1h")));
    for (Map<String, String> flink :
        List.of(
            structured.toMap(),
            Map.of("hexskew.overrides", "- topics: a\\.[0-9]+\n  window: 1h\n"))) {
      assertThat(settings(flink).forTopic("a.12").get(CountOptions.WINDOW)).hasHours(1);
    }
  }

  @Test
  void aMisspeltPrefixIsRefusedAndOtherJobsSettingsAreNot() throws IOException {
    for (String line :
        List.of("hexskw.mask-keys: true", "skew:\n  mask-keys: true", "Hexskew.mask-keys: true")) {
      Path file = file(line);
      assertThatThrownBy(() -> settings(Map.of(), "--config", file))
          .hasMessageContaining("Did you mean hexskew.mask-keys?");
    }
    assertThatThrownBy(() -> settings(Map.of("hexksew.overrides", "[]")))
        .hasMessageContaining("Did you mean hexskew.overrides?");
    assertThat(settings(Map.of("billing.topic", "orders")).has(KafkaOptions.TOPIC)).isFalse();
  }

  @Test
  void emptyOverridesAreRefused() throws IOException {
    assertThatThrownBy(() -> settings(Map.of("hexskew.overrides", "")))
        .hasMessageContainingAll("hexskew.overrides", "is empty", "Kubernetes");
    for (String value : List.of("", "''", "[]")) {
      Path file = file("hexskew.overrides: " + value);
      assertThatThrownBy(() -> settings(Map.of(), "--config", file))
          .hasMessageContaining("is empty");
    }
  }

  @Test
  void aMegabyteIsAMillionBytes() {
    assertThat(Stream.of("5MB", "5 mb", "5m", "2MiB", "1.5kB", "4096").map(Parsers::size))
        .containsExactly(5_000_000L, 5_000_000L, 5_000_000L, 2L << 20, 1_500L, 4_096L);
  }

  @Test
  void noCommandHasTwoOptionsOfOneName() {
    for (Verb verb : Verb.values()) {
      assertThat(verb.options()).extracting(Option::name).doesNotHaveDuplicates();
    }
  }

  private Path file(String content) throws IOException {
    return Files.writeString(folder.resolve("job.yaml"), content);
  }

  private static Settings settings(Map<String, String> flink, Object... args) {
    CommandLine command = new CommandLine(new WatchCommand());
    command.parseArgs(Cli.words(args).toArray(String[]::new));
    return Settings.of(command.getCommandSpec(), Configuration.fromMap(flink));
  }
}
