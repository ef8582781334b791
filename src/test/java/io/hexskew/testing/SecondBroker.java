package io.hexskew.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.demo.Broker;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/**
 * A further broker of a test's cluster. Stopping it leaves the partitions that it alone holds
 * unreachable.
 */
public final class SecondBroker implements AutoCloseable {
  public static final int ID = 2;

  private final Map<String, String> settings;
  private KafkaRaftServer server;

  public SecondBroker(Kafka cluster, Path folder) throws Exception {
    this(cluster, folder, ID);
  }

  public SecondBroker(Kafka cluster, Path folder, int id) throws Exception {
    this(cluster, folder, id, Map.of());
  }

  public SecondBroker(Kafka cluster, Path folder, int id, Map<String, String> more)
      throws Exception {
    ConfigResource first = new ConfigResource(ConfigResource.Type.BROKER, "1");
    String voters =
        Kafka.done(cluster.admin().describeConfigs(List.of(first)).all())
            .get(first)
            .get("controller.quorum.voters")
            .value();
    settings = new HashMap<>(more);
    settings.putAll(
        Map.of(
            "process.roles",
            "broker",
            "node.id",
            String.valueOf(id),
            "controller.quorum.voters",
            voters,
            "controller.listener.names",
            "CONTROLLER",
            "listeners",
            "PLAINTEXT://127.0.0.1:" + Broker.freePort(),
            "log.cleaner.dedupe.buffer.size",
            String.valueOf(4 << 20),
            "transaction.state.log.num.partitions",
            "1",
            "transaction.state.log.replication.factor",
            "1",
            "transaction.state.log.min.isr",
            "1",
            "log.dirs",
            folder.toString()));
    new Formatter()
        .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
        .setNodeId(id)
        .setClusterId(Kafka.done(cluster.admin().describeCluster().clusterId()))
        .addDirectory(folder.toString())
        .setMetadataLogDirectory(folder.toString())
        .setControllerListenerName("CONTROLLER")
        .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
        .run();
    start();
  }

  public void start() {
    server = new KafkaRaftServer(new KafkaConfig(settings, false), Time.SYSTEM);
    server.startup();
  }

  @Override
  public void close() {
    server.shutdown();
    server.awaitShutdown();
  }
}
