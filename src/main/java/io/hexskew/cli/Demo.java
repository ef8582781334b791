package io.hexskew.cli;

import io.hexskew.demo.AlertFeed;
import io.hexskew.demo.Broker;
import io.hexskew.demo.City;
import io.hexskew.demo.Traffic;
import io.hexskew.launch.OutFolder;
import io.hexskew.model.Alert;
import io.hexskew.model.Words;
import io.hexskew.plan.PlanOptions;
import io.hexskew.plan.Planner;
import io.hexskew.plan.Proposal;
import io.hexskew.run.RunFolder;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.util.FileUtils;
import org.apache.kafka.common.errors.InterruptException;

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
    try (Broker broker = new Broker(scratch.resolve("kafka"), Map.of())) {
      try {
        int status = day(broker.servers(), runFolder);
        return status == 0 && live ? live(broker.servers(), scratch) : status;
      } finally {
        // A broker cannot shut down on an interrupted thread.
        Thread.interrupted();
      }
    } finally {
      FileUtils.deleteDirectoryQuietly(scratch.toFile());
      cleaned.countDown();
    }
  }

  private int day(String servers, Path runFolder) throws Exception {
    LocalDate day = LocalDate.now(ZoneOffset.UTC).minusDays(2);
    try (Traffic traffic = new Traffic(servers, TOPIC)) {
      err.println(
          "Produced "
              + Words.count(traffic.replay(day), "ride")
              + " of "
              + day
              + " to topic "
              + TOPIC
              + ": a quiet night, a stadium burst at 14:00, a hot district from 17:00 to 21:00.");
    }
    StringWriter summary = new StringWriter();
    // The positions in the values give the same cells as the keys, and let the planner try finer
    // ones.
    int status =
        Main.run(
            new PrintWriter(summary),
            err,
            "backfill",
            "--bootstrap-servers",
            servers,
            "--topic",
            TOPIC,
            "--alert-topic",
            ALERTS,
            "--lat-field",
            "lat",
            "--lng-field",
            "lng",
            "--resolution",
            String.valueOf(City.RESOLUTION),
            "--out",
            runFolder.toString());
    if (status == 0) {
      out.println("\nAlerts consumed from topic " + ALERTS + ":");
      try (AlertFeed alerts = new AlertFeed(servers, ALERTS)) {
        alerts.drain().forEach(this::print);
      }
      out.println("\n" + summary);
      Proposal proposal = Planner.plan(RunFolder.open(runFolder), TOPIC, PlanOptions.DEFAULT);
      proposal.writeTo(runFolder.resolve("plan"));
      out.println("Plan: " + runFolder.resolve("plan").resolve("plan.html"));
      out.println("\nRecommended: " + proposal.recommendation());
    }
    return status;
  }

  private int live(String servers, Path scratch) throws Exception {
    String topic = TOPIC + "-live";
    String alertTopic = ALERTS + "-live";
    int ui = Broker.freePort();
    Path job =
        Files.writeString(scratch.resolve("live.yaml"), RestOptions.BIND_PORT.key() + ": " + ui);
    ExecutorService threads = Executors.newFixedThreadPool(2);
    try (Traffic traffic = new Traffic(servers, topic);
        AlertFeed alerts = new AlertFeed(servers, alertTopic)) {
      Future<?> playing =
          threads.submit(
              () -> {
                traffic.play();
                return null;
              });
      Future<Integer> watching =
          threads.submit(
              () ->
                  Main.run(
                      out,
                      err,
                      "watch",
                      "--bootstrap-servers",
                      servers,
                      "--topic",
                      topic,
                      "--alert-topic",
                      alertTopic,
                      "--window",
                      "2s",
                      "--grace",
                      "1s",
                      "--state-dir",
                      scratch.toString(),
                      "--metrics-port",
                      metricsPort,
                      "--config",
                      job.toString()));
      out.println("Live, five city minutes a second from 15:00, until Ctrl-C.");
      out.println(
          "Gauges: http://127.0.0.1:"
              + metricsPort
              + "/metrics  Flink: http://127.0.0.1:"
              + ui
              + "  Kafka: "
              + servers);
      while (!watching.isDone() && !playing.isDone()) {
        alerts.poll().forEach(this::print);
      }
      return watching.isDone() ? watching.get() : 1;
    } catch (InterruptException ctrlC) {
      return 0;
    } finally {
      Thread.interrupted();
      threads.shutdownNow();
      threads.awaitTermination(10, TimeUnit.SECONDS);
    }
  }

  private void print(Alert alert) {
    out.println(
        String.format(
            "  %s  %-9s  %-8s  %s",
            alert.at(), Words.name(alert.status()), Words.name(alert.severity()), alert.summary()));
  }
}
