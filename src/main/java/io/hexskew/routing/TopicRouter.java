package io.hexskew.routing;

import java.time.Clock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies one topic's routes in a producer, and makes their switch when it is due. */
final class TopicRouter {
  private static final Logger LOG = LoggerFactory.getLogger(CellPartitioner.class);

  private final TopicRoutes published;
  private final int partitions;
  private final Clock clock;

  /** A switch is made once, so that a clock which is set back moves no key back. */
  private volatile PlacementCache inForce;

  TopicRouter(String topic, TopicRoutes published, int partitions, Clock clock) {
    this.published = published;
    this.partitions = partitions;
    this.clock = clock;
    inForce = new PlacementCache(published, partitions);
    RoutingTable table = published.table();
    RoutingTable next = published.next();
    if (next != null) {
      LOG.info(
          "Routing topic {} by table {}, with {} of {} moves made to table {}",
          topic,
          table.version(),
          published.made(),
          published.moves().size(),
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

  @SuppressWarnings("ReferenceEquality") // Asked for every record; new routes are a new object.
  boolean isFor(TopicRoutes routes, int count) {
    return routes == published && count == partitions;
  }

  int partition(byte[] key, byte @Nullable [] value) {
    PlacementCache placement = inForce;
    TopicRoutes.Switch pending = placement.routes().pending();
    if (pending != null && clock.millis() >= pending.at()) {
      placement = new PlacementCache(published.switched(), partitions);
      inForce = placement;
    }
    return placement.partition(key, value);
  }
}
