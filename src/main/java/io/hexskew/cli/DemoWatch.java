package io.hexskew.cli;

import io.hexskew.demo.AlertFeed;
import io.hexskew.model.Alert;
import io.hexskew.model.FailureException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** A live topic of the demo: its traffic, a {@code watch} of it, and that job's alerts. */
final class DemoWatch implements AutoCloseable {
  /** Produces until it is interrupted. */
  interface Player {
    void play() throws InterruptedException;
  }

  private final ExecutorService threads = Executors.newFixedThreadPool(2);
  private final StringWriter said = new StringWriter();
  private final AlertFeed alerts;
  private final Future<?> playing;
  private final Future<?> watching;

  DemoWatch(String servers, String topic, Player traffic, Path scratch, List<String> flags) {
    String alertTopic = "hexskew-alerts-" + topic;
    List<String> command =
        new ArrayList<>(List.of("watch", "--bootstrap-servers", servers, "--topic", topic));
    command.addAll(List.of("--alert-topic", alertTopic));
    command.addAll(List.of("--state-dir", scratch.resolve(topic).toString()));
    command.addAll(flags);
    PrintWriter quiet = new PrintWriter(said);
    alerts = new AlertFeed(servers, alertTopic);
    playing =
        threads.submit(
            () -> {
              traffic.play();
              return null;
            });
    watching = threads.submit(() -> Main.run(quiet, quiet, command.toArray(String[]::new)));
  }

  /** The alerts that arrive within a moment. */
  List<Alert> poll() {
    if (watching.isDone() || playing.isDone()) {
      throw new FailureException("The demo's live traffic or its job has ended. " + said);
    }
    return alerts.poll();
  }

  @Override
  public void close() {
    boolean interrupted = Thread.interrupted();
    alerts.close();
    threads.shutdownNow();
    try {
      boolean unused = threads.awaitTermination(10, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
