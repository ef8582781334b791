package io.hexskew.rollout;

import io.hexskew.routing.internal.TopicRoutes;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Some of a topic's records, each standing for {@code weight} on its partition. */
public record TrafficSample(int partitions, List<Entry> entries) {
  /** The share of records that may be elsewhere, as those are that name their own partition. */
  static final double NEGLIGIBLE = 0.01;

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

  boolean hasKeys() {
    return entries.stream().anyMatch(entry -> entry.key != null);
  }

  List<byte[]> keys() {
    return entries.stream().map(Entry::key).filter(Objects::nonNull).toList();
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
