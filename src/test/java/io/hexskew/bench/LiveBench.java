package io.hexskew.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.demo.Broker;
import io.hexskew.model.Alert;
import io.hexskew.model.Json;
import io.hexskew.model.Tumbling;
import io.hexskew.testing.Cli;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.util.function.ThrowingRunnable;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * How long after a window's end and grace its alert is read from the alert topic. The traffic is
 * skewed in every other window and one window decides, so each window fires or resolves.
 */
final class LiveBench {
  private static final String TOPIC = "live";
  private static final String ALERTS = "live-alerts";
  private static final int PARTITIONS = 24;
  private static final long WINDOW = 1_000;
  private static final long GRACE = 2_000;
  private static final int WARM_UP = 15;
  private static final int MEASURED = 120;

  private final String servers;
  private final double rate;

  LiveBench(String servers, double rate) {
    this.servers = servers;
    this.rate = rate;
  }

  void run(Path stateDir) throws Exception {
    Topic.create(
        servers,
        TOPIC,
        PARTITIONS,
        Map.of(
            TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "LogAppendTime",
            TopicConfig.SEGMENT_BYTES_CONFIG, String.valueOf(32 << 20),
            TopicConfig.RETENTION_MS_CONFIG, "20000"));
    Topic.create(servers, ALERTS, 1, Map.of());
    List<String> command =
        Cli.words(
            "watch",
            "--bootstrap-servers",
            servers,
            "--topic",
            TOPIC,
            "--alert-topic",
            ALERTS,
            "--window",
            WINDOW + "ms",
            "--grace",
            GRACE + "ms",
            "--consecutive",
            1,
            "--parallelism",
            Contender.PARALLELISM,
            "--state-dir",
            stateDir,
            "--metrics-port",
            Broker.freePort());
    Thread watch = new Thread(() -> Cli.run(command));
    watch.start();
    try (Firehose hose = new Firehose(servers, TOPIC, PARTITIONS);
        Firehose second = new Firehose(servers, TOPIC, PARTITIONS)) {
      long from = new Tumbling(WINDOW).end(System.currentTimeMillis()) + WARM_UP * WINDOW;
      long to = from + MEASURED * WINDOW;
      CompletableFuture<Void> read = inThread(() -> readAlerts(from, to));
      // A broker takes one request at a time from each connection, which is too few.
      CompletableFuture.allOf(
              read,
              inThread(() -> write(hose, rate / 2, read)),
              inThread(() -> write(second, rate / 2, read)))
          .join();
    } finally {
      watch.interrupt();
      watch.join();
    }
  }

  private static CompletableFuture<Void> inThread(ThrowingRunnable<IOException> work) {
    return CompletableFuture.runAsync(
        ThrowingRunnable.unchecked(work), task -> new Thread(task).start());
  }

  private static void write(Firehose hose, double rate, Future<?> until) throws IOException {
    long start = System.currentTimeMillis();
    for (long written = 0; !until.isDone(); ) {
      long now = System.currentTimeMillis();
      if (written > rate * (now - start) / 1000) {
        LockSupport.parkNanos(1_000_000);
      } else {
        written += hose.send(now / WINDOW % 2 == 0 ? PARTITIONS : PARTITIONS / 4);
      }
    }
  }

  private void readAlerts(long from, long to) {
    List<Long> delays = new ArrayList<>();
    long events = 0;
    Map<String, Object> config = Map.of(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, servers);
    try (KafkaConsumer<String, String> consumer =
        new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(List.of(new TopicPartition(ALERTS, 0)));
      for (long at = 0; at < to; ) {
        assertThat(System.currentTimeMillis())
            .as("the time, with alerts missing")
            .isLessThan(to + 60_000);
        for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(500))) {
          long now = System.currentTimeMillis();
          Alert alert = Json.read(record.value(), Alert.class);
          at = alert.at().toEpochMilli();
          if (at > from && at <= to && alert.status() != Alert.Status.ESCALATED) {
            delays.add(now - at - GRACE);
            events += alert.window().events();
          }
        }
      }
    }
    Collections.sort(delays);
    Bench.say(
        "  %d alerts in %d windows, at %.2f M records/s (aiming for %.2f): median %d ms, p99 %d ms, most %d ms",
        delays.size(),
        MEASURED,
        events / 1e3 / delays.size() / WINDOW,
        rate / 1e6,
        delays.get(delays.size() / 2),
        delays.get((int) Math.ceil(0.99 * delays.size()) - 1),
        delays.get(delays.size() - 1));
  }
}
