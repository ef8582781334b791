package io.hexskew.routing;

import io.hexskew.model.InputException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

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

  private final Map<String, TopicRouter> routers = new ConcurrentHashMap<>();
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
    TopicRouter router = routers.get(topic);
    if (router == null || !router.isFor(routes, partitions)) {
      router = new TopicRouter(topic, routes, partitions, Clock.systemUTC());
      routers.put(topic, router);
    }
    return router.partition(keyBytes, valueBytes);
  }

  @Override
  public void close() {
    if (follower != null) {
      follower.close();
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
