package io.hexskew.cli;

import io.hexskew.demo.Broker;
import io.hexskew.demo.City;
import io.hexskew.demo.Dispatch;
import io.hexskew.demo.Traffic;
import io.hexskew.model.Alert;
import io.hexskew.model.FailureException;
import io.hexskew.model.Words;
import io.hexskew.routing.internal.RoutingTable;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.ExitCode;

/** The demo's second half: the hot district is back, live, and the planned table ends its alert. */
final class DemoRollout {
  private static final String TOPIC = "rides-tonight";
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** Seconds in place of minutes. */
  private static final List<String> WINDOWS =
      List.of("--window", "1s", "--grace", "300ms", "--consecutive", "2", "--parallelism", "1");

  /** After this long, a whole window has begun and been closed. */
  private static final Duration WHOLE_WINDOW = Duration.ofMillis(2_400);

  private final String servers;
  private final Path table;
  private final PrintWriter out;
  private final Instant begun = Instant.now();

  DemoRollout(String servers, Path table, PrintWriter out) {
    this.servers = servers;
    this.table = table;
    this.out = out;
  }

  void run(Path scratch) throws Exception {
    out.println("\nThe district is hot again, live on topic " + TOPIC + ", in windows of 1s:");
    List<String> flags = new ArrayList<>(WINDOWS);
    flags.addAll(List.of("--consumer-group", Dispatch.GROUP));
    flags.addAll(List.of("--metrics-port", String.valueOf(Broker.freePort())));
    try (Traffic traffic = new Traffic(servers, TOPIC);
        DemoWatch watch =
            new DemoWatch(
                servers,
                TOPIC,
                () -> traffic.playEvenings(Duration.ofSeconds(5)),
                scratch,
                flags)) {
      Dispatch dispatch = new Dispatch();
      CompletableFuture<Void> dispatched =
          CompletableFuture.runAsync(
              () -> dispatch.consume(servers, TOPIC), task -> new Thread(task, "dispatch").start());
      try {
        await(watch, Alert.Status.FIRING);
        rollOut(traffic);
        out.println();
        await(watch, Alert.Status.RESOLVED);
      } finally {
        dispatch.stop();
        dispatched.join();
      }
      out.println(
          "\nGroup %s read %s meanwhile, %s of them out of order."
              .formatted(
                  Dispatch.GROUP,
                  Words.count(dispatch.rides(), "ride"),
                  Words.number(dispatch.overtaken())));
    }
  }

  private void rollOut(Traffic traffic) throws InterruptedException {
    int resolution = RoutingTable.load(table).keyResolution();
    if (resolution > City.RESOLUTION) {
      rollout(ExitCode.USAGE);
      traffic.keyAt(resolution);
      out.println("\nThe producer now keys by resolution " + resolution + ".");
      Thread.sleep(WHOLE_WINDOW.toMillis());
    }
    rollout(ExitCode.OK);
  }

  private void rollout(int expected) {
    List<String> command = new ArrayList<>(List.of("rollout", table.toString()));
    command.addAll(List.of("--topic", TOPIC, "--consumer-group", Dispatch.GROUP));
    out.println("\n$ hexskew " + String.join(" ", command));
    command.addAll(List.of("--bootstrap-servers", servers, "--from", "5s", "--stages", "2"));
    command.addAll(List.of("--roll-call", "500ms"));
    command.addAll(WINDOWS);
    if (Main.run(out, out, command.toArray(String[]::new)) != expected) {
      throw new FailureException("The demo has stopped, since its rollout did.");
    }
  }

  private void await(DemoWatch watch, Alert.Status status) {
    for (Instant limit = Instant.now().plus(PATIENCE); Instant.now().isBefore(limit); ) {
      List<Alert> alerts = watch.poll().stream().filter(alert -> alert.status() == status).toList();
      for (Alert alert : alerts) {
        long second = Math.max(0, Duration.between(begun, alert.at()).toSeconds());
        out.println(Demo.line("after %2d s".formatted(second), alert));
      }
      if (!alerts.isEmpty()) {
        return;
      }
    }
    throw new FailureException("The demo's live alert is not " + Words.name(status) + ".");
  }
}
