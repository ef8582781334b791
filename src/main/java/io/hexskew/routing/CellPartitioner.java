package io.hexskew.routing;

import static java.util.Objects.requireNonNull;

import io.hexskew.model.InputException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The producer plug-in: name it in {@code partitioner.class} to route by a table. */
public final class CellPartitioner implements Partitioner {
  /** The producer setting that names the {@code routing.json}. */
  public static final String FILE = "hexskew.routing.file";

  /** The producer setting that keeps the table to some topics. */
  public static final String TOPICS = "hexskew.routing.topics";

  private static final Logger LOG = LoggerFactory.getLogger(CellPartitioner.class);
  private static final ConfigDef SETTINGS =
      new ConfigDef()
          .define(FILE, ConfigDef.Type.STRING, ConfigDef.Importance.HIGH, "A routing.json.")
          .define(
              TOPICS,
              ConfigDef.Type.LIST,
              "",
              ConfigDef.Importance.MEDIUM,
              "The topics that the table is for; all if empty.");

  /** The wrong partition count last reported for each topic, so that each is logged once. */
  private final Map<String, Integer> mismatches = new ConcurrentHashMap<>();

  private @Nullable RoutingTable table;
  private Set<String> topics = Set.of();
  private StockPartitioner stock = new StockPartitioner(Map.of());

  @Override
  public void configure(Map<String, ?> configs) {
    Map<String, Object> settings = SETTINGS.parse(configs);
    stock = new StockPartitioner(configs);
    topics =
        ((List<?>) requireNonNull(settings.get(TOPICS)))
            .stream().map(String::valueOf).collect(Collectors.toUnmodifiableSet());
    try {
      table = RoutingTable.load(Path.of(String.valueOf(settings.get(FILE))));
    } catch (InputException e) {
      throw new ConfigException(e.getMessage());
    }
    LOG.info(
        "Routing by table {}: {} cells on {} partitions",
        table.version(),
        table.size(),
        table.partitions());
  }

  @Override
  public int partition(
      String topic,
      @Nullable Object key,
      byte @Nullable [] keyBytes,
      @Nullable Object value,
      byte @Nullable [] valueBytes,
      Cluster cluster) {
    RoutingTable routing = requireNonNull(table, "The producer did not configure its partitioner");
    if (keyBytes == null || !(topics.isEmpty() || topics.contains(topic))) {
      return stock.partition(topic, keyBytes, valueBytes, cluster);
    }
    int partitions = cluster.partitionsForTopic(topic).size();
    if (partitions == routing.partitions()) {
      return routing.partition(keyBytes, valueBytes);
    }
    warnOnce(topic, partitions, routing);
    return routing.fallback(keyBytes, valueBytes, partitions);
  }

  @Override
  public void close() {}

  private void warnOnce(String topic, int partitions, RoutingTable routing) {
    if (!Objects.equals(mismatches.put(topic, partitions), partitions)) {
      LOG.warn(
          "Topic {} has {} partitions, but routing table {} is for {}. Every key goes by the"
              + " table's fallback until you plan again.",
          topic,
          partitions,
          routing.version(),
          routing.partitions());
    }
  }
}
