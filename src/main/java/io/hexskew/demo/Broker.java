package io.hexskew.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.model.FailureException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;
import org.jspecify.annotations.Nullable;

/** A real one-node Kafka cluster in this process, on loopback. */
public final class Broker implements AutoCloseable {
  private static final String CONTROLLER = "CONTROLLER";

  private final Map<String, String> settings = new HashMap<>();
  private final int port = freePort();
  private @Nullable KafkaRaftServer server;

  /** Formats {@code folder} and starts; {@code overrides} are broker settings. */
  public Broker(Path folder, Map<String, String> overrides) {
    String controller = "127.0.0.1:" + freePort();
    settings.put("process.roles", "broker,controller");
    settings.put("node.id", "1");
    settings.put("controller.quorum.voters", "1@" + controller);
    settings.put("controller.listener.names", CONTROLLER);
    settings.put("inter.broker.listener.name", "PLAINTEXT");
    settings.put("log.dirs", folder.toString());
    settings.put("offsets.topic.replication.factor", "1");
    settings.put("offsets.topic.num.partitions", "1");
    settings.put("transaction.state.log.replication.factor", "1");
    settings.put("transaction.state.log.min.isr", "1");
    settings.put("transaction.state.log.num.partitions", "1");
    settings.put("group.initial.rebalance.delay.ms", "0");
    settings.put("log.cleaner.dedupe.buffer.size", String.valueOf(4 << 20));
    settings.put("log.index.size.max.bytes", String.valueOf(1 << 20));
    settings.putAll(overrides);
    // Listeners among the overrides come in addition to the two that the node itself needs.
    settings.merge(
        "listeners",
        "PLAINTEXT://" + servers() + "," + CONTROLLER + "://" + controller,
        (more, own) -> own + "," + more);
    settings.computeIfPresent(
        "advertised.listeners", (key, more) -> "PLAINTEXT://" + servers() + "," + more);
    format(folder);
    start();
  }

  public String servers() {
    return "127.0.0.1:" + port;
  }

  /** Starts again after {@link #close}, with the same data and address. */
  public void start() {
    server = new KafkaRaftServer(new KafkaConfig(settings, false), Time.SYSTEM);
    server.startup();
  }

  @Override
  public void close() {
    if (server != null) {
      server.shutdown();
      server.awaitShutdown();
      server = null;
    }
  }

  /** A loopback port that nothing listens on at this moment. */
  public static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void format(Path folder) {
    try {
      new Formatter()
          .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
          .setNodeId(1)
          .setClusterId(Uuid.randomUuid().toString())
          .addDirectory(folder.toString())
          .setMetadataLogDirectory(folder.toString())
          .setControllerListenerName(CONTROLLER)
          .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
          .run();
    } catch (Exception e) {
      throw new FailureException(
          "Cannot set up the broker's folder " + folder + ": " + e.getMessage());
    }
  }
}
