package io.hexskew.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.Json;
import io.hexskew.run.RunFolder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** What every command that reads a topic must make of a skewed one, on any broker. */
public final class EveryCommand {
  private EveryCommand() {}

  /** Fills the last hour of an empty topic of four partitions: partition 3 takes every record. */
  public static void skew(Kafka kafka, String topic) {
    long start = System.currentTimeMillis() - Duration.ofMinutes(55).toMillis();
    kafka.produce(
        IntStream.range(0, 10)
            .boxed()
            .flatMap(i -> Bursts.records(topic, start + i * 300_000L, Bursts.SKEWED)));
  }

  /**
   * {@code flags} say how to reach the topic, which has had {@link #skew}. Returns what the
   * backfill printed.
   */
  public static String findsTheSkew(Kafka kafka, String topic, Path folder, List<String> flags) {
    assertThat(Cli.run("inspect", "--topic", topic, flags).ok().out())
        .contains(topic, "4 partitions");

    assertThat(Cli.run("scan", "--json", flags).ok().out().lines())
        .map(line -> Json.read(line, JsonNode.class))
        .filteredOn(line -> line.get("topic").asText().equals(topic))
        .extracting(
            line -> line.get("skewed").asBoolean(), line -> line.get("hot_partition").asInt())
        .containsExactly(tuple(true, 3));

    Path run = folder.resolve("run");
    Cli.Result backfill = Cli.run("backfill", "--out", run, "--topic", topic, flags).ok();
    assertThat(RunFolder.open(run).alerts(topic))
        .extracting(Alert::hotPartition, Alert::cause)
        .startsWith(tuple(3, Cause.HOT_CELL));
    assertThat(
            Cli.backfill(folder.resolve("offsets"), "--topic", topic, "--count", "offsets", flags)
                .alerts(topic))
        .extracting(Alert::hotPartition)
        .startsWith(3);

    try (Watch watch =
        new Watch(kafka, folder.resolve("state"), "--topic", topic, "--from", "1h", flags)) {
      watch.eventually(
          () -> assertThat(watch.alerts()).extracting(Alert::hotPartition).startsWith(3));
    }
    return backfill.out();
  }
}
