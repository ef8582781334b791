package io.hexskew.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.key.KeySpace;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Kafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The shortest rollout, for topics with the keys {@code key-0} to {@code key-19}. */
public final class Rollouts {
  private Rollouts() {}

  /** Puts {@code key-0} on the next partition. */
  public static RoutingTable table(int partitions) {
    RoutingTable stock = RoutingTable.stock(partitions);
    byte[] key = "key-0".getBytes(UTF_8);
    return stock.withEntries(
        Map.of(KeySpace.H3.idOf(key), new int[] {(stock.partition(key, null) + 1) % partitions}));
  }

  static Cli.Result moveAKey(Kafka kafka, String topic, int partitions, String routing, Path folder)
      throws IOException {
    return Cli.run(
        "rollout",
        Files.write(folder.resolve("moved.json"), table(partitions).toBytes()),
        kafka.flags(topic),
        List.of("--routing-topic", routing, "--window", "1s", "--grace", "1s", "--for", "2s"),
        List.of("--worse-by", "100%", "--roll-call", "2s", "--stages", 1, "--parallelism", 1));
  }
}
