package io.hexskew.routing;

import static io.hexskew.routing.StockPartitioner.length;

import io.hexskew.model.InputException;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.routing.internal.TopicRoutes;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.ProducerConfig;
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

  /** A producer configures its partitioner and then its interceptors, on one thread. */
  private static final ThreadLocal<CellPartitioner> CONFIGURED = new ThreadLocal<>();

  private final Map<String, PlacementCache> placements = new ConcurrentHashMap<>();

  /** Spares most records a look-up by topic. Threads may see any of them, since each is checked. */
  private @Nullable PlacementCache latest;

  private @Nullable TopicRoutes fromFile;
  private @Nullable KafkaLink link;
  private @Nullable SendTracker tracker;
  private @Nullable Object clientId;
  private Set<String> topics = Set.of();
  private StockPartitioner stock = new StockPartitioner(Map.of());

  public CellPartitioner() {}

  CellPartitioner(SendTracker tracker) {
    this.tracker = tracker;
  }

  @Override
  public void configure(Map<String, ?> configs) {
    PluginConfig config = new PluginConfig(configs);
    topics = config.topics;
    stock = new StockPartitioner(configs);
    clientId = configs.get(ProducerConfig.CLIENT_ID_CONFIG);
    if (config.follow != null && config.file == null) {
      link = new KafkaLink(configs, config.follow);
      link.open(config.timeout, true);
      tracker = new SendTracker(configs, link, KafkaLink.MILLIS);
      link.drive(tracker.topics);
    } else if (config.file != null && config.follow == null) {
      fromFile = TopicRoutes.of(load(config.file));
    } else {
      throw new ConfigException("Set either " + FOLLOW + " or " + FILE + ".");
    }
    if (String.valueOf(configs.get(ProducerConfig.INTERCEPTOR_CLASSES_CONFIG))
        .contains(RoutingInterceptor.class.getName())) {
      CONFIGURED.set(this);
    }
  }

  /** The tracker of the producer that is being created; null where it reads a file. */
  static @Nullable SendTracker justConfigured(Map<String, ?> configs) {
    CellPartitioner partitioner = CONFIGURED.get();
    CONFIGURED.remove();
    if (partitioner == null
        || !Objects.equals(partitioner.clientId, configs.get(ProducerConfig.CLIENT_ID_CONFIG))) {
      throw new ConfigException(
          "RoutingInterceptor needs partitioner.class=" + CellPartitioner.class.getName() + ".");
    }
    return partitioner.tracker;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Asked for every record; new routes are a new object.
  public int partition(
      String topic,
      @Nullable Object key,
      byte @Nullable [] keyBytes,
      @Nullable Object value,
      byte @Nullable [] valueBytes,
      Cluster cluster) {
    if (tracker == null) {
      return place(topic, fromFile, keyBytes, valueBytes, cluster);
    }
    TopicSender sender = tracker.topics.of(topic);
    if (!tracker.isIntercepted()) {
      return place(topic, sender.routes(), keyBytes, valueBytes, cluster);
    }
    SendingThreads.Send send = sender.threads.current();
    if (send.headerBytes + length(keyBytes) + length(valueBytes) > tracker.largestRecord) {
      // Its callback runs before its failure is reported, and may send others. The report names no
      // partition, so the record could not be told from those, and is not counted.
      int partition = place(topic, sender.routes(), keyBytes, valueBytes, cluster);
      send.tooLarge++;
      return partition;
    }
    while (true) {
      TopicRoutes routes = sender.routes();
      if (routes != null
          && routes.next() != null
          && keyBytes != null
          && sender.holds(routes, keyBytes, valueBytes, cluster.partitionsForTopic(topic).size())) {
        sender.awaitLease();
        continue;
      }
      int partition = place(topic, routes, keyBytes, valueBytes, cluster);
      sender.count(send, partition, true);
      // Counted first, so that a switch either waits for this record or is seen here.
      if (sender.routes() == routes) {
        return partition;
      }
      sender.withdraw(send);
    }
  }

  /** Called by kafka-clients 3, which then asks about the record in hand a second time. */
  public void onNewBatch(String topic, Cluster cluster, int previousPartition) {
    // A record that names its partition is not asked about, and stays counted.
    TopicSender sender = tracker == null ? null : tracker.topics.find(topic);
    if (sender != null && sender.threads.current().partitioned) {
      sender.withdraw(sender.threads.current());
    }
    stock.askedAgain(previousPartition);
  }

  @Override
  public void close() {
    if (link != null) {
      link.close();
    }
  }

  private int place(
      String topic,
      @Nullable TopicRoutes routes,
      byte @Nullable [] key,
      byte @Nullable [] value,
      Cluster cluster) {
    if (key == null || routes == null || !(topics.isEmpty() || topics.contains(topic))) {
      return stock.partition(topic, key, value, cluster);
    }
    PlacementCache placement = latest;
    if (placement == null || !placement.isFor(topic, routes, cluster)) {
      placement = placementOf(topic, routes, cluster);
      latest = placement;
    }
    return placement.partition(key, value);
  }

  private PlacementCache placementOf(String topic, TopicRoutes routes, Cluster cluster) {
    PlacementCache placement = placements.get(topic);
    if (placement == null || !placement.isFor(topic, routes, cluster)) {
      int partitions = cluster.partitionsForTopic(topic).size();
      if (placement == null || !placement.placesAs(routes, partitions)) {
        log(topic, routes, partitions);
      }
      placement = new PlacementCache(topic, routes, partitions);
      placements.put(topic, placement);
    }
    return placement;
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
