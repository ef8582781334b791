package io.hexskew.testing;

import io.hexskew.demo.Broker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A real Kafka 2.8 broker, in a process of its own. */
public final class OldKafka implements AutoCloseable {
  private final Process broker;
  private final Kafka kafka;

  /** {@code settings} are lines of its properties file. */
  public OldKafka(ZooKeeper zooKeeper, Path folder, String... settings) throws IOException {
    String address = "127.0.0.1:" + Broker.freePort();
    Path file =
        Files.write(
            folder.resolve("server.properties"),
            Cli.words(
                "broker.id=1",
                "listeners=PLAINTEXT://" + address,
                "zookeeper.connect=" + zooKeeper.address() + "/" + Kafka.name("kafka"),
                "zookeeper.session.timeout.ms=" + Kafka.PATIENCE.toMillis(),
                "log.dirs=" + folder.resolve("logs"),
                "log.cleaner.enable=false",
                "offsets.topic.replication.factor=1",
                "offsets.topic.num.partitions=1",
                List.of(settings)));
    broker = Program.start(java("kafka.Kafka", file), folder.resolve("kafka.log"));
    kafka = new Kafka(address);
    FlinkCluster.eventually(() -> kafka.topic("up", 1));
  }

  /** Runs a class of Kafka 2.8 or its libraries, from where .ci/install-servers puts them. */
  static ProcessBuilder java(Object... words) {
    return new ProcessBuilder(
        Cli.words(
            Path.of(System.getProperty("java.home"), "bin", "java"),
            List.of("-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"),
            List.of("-cp", Needs.file(Path.of(".ci/tools/kafka-2.8")) + "/*"),
            List.of(words)));
  }

  public Kafka kafka() {
    return kafka;
  }

  @Override
  public void close() {
    kafka.close();
    Program.kill(broker);
  }
}
