package io.hexskew;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hexskew.demo.Dispatch;
import io.hexskew.demo.OtherServices;
import io.hexskew.demo.Traffic;
import io.hexskew.model.Alert;
import io.hexskew.model.Json;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Launched;
import io.hexskew.testing.Needs;
import io.hexskew.testing.Scrape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs what the README and the task pages tell a newcomer to type, on the demo's cluster. */
@Tag("long")
class DocCommandsIT {
  private static final List<String> PAGES =
      List.of(
          "README.md",
          "docs/why.md",
          "docs/scan.md",
          "docs/watch.md",
          "docs/runbook.md",
          "docs/planning.md",
          "docs/rollout.md");
  private static final Pattern BLOCK = Pattern.compile("(?s)```sh\n(.*?)```");

  /** ReleaseIT runs the demo, and this test is part of the build. */
  private static final Set<String> RUN_ELSEWHERE = Set.of("hexskew demo", "mvn verify");

  /** The default of {@code --metrics-port}. */
  private static final int METRICS_PORT = 9249;

  private final Set<String> ran = new HashSet<>(RUN_ELSEWHERE);

  @TempDir Path folder;

  @Test
  void everyCommandWorksAsItIsWritten() throws Exception {
    try (Kafka kafka = new Kafka(Map.of());
        OtherServices unused = new OtherServices(kafka.servers());
        Traffic rides = new Traffic(kafka.servers(), "rides")) {
      // Two days, so that both halves of a plan have an evening at whatever hour this runs.
      Instant end = Instant.now().minusSeconds(60);
      rides.replay(end.minus(Duration.ofDays(2)));
      rides.replay(end.minus(Duration.ofDays(1)));
      Dispatch dispatch = new Dispatch();
      CompletableFuture<Void> reading =
          CompletableFuture.runAsync(
              () -> dispatch.consume(kafka.servers(), "rides"), task -> new Thread(task).start());
      try {
        for (String page : PAGES) {
          List<String> commands = commandsOf(page);
          assertThat(commands).as(page).isNotEmpty();
          for (String command : commands) {
            run(command, kafka);
          }
        }
      } finally {
        dispatch.stop();
        reading.join();
      }
    }
    assertThat(folder.resolve("runs/rides/report.html")).isNotEmptyFile();
    assertThat(folder.resolve("plans/rides/plan.html")).isNotEmptyFile();
  }

  private static List<String> commandsOf(String page) throws IOException {
    return BLOCK
        .matcher(Files.readString(Path.of(page)))
        .results()
        .flatMap(block -> block.group(1).lines())
        .map(line -> line.replaceFirst("\\s+#.*", "").replaceFirst("^scripts/", ""))
        .toList();
  }

  private void run(String command, Kafka kafka) throws IOException {
    if (!ran.add(command)) {
      return;
    }
    // Several pages start from the same folder, which a command refuses to overwrite.
    String script =
        "rm -rf %s; PATH=\"$0:$PATH\" XDG_STATE_HOME=$PWD exec %s"
            .formatted(
                command.contains("--out ") ? command.replaceFirst(".*--out (\\S+).*", "$1") : "",
                command.replace("localhost:9092", kafka.servers()));
    try (Launched process =
        new Launched(Needs.program("bash"), folder, "-c", script, Launched.release().getParent())) {
      if (command.startsWith("hexskew watch")) {
        awaitAlive(
            process,
            () ->
                Scrape.gauge(METRICS_PORT, "firing", "topic=\"orders\"").equals(Optional.of(1.0)));
        assertWatchDefaults(process, kafka);
      } else if (command.startsWith("hexskew rollout")) {
        // Its roll call takes five minutes. RolloutIT goes on from there.
        awaitAlive(process, () -> process.err().contains("Roll call for 5m"));
        awaitAlive(
            process, () -> kafka.has("hexskew-routing") && kafka.has("hexskew-routing-acks"));
      } else {
        String out = process.ended().ok().out();
        if (command.startsWith("hexskew why")) {
          assertThat(process.err()).contains("30s");
          assertThat(out)
              .contains(
                  "mailer is stuck on push partition 4",
                  "Key \"acme\"",
                  "order_id",
                  "keep up: dispatch, ledger");
        } else if (command.startsWith("hexskew scan")) {
          assertThat(out).as(command).contains("orders", "acme", "hot_key", "billing");
        }
      }
    }
  }

  /** Three windows of five minutes fire an alert, which goes to its topic with its key masked. */
  private void assertWatchDefaults(Launched watch, Kafka kafka) {
    Predicate<Alert> ofOrders = alert -> alert.topic().equals("orders");
    Callable<List<Alert>> alerts =
        () -> kafka.read("hexskew-alerts", Alert.class).stream().filter(ofOrders).toList();
    Alert first = await().atMost(Kafka.PATIENCE).until(alerts, sent -> !sent.isEmpty()).get(0);

    assertThat(watch.handle().isAlive()).isTrue();
    assertThat(Duration.between(first.window().start(), first.window().end())).hasMinutes(5);
    assertThat(Duration.between(first.since(), first.at())).hasMinutes(15);
    assertThat(Json.write(first)).contains("masked:").doesNotContain("acme");
    assertThat(folder.resolve("hexskew/mask-secret")).isNotEmptyFile();
    assertThat(folder.resolve("hexskew")).isDirectoryRecursivelyContaining("glob:**/_metadata");
  }

  private static void awaitAlive(Launched process, Callable<Boolean> condition) {
    await()
        .atMost(Kafka.PATIENCE)
        .pollInterval(Duration.ofMillis(500))
        .failFast(
            () -> assertThat(process.handle().isAlive()).as(process.out() + process.err()).isTrue())
        .until(condition);
  }
}
