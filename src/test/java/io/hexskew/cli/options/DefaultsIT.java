package io.hexskew.cli.options;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.cli.Main;
import io.hexskew.model.Json;
import io.hexskew.model.Manifest;
import io.hexskew.model.Words;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Tenants;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import picocli.CommandLine;

/**
 * A command without options does what it does when every default of its help and of options.md is
 * spelled out.
 */
@Tag("long")
class DefaultsIT {
  private static final Kafka KAFKA = Kafka.shared();
  private static final List<Option<?>> FILES_ONLY =
      List.of(FileOptions.TIME_ZONE, FileOptions.PARTITIONS, FileOptions.PARTITIONER);

  @TempDir private static Path folder;
  private static String topic;
  private static RunFolder run;

  @BeforeAll
  static void produce() {
    topic = KAFKA.topic("defaults", 6);
    Instant end = Instant.now().truncatedTo(ChronoUnit.MINUTES).minusSeconds(600);
    KAFKA.produce(
        new Tenants(topic, end.minus(Duration.ofMinutes(45)), end, 5_000).with("acme", 0.6, 50));
    run = Cli.backfill(folder.resolve("bare"), KAFKA.flags(topic));
  }

  /** Its alerts go to Kafka only where their topic is named, as its description says. */
  @Test
  void backfill() {
    List<Option<?>> others =
        Stream.concat(FILES_ONLY.stream(), Stream.of(OutputOptions.ALERT_TOPIC)).toList();
    RunFolder spelled =
        Cli.backfill(
            folder.resolve("spelled"), KAFKA.flags(topic), defaults(Verb.BACKFILL, others));
    assertThat(results(spelled, topic)).isEqualTo(results(run, topic));
  }

  @Test
  void backfillOfAFile() throws IOException {
    Stream<String> rows =
        IntStream.range(0, 600).mapToObj(i -> "2024-01-31 12:%02d,k%d".formatted(i / 10, i % 40));
    Path file =
        Files.write(folder.resolve("rows.csv"), Stream.concat(Stream.of("time,k"), rows).toList());
    List<Object> input = List.of("--file", file, "--key-field", "k");
    List<String> defaults = defaults(Verb.BACKFILL, List.of(OutputOptions.ALERT_TOPIC));
    assertThat(results(Cli.backfill(folder.resolve("file-spelled"), input, defaults), "rows"))
        .isEqualTo(results(Cli.backfill(folder.resolve("file-bare"), input), "rows"));
  }

  /** Its lasting span is its range, as that option's description says. */
  @Test
  void scan() {
    assertSame(
        defaults(Verb.SCAN, List.of(RuleOptions.LASTING_SPAN)),
        flags -> {
          Path out = folder.resolve("scan-" + flags.size());
          Cli.run("scan", KAFKA.flags(topic), "--out", out, flags).ok();
          Manifest manifest = RunFolder.open(out).manifest();
          return Json.write(manifest.optionsOf(topic));
        });
  }

  @Test
  void inspect() {
    assertSame(
        defaults(Verb.INSPECT, List.of()),
        flags -> Cli.run("inspect", KAFKA.flags(topic), flags).ok().out());
  }

  @Test
  void plan() {
    assertSame(
        defaults(Verb.PLAN, List.of()),
        flags -> {
          Path out = folder.resolve("plan-" + flags.size());
          return Cli.run("plan", run.path(), "--out", out, flags)
              .ok()
              .out()
              .replace(out.toString(), "");
        });
  }

  @Test
  void diff() {
    assertSame(
        defaults(Verb.DIFF, List.of(OutputOptions.JSON)),
        flags -> Cli.run("diff", run.path(), run.path(), "--json", flags).ok().out());
  }

  /** These run until they are stopped, so the jobs that they would submit are compared. */
  @ParameterizedTest
  @EnumSource(names = {"WATCH", "ROLLOUT"})
  void liveJob(Verb verb) {
    List<String> required = verb == Verb.ROLLOUT ? List.of("routing.json") : List.of();
    // Naming the alert topic also sends the incidents that ended before launch.
    assertSame(
        defaults(verb, List.of(OutputOptions.ALERT_TOPIC)),
        flags -> {
          List<String> words = Cli.words(Words.name(verb), required, KAFKA.flags(topic), flags);
          CommandLine.ParseResult parsed =
              new CommandLine(Main.class).parseArgs(words.toArray(String[]::new));
          Settings settings = Settings.of(parsed.subcommand().commandSpec(), new Configuration());
          JobSpecs job = JobSpecs.live(settings, Instant.EPOCH);
          assertThat(job.outputs().toString()).contains(OutputOptions.ALERT_TOPIC.fallback());
          return List.of(job.input().options(), job.input().sampleBytesPerSecond(), job.outputs());
        });
  }

  @Test
  void helpGivesEachCommandItsOwnDefault() {
    assertThat(Cli.run("scan", "--help").ok().out().replaceAll("\\s+", " "))
        .contains("Default: sample.")
        .doesNotContain("Default: records.");
  }

  private static void assertSame(List<String> defaults, Function<List<String>, Object> command) {
    assertThat(defaults).isNotEmpty();
    assertThat(command.apply(defaults)).as("%s", defaults).isEqualTo(command.apply(List.of()));
  }

  private static List<String> defaults(Verb verb, List<Option<?>> except) {
    return verb.options().stream()
        .filter(option -> option.fallbackIn(verb) != null && !except.contains(option))
        .map(option -> option.flag() + "=" + option.fallbackIn(verb))
        .toList();
  }

  private static JsonNode results(RunFolder of, String name) {
    return Json.MAPPER.valueToTree(
        List.of(of.manifest().optionsOf(name), of.windows(name), of.alerts(name)));
  }
}
