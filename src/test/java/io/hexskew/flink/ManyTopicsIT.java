package io.hexskew.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.hexskew.finding.Finding;
import io.hexskew.model.Alert;
import io.hexskew.model.CountMode;
import io.hexskew.model.Json;
import io.hexskew.model.Scope;
import io.hexskew.model.Tumbling;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Arrivals;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Flow;
import io.hexskew.testing.History;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Rest;
import io.hexskew.testing.Results;
import io.hexskew.testing.Scrape;
import io.hexskew.testing.Watch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.config.TopicConfig;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One job over topics that are found by pattern, differ in their options, and come and go. */
class ManyTopicsIT {
  private static final Kafka KAFKA = Kafka.shared();
  private static final Map<String, String> COMPACTED =
      Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT);

  private final String prefix = Kafka.name("estate") + ".";
  private final List<String> estate =
      List.of("--bootstrap-servers", KAFKA.servers(), "--topic-pattern", prefix + ".*");

  @TempDir Path folder;

  @Test
  void aBackfillJudgesEachTopicByItsOwnOptionsAndOutlivesThoseThatItCannotRead()
      throws IOException {
    for (String name : List.of("hot", "lenient", "by-offsets", "scratch")) {
      KAFKA.produce(History.minutes(create(name), 0, 5, 70, 10, 10, 10));
    }
    KAFKA.create(prefix + "compacted", 2, COMPACTED);
    Path job =
        Files.writeString(
            folder.resolve("job.yaml"),
            """
            hexskew.count: records
            hexskew.overrides:
              - topics: .*lenient
                threshold: 1.5
              - topics: .*by-offsets
                count: offsets
            """);

    Cli.Result result =
        Cli.run(
                "backfill",
                estate,
                History.MINUTES,
                "--exclude-topic",
                ".*scratch",
                "--topic",
                "mistyped",
                "--config",
                job,
                "--out",
                folder.resolve("run"))
            .ok();

    RunFolder run = RunFolder.open(folder.resolve("run"));
    assertThat(run.manifest().topics())
        .extracting(Scope::topic, scope -> Results.findings(run, scope.topic()).incidents().size())
        .containsExactlyInAnyOrder(
            tuple("mistyped", 0),
            tuple(prefix + "by-offsets", 1),
            tuple(prefix + "compacted", 0),
            tuple(prefix + "hot", 1),
            tuple(prefix + "lenient", 0));
    assertThat(run.manifest().optionsOf(prefix + "by-offsets").count())
        .isEqualTo(CountMode.OFFSETS);
    assertThat(run.windows(prefix + "by-offsets")).hasSize(5).allMatch(w -> w.bytes() == null);
    assertThat(Stream.of("mistyped", prefix + "compacted"))
        .allMatch(topic -> Results.findings(run, topic).outcome() == Finding.Outcome.UNJUDGED);
    assertThat(result.out()).contains("No verdict", "is compacted", "does not exist");
  }

  @Test
  void aPatternThatMatchesNothingIsRefused() {
    assertThat(Cli.run("backfill", estate, "--out", folder.resolve("run")).refused())
        .contains("matches --topic-pattern");
  }

  @Test
  @Tag("long")
  void aTopicThatIsMadeIsJudgedAndOneThatIsDeletedLeavesNoValue() {
    try (Watch watch =
        new Watch(KAFKA, folder, estate, Flow.QUICK, "--topic", prefix + "awaited")) {
      watch.eventually(() -> assertThat(watch.gauge("stalled", label("awaited"))).contains(1.0));
      String made = create("made");
      create("awaited");
      try (Flow unused = new Flow(KAFKA, made, 0, 3)) {
        watch.eventually(() -> assertThat(watch.gauge("firing", label("made"))).contains(1.0));
      }
      watch.eventually(() -> assertThat(watch.gauge("stalled", label("awaited"))).contains(0.0));

      Kafka.done(KAFKA.admin().deleteTopics(List.of(made)).all());

      watch.eventually(
          () -> {
            assertThat(Scrape.lines(watch.port()))
                .filteredOn(line -> line.contains(made))
                .as("its tombstone")
                .hasSize(2)
                .allMatch(line -> line.endsWith(" NaN"));
            assertThat(watch.alerts())
                .extracting(Alert::reason)
                .containsExactly(null, Alert.Reason.DELETED);
          });
    }
  }

  @Test
  @Tag("long")
  void aRestoreOutlivesADeletedTopicAndChecksAnAddedOneAsAFirstStartWould() throws IOException {
    String kept = create("kept");
    String deleted = create("deleted");
    String added = KAFKA.create(prefix + "added", 4, COMPACTED);
    List<String> both = Cli.words(KAFKA.flags(kept), "--topic", deleted, Flow.QUICK);
    try (Flow flow = new Flow(KAFKA, kept, 0, 3)) {
      Rest rest = new Rest(folder);
      Path savepoint;
      try (Watch watch = new Watch(KAFKA, folder, both, rest.flags())) {
        watch.eventually(() -> assertThat(watch.alerts()).hasSize(1));
        savepoint = rest.stop(false);
        watch.ended().ok();
      }
      Kafka.done(KAFKA.admin().deleteTopics(List.of(deleted)).all());
      flow.change(1, 1, 1, 1);
      long restored = System.currentTimeMillis();

      try (Watch watch =
          new Watch(
              KAFKA,
              folder,
              both,
              "--topic",
              added,
              new Rest(folder).flags(Rest.restoring(savepoint)))) {
        watch.eventually(
            () -> {
              assertThat(watch.alerts())
                  .extracting(Alert::id)
                  .hasSize(2)
                  .containsOnly(watch.alerts().get(0).id());
              assertThat(watch.gauge("stalled", label("deleted"))).contains(1.0);
              assertThat(watch.windows())
                  .filteredOn(w -> w.topic().equals(added))
                  .as("a compacted topic has no past")
                  .isNotEmpty()
                  .allMatch(w -> w.start().toEpochMilli() > restored);
            });
      }
    }
  }

  @Test
  void aFreshWatchLearnsThePastDayAndReportsLastingSkewAtOnce() {
    String topic = KAFKA.create(prefix + "steady", Arrivals.PARTITIONS, Map.of());
    long start =
        new Tumbling(Arrivals.WINDOW).start(System.currentTimeMillis())
            - Duration.ofHours(26).toMillis();
    KAFKA.produce(
        new Arrivals(start, 1).even(0, 26 * 60, 20).device(5, 0, 26 * 60, 10, 0).records(topic));

    try (Watch watch = new Watch(KAFKA, folder, KAFKA.flags(topic))) {
      watch.eventually(() -> assertThat(watch.alerts()).hasSize(1));

      Alert alert = watch.alerts().get(0);
      assertThat(Json.write(alert)).contains("\"kind\":\"lasting\"");
      assertThat(alert.hotPartition()).isEqualTo(5);
    }
  }

  private String create(String name) {
    return KAFKA.create(prefix + name, 4, Map.of());
  }

  private String label(String name) {
    return "topic=\"" + prefix + name + "\"";
  }
}
