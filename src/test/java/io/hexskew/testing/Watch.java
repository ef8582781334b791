package io.hexskew.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hexskew.demo.Broker;
import io.hexskew.model.Alert;
import io.hexskew.model.Json;
import io.hexskew.model.Window;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * An embedded {@code watch} in this process, publishing alerts and windows to topics of its own.
 */
public final class Watch implements AutoCloseable {
  private final Kafka kafka;
  private final String alertTopic;
  private final String windowTopic;
  private final int port = Broker.freePort();
  private final CompletableFuture<Cli.Result> result = new CompletableFuture<>();
  private final Thread thread;

  /**
   * {@code flags} name the topics and whatever else. Runs that share a state folder share topics.
   */
  public Watch(Kafka kafka, Path stateDir, Object... flags) {
    this.kafka = kafka;
    alertTopic = outputs(stateDir).get(0);
    windowTopic = outputs(stateDir).get(1);
    List<String> args =
        Cli.words(
            "watch",
            "--alert-topic",
            alertTopic,
            "--window-topic",
            windowTopic,
            "--metrics-port",
            port,
            "--state-dir",
            stateDir,
            Cli.words(flags));
    thread = new Thread(() -> result.complete(Cli.run(args)), "watch");
    thread.start();
  }

  /** The alert topic and the window topic of runs with this state folder. */
  public static List<String> outputs(Path stateDir) {
    UUID id = UUID.nameUUIDFromBytes(stateDir.toString().getBytes(UTF_8));
    return List.of("alerts-" + id, "windows-" + id);
  }

  public int port() {
    return port;
  }

  /**
   * Without repeats: an alert that awaited its checkpoint at a stop is sent again on the resume.
   */
  public List<Alert> alerts() {
    Set<String> seen = new HashSet<>();
    return kafka.read(alertTopic, Alert.class).stream()
        .filter(alert -> seen.add(Json.write(alert)))
        .toList();
  }

  public List<Window> windows() {
    return kafka.read(windowTopic, Window.class);
  }

  /** The gauge whose name ends in {@code h3_partition_skew_NAME} and that has all these labels. */
  public Optional<Double> gauge(String name, String... labels) {
    return Scrape.gauge(port, name, labels);
  }

  /** Waits until the assertions hold, failing at once if the job ends. */
  public void eventually(org.awaitility.core.ThrowingRunnable assertions) {
    await()
        .atMost(Kafka.PATIENCE)
        .pollInterval(Duration.ofMillis(250))
        .failFast(() -> assertThat(result.getNow(null)).as("the job's end").isNull())
        .untilAsserted(assertions);
  }

  /** Waits for the window that ends at or after {@code time}, and returns all published so far. */
  public List<Window> windowsThrough(long time) {
    eventually(() -> assertThat(windows()).anyMatch(window -> window.end().toEpochMilli() >= time));
    return windows();
  }

  /** Waits for the command to end by itself. */
  public Cli.Result ended() {
    return result.orTimeout(Kafka.PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
  }

  /** Cancels the job, as a killed process would, and returns what it printed. */
  public Cli.Result stop() {
    thread.interrupt();
    return ended();
  }

  @Override
  public void close() {
    stop();
  }
}
