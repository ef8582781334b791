package io.hexskew.routing;

import io.hexskew.model.InputException;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.routing.internal.TopicRoutes;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The producer plug-in: name it in {@code partitioner.class} to route by a table. */
public final class CellPartitioner implements Partitioner {
  /** The setting that names the routing topic, whose tables take effect without a restart. */
  public static final String FOLLOW = "hexskew.routing.follow";

  /** The setting that names a {@code routing.json} instead. */
  public static final String FILE = "hexskew.routing.file";

  /** The setting that keeps tables to some topics. */
  public static final String TOPICS = "hexskew.routing.topics";

  /** The setting that limits how long a client may take to read the routing topic at its start. */
  public static final String TIMEOUT = "hexskew.routing.timeout.ms";

  private static final Logger LOG = LoggerFactory.getLogger(CellPartitioner.class);

  private final Map<String, PlacementCache> placements = new ConcurrentHashMap<>();
  private Function<String, @Nullable TopicRoutes> source = topic -> null;
  private @Nullable RoutingFollower follower;
  private Set<String> topics = Set.of();
  private StockPartitioner stock = new StockPartitioner(Map.of());

  @Override
  public void configure(Map<String, ?> configs) {
    PluginConfig config = PluginConfig.of(configs);
    topics = config.topics();
    stock = new StockPartitioner(configs);
    if (config.follow() != null && config.file() == null) {
      follower = new RoutingFollower(configs, config.follow(), config.timeout());
      source = follower::routes;
    } else if (config.file() != null && config.follow() == null) {
      TopicRoutes fixed = TopicRoutes.of(load(config.file()));
      source = topic -> fixed;
    } else {
      throw new ConfigException("Set either " + FOLLOW + " or " + FILE + ".");
    }
  }

  @Override
  public int partition(
      String topic,
      @Nullable Object key,
      byte @Nullable [] keyBytes,
      @Nullable Object value,
      byte @Nullable [] valueBytes,
      Cluster cluster) {
    TopicRoutes routes =
        keyBytes != null && (topics.isEmpty() || topics.contains(topic))
            ? source.apply(topic)
            : null;
    if (keyBytes == null || routes == null) {
      return stock.partition(topic, keyBytes, valueBytes, cluster);
    }
    int partitions = cluster.partitionsForTopic(topic).size();
    PlacementCache placement = placements.get(topic);
    if (placement == null || !placement.isFor(routes, partitions)) {
      if (placement == null || !placement.placesAs(routes, partitions)) {
        log(topic, routes, partitions);
      }
      placement = new PlacementCache(routes, partitions);
      placements.put(topic, placement);
    }
    return placement.partition(keyBytes, valueBytes);
  }

  @Override
  public void close() {
    if (follower != null) {
      follower.close();
    }
  }

  private static void log(String topic, TopicRoutes routes, int partitions) {
    RoutingTable table = routes.table();
    RoutingTable next = routes.next();
    if (next != null) {
      LOG.info(
          "Routing topic {} by table {}, with {} of {} moves made to table {}",
          topic,
          table.version(),
          routes.made(),
          routes.moves().size(),
          next.version());
    } else if (partitions == table.partitions()) {
      LOG.info("Routing topic {} by table {}", topic, table.version());
    } else {
      LOG.warn(
          "Topic {} has {} partitions, but routing table {} is for {}. Every key goes by the"
              + " table's fallback until you plan again.",
          topic,
          partitions,
          table.version(),
          table.partitions());
    }
  }

  private static RoutingTable load(String file) {
    try {
      return RoutingTable.load(Path.of(file));
    } catch (InputException e) {
      throw new ConfigException(e.getMessage());
    }
  }
}
