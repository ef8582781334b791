package io.hexskew.cli;

import io.hexskew.demo.AlertFeed;
import io.hexskew.demo.Broker;
import io.hexskew.demo.City;
import io.hexskew.demo.OtherServices;
import io.hexskew.demo.Traffic;
import io.hexskew.launch.OutFolder;
import io.hexskew.model.Alert;
import io.hexskew.model.FailureException;
import io.hexskew.model.Words;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.util.FileUtils;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.config.Configurator;
import picocli.CommandLine.ExitCode;

/** The demo: the commands that a user would run, against a broker in this process. */
final class Demo {
  private static final String TOPIC = "rides";
  private static final String ALERTS = "hexskew-alerts";

  private final PrintWriter out;
  private final PrintWriter err;

  private final String metricsPort;

  Demo(PrintWriter out, PrintWriter err, String metricsPort) {
    this.metricsPort = metricsPort;
    this.out = out;
    this.err = err;
  }

  int run(Path runFolder, boolean live) throws Exception {
    new OutFolder(runFolder.toString()).requireUnused();
    if (System.getenv("HEXSKEW_LOG") == null) {
      // Jobs and clients share this process, and their routine lines would bury the story.
      Configurator.setLevel("io.hexskew", Level.WARN);
      Configurator.setAllLevels("org.apache.flink", Level.OFF);
    }
    Path scratch = Files.createTempDirectory("hexskew-demo");
    Thread main = Thread.currentThread();
    CountDownLatch cleaned = new CountDownLatch(1);
    Thread onCtrlC =
        new Thread(
            () -> {
              main.interrupt();
              try {
                boolean unused = cleaned.await(20, TimeUnit.SECONDS);
              } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
              }
            });
    Runtime.getRuntime().addShutdownHook(onCtrlC);
    err.println("Starting a Kafka broker.");
    ExecutorService background = Executors.newSingleThreadExecutor();
    try (Broker broker = new Broker(scratch.resolve("kafka"), Map.of())) {
      String servers = broker.servers();
      try (OtherServices unused = new OtherServices(servers)) {
        // why mostly waits, so the scan runs meanwhile.
        Future<String> why =
            background.submit(
                () -> shown(servers, "why", "--for", "15s", "--lag-threshold", "30s"));
        String scan = shown(servers, "scan", "--from", "15m");
        out.print(why.get() + scan);
        out.println("\nNow one topic, from an alert to its fix.");
        day(servers, runFolder);
        Path table = plan(runFolder);
        new DemoRollout(servers, table, out).run(scratch);
        if (live) {
          live(servers, scratch);
        }
        return ExitCode.OK;
      } finally {
        // A broker cannot shut down on an interrupted thread.
        Thread.interrupted();
        background.shutdownNow();
        boolean unusedEnded = background.awaitTermination(10, TimeUnit.SECONDS);
      }
    } finally {
      FileUtils.deleteDirectoryQuietly(scratch.toFile());
      cleaned.countDown();
    }
  }

  /** A command as it would be typed, and its results. */
  private String shown(String servers, String verb, String... flags) {
    List<String> words = new ArrayList<>(List.of(verb, "--bootstrap-servers", servers));
    words.addAll(List.of(flags));
    return "%n$ hexskew %s%n%s".formatted(String.join(" ", words), command(words));
  }

  private void day(String servers, Path runFolder) throws Exception {
    // From mid-morning, so that the evening lies in both the halves that a plan fits and scores on.
    Instant from =
        LocalDate.now(ZoneOffset.UTC).minusDays(2).atTime(10, 0).toInstant(ZoneOffset.UTC);
    try (Traffic traffic = new Traffic(servers, TOPIC)) {
      err.println(
          "Produced %s to topic %s, a day from %s: a stadium burst at 14:00, a hot district from 17:00 to 21:00, a quiet night."
              .formatted(Words.count(traffic.replay(from), "ride"), TOPIC, from));
    }
    // The values' positions give the same cells as the keys, and let the planner try finer ones.
    List<String> backfill = new ArrayList<>(List.of("backfill", "--bootstrap-servers", servers));
    backfill.addAll(List.of("--topic", TOPIC, "--alert-topic", ALERTS));
    backfill.addAll(List.of("--lat-field", "lat", "--lng-field", "lng"));
    backfill.addAll(List.of("--resolution", String.valueOf(City.RESOLUTION)));
    backfill.addAll(List.of("--out", runFolder.toString()));
    String summary = command(backfill);
    out.println("\nAlerts consumed from topic " + ALERTS + ":");
    try (AlertFeed alerts = new AlertFeed(servers, ALERTS)) {
      alerts.drain().forEach(alert -> out.println(line(alert.at().toString(), alert)));
    }
    out.println();
    summary.lines().forEach(out::println);
  }

  /** Returns the table that the plan recommends. */
  private Path plan(Path runFolder) {
    Path folder = runFolder.resolve("plan");
    List<String> plan = List.of("plan", runFolder.toString(), "--out", folder.toString());
    out.println("\n$ hexskew " + String.join(" ", plan));
    command(plan)
        .lines()
        .filter(line -> line.startsWith("Recommended") || line.startsWith("Wrote"))
        .forEach(out::println);
    return folder.resolve("routing.json");
  }

  private void live(String servers, Path scratch) throws Exception {
    int ui = Broker.freePort();
    Path job =
        Files.writeString(scratch.resolve("live.yaml"), RestOptions.BIND_PORT.key() + ": " + ui);
    List<String> flags = new ArrayList<>(List.of("--window", "2s", "--grace", "1s"));
    flags.addAll(List.of("--metrics-port", metricsPort, "--config", job.toString()));
    String topic = TOPIC + "-live";
    try (Traffic traffic = new Traffic(servers, topic);
        DemoWatch watch = new DemoWatch(servers, topic, traffic::playDays, scratch, flags)) {
      out.println("\nLive on " + topic + ", five city minutes a second from 15:00, until Ctrl-C.");
      out.println(
          "Gauges: http://127.0.0.1:%s/metrics  Flink: http://127.0.0.1:%d  Kafka: %s"
              .formatted(metricsPort, ui, servers));
      while (!Thread.currentThread().isInterrupted()) {
        watch.poll().forEach(alert -> out.println(line(alert.at().toString(), alert)));
      }
    } catch (InterruptException ctrlC) {
      Thread.currentThread().interrupt();
    }
  }

  /** Runs a command that must succeed, and returns its results. */
  private String command(List<String> words) {
    StringWriter results = new StringWriter();
    if (Main.run(new PrintWriter(results), err, words.toArray(String[]::new)) != ExitCode.OK) {
      throw new FailureException("The demo has stopped, since its " + words.get(0) + " did.");
    }
    return results.toString();
  }

  static String line(String time, Alert alert) {
    return "  %s  %-9s  %-8s  %s"
        .formatted(time, Words.name(alert.status()), Words.name(alert.severity()), alert.summary());
  }
}
