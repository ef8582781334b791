package io.hexskew.testing;

import io.hexskew.demo.Broker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A real ZooKeeper on loopback, for an old Kafka and for Flink's high availability. */
public final class ZooKeeper implements AutoCloseable {
  private final int port = Broker.freePort();
  private final Process server;

  public ZooKeeper(Path folder) throws IOException {
    Path file =
        Files.write(
            folder.resolve("zoo.cfg"),
            List.of(
                "clientPortAddress=127.0.0.1",
                "clientPort=" + port,
                "dataDir=" + folder.resolve("zookeeper"),
                "tickTime=500",
                "maxSessionTimeout=" + Kafka.PATIENCE.toMillis(),
                "forceSync=no",
                "admin.enableServer=false"));
    server =
        Program.start(
            OldKafka.java("org.apache.zookeeper.server.ZooKeeperServerMain", file),
            folder.resolve("zookeeper.log"));
    FlinkCluster.eventually(() -> new Socket(InetAddress.getLoopbackAddress(), port).close());
  }

  public String address() {
    return "127.0.0.1:" + port;
  }

  @Override
  public void close() {
    Program.kill(server);
  }
}
