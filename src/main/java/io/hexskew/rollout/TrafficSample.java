package io.hexskew.rollout;

import io.hexskew.routing.internal.TopicRoutes;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Some of a topic's records, each standing for {@code weight} on its partition. */
public record TrafficSample(int partitions, List<Entry> entries) {
  public record Entry(
      int partition, byte @Nullable [] key, byte @Nullable [] value, double weight) {
    /** No table moves a record without a key. */
    int placedBy(TopicRoutes routes, int partitions) {
      return key == null ? partition : routes.partition(key, value, partitions);
    }
  }

  /** The share of the records with a key that are not where these routes put them. */
  double misplaced(TopicRoutes routes) {
    return share(
        entry -> entry.key != null, entry -> entry.placedBy(routes, partitions) != entry.partition);
  }

  /** Of the records that a rollout has moved so far, the share that still go the old way. */
  double unmoved(TopicRoutes routes) {
    TopicRoutes old = TopicRoutes.of(routes.table());
    return share(
        entry -> entry.placedBy(routes, partitions) != entry.placedBy(old, partitions),
        entry -> entry.partition == entry.placedBy(old, partitions));
  }

  /** The share of the records {@code among} that are {@code which}; 0 where there are none. */
  double share(Predicate<Entry> among, Predicate<Entry> which) {
    double all = weight(among);
    return all == 0 ? 0 : weight(among.and(which)) / all;
  }

  private double weight(Predicate<Entry> which) {
    return entries.stream().filter(which).mapToDouble(Entry::weight).sum();
  }
}
