package io.hexskew.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.hexskew.flink.state.JsonSerializer;
import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.Verdict;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Flow;
import io.hexskew.testing.History;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Rest;
import io.hexskew.testing.Results;
import io.hexskew.testing.Watch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What each format stored still opens. scripts/store-fixtures makes the fixtures of a new one, and
 * those of a released one are never touched.
 */
class StoredDataIT {
  private static final String TOPIC = StoredData.TOPIC;

  @TempDir Path folder;

  static List<Path> released() throws IOException {
    try (Stream<Path> formats = Files.list(StoredData.FIXTURES)) {
      return formats.sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("released")
  void aRunFolderOpensWhole(Path stored) {
    RunFolder run = RunFolder.open(stored.resolve("run"));

    assertThat(run.windows(TOPIC))
        .hasSize(6)
        .allSatisfy(window -> assertThat(window.counts()).containsExactly(100, 2000, 100, 100));
    assertThat(run.alerts(TOPIC))
        .extracting(Alert::id, Alert::cause)
        .containsExactly(tuple(TOPIC + "/" + History.START, Cause.HOT_CELL));
    assertThat(Results.cellTotals(run, TOPIC)).hasSize(4).containsEntry(History.cell(1), 12_000L);
    Cli.run("plan", run.path(), "--out", folder.resolve("plan")).ok();
  }

  @ParameterizedTest
  @MethodSource("released")
  void aRoutingTableStillSpreadsItsHotCell(Path stored) {
    RoutingTable table = RoutingTable.load(stored.resolve("routing.json"));

    assertThat(
            IntStream.range(0, 200)
                .map(v -> table.partition((History.key(1) + "#" + v).getBytes(UTF_8), null))
                .distinct())
        .containsExactlyInAnyOrder(0, 1, 2, 3);
  }

  /** On this broker the topic is another of the same name, so what lay unread is lost. */
  @ParameterizedTest
  @MethodSource("released")
  @Tag("long")
  void aSavepointRestoresItsOpenWindowsAndItsIncident(Path stored) throws IOException {
    List<String> restoring =
        new Rest(folder)
            .flags(
                Rest.restoring(stored.resolve("savepoint").toAbsolutePath()),
                "execution.state-recovery.ignore-unclaimed-state: false");
    try (Kafka kafka = new Kafka(Map.of());
        Flow unused = new Flow(kafka, kafka.create(TOPIC, 4, Map.of()), 1, 1, 1, 1);
        Watch watch =
            new Watch(
                kafka,
                folder,
                kafka.flags(TOPIC),
                StoredData.WATCHING,
                "--parallelism",
                3,
                "--quiet-timeout",
                "2m",
                restoring)) {
      watch.eventually(() -> assertThat(watch.alerts()).isNotEmpty());

      assertThat(watch.alerts())
          .extracting(Alert::id, Alert::reason, Alert::hotPartition)
          .containsExactly(tuple(TOPIC + "/" + History.START, Alert.Reason.CLEARED, 1));
      assertThat(watch.windows())
          .filteredOn(w -> w.start().toEpochMilli() >= History.minute(1))
          .filteredOn(w -> w.end().toEpochMilli() <= History.minute(2))
          .hasSize(30)
          .allSatisfy(
              window -> {
                assertThat(window.counts()).containsExactly(0, 400, 20, 20);
                assertThat(window.verdict()).isEqualTo(Verdict.INCOMPLETE);
              });
    }
  }

  @Test
  void todaysFormatHasFixtures() {
    assertThat(StoredData.FIXTURES.resolve(String.valueOf(JsonSerializer.FORMAT)))
        .isNotEmptyDirectory();
  }
}
