package io.hexskew.skew;

import static java.util.Objects.requireNonNull;

import io.hexskew.count.Busy;
import io.hexskew.count.ClusterEstimator;
import io.hexskew.count.KeySummary;
import io.hexskew.count.KeySummary.Part;
import io.hexskew.count.PartitionLoad;
import io.hexskew.count.WindowSummary;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.Alert;
import io.hexskew.model.Interval;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The counts of some windows together, as far as causes need them. Arrays are by partition. A key
 * is what placed a record: a cell where {@code ofCells}, and otherwise an opaque key.
 *
 * @param parts how many windows or blocks went in
 * @param keyless the records with a null or empty key
 * @param unkeyed those, and on a topic of cells the records whose key holds none
 * @param distinct the most keys that a partition had in one window, or in an even sample of it
 * @param busy the busiest keys, busiest first, each by its records on one partition
 * @param heavy the same by bytes
 * @param finer the busiest cells of each finer resolution that is known
 * @param byPlace the records whose positions, cell by cell, went to one partition each
 * @param extraPartitions how many more (key, partition) pairs than keys there were; 0 where each
 *     key went to one partition
 * @param keys the keys of each window, summed
 */
public record PooledCounts(
    int parts,
    boolean ofCells,
    long[] events,
    long[] bytes,
    long[] keyless,
    long[] unkeyed,
    long[] nullIsland,
    long[] distinct,
    List<Busy> busy,
    List<Busy> heavy,
    List<Busy> finer,
    long byPlace,
    long extraPartitions,
    long keys,
    SampleErrors errors) {
  private static final int BUSY = 48;
  private static final int HEAVY = 4;

  public static final PooledCounts EMPTY = of(WindowSummary.empty(0), 0).scaled(0, 0);

  static PooledCounts of(WindowSummary window, int partitions) {
    KeySummary keys = window.keys();
    Map<Integer, Busy> busiest =
        Stream.of(keys.parts()).collect(Collectors.toMap(Part::partition, Part::busiest));
    List<Busy> busy = new ArrayList<>(busiest.values());
    for (Busy key : keys.top()) {
      Busy first = requireNonNull(busiest.get(key.partition()));
      if (first.id() != key.id()) {
        busy.add(key.scaled(Math.min(1, (double) first.events() / key.events())));
      }
    }
    long[] distinct = keys.each(partitions, Part::ids);
    if (window.keyError() > 0 && !window.keyedByCells()) {
      // No key that the sketch left out has more records than its error.
      long[] all = window.each(partitions, PartitionLoad::opaque);
      long[] listed = keys.each(partitions, Part::events);
      Arrays.setAll(
          distinct, p -> distinct[p] + Math.max(0, all[p] - listed[p]) / window.keyError());
    }
    long extraPartitions = keys.total(Part::ids) - keys.distinct();
    return new PooledCounts(
        1,
        window.keyedByCells(),
        window.each(partitions, PartitionLoad::events),
        window.each(partitions, PartitionLoad::bytes),
        window.each(partitions, PartitionLoad::unkeyed),
        window.each(partitions, window.unkeyed()),
        keys.each(partitions, Part::nullIsland),
        window.isEstimated() ? distinctInSample(window, partitions) : distinct,
        busy.stream().sorted(Busy.BUSIEST_FIRST).toList(),
        heaviest(Stream.of(keys.parts()).map(Part::heaviest)),
        finerThanKeys(window),
        byPlace(window.places()),
        extraPartitions,
        PartitionLoads.total(distinct) - extraPartitions,
        SampleErrors.of(window, partitions));
  }

  /**
   * Counts from before the number of partitions changed are of another layout, and are left out. So
   * are windows known only by their offsets, where others were read: they would dilute every key.
   */
  PooledCounts plus(PooledCounts next) {
    boolean sameLayout = events.length == next.events.length;
    if (next.parts == 0 || (sameLayout && next.isUnread() && parts > 0 && !isUnread())) {
      return this;
    }
    PooledCounts kept = sameLayout && (next.isUnread() || !isUnread()) ? this : EMPTY;
    long[] most = next.distinct.clone();
    Arrays.setAll(most, p -> Math.max(most[p], PartitionLoads.at(kept.distinct, p)));
    return new PooledCounts(
        kept.parts + next.parts,
        next.keys > 0 ? next.ofCells : kept.ofCells,
        PartitionLoads.sum(kept.events, next.events),
        PartitionLoads.sum(kept.bytes, next.bytes),
        PartitionLoads.sum(kept.keyless, next.keyless),
        PartitionLoads.sum(kept.unkeyed, next.unkeyed),
        PartitionLoads.sum(kept.nullIsland, next.nullIsland),
        most,
        merged(kept.busy, next.busy).sorted(Busy.BUSIEST_FIRST).limit(BUSY).toList(),
        heaviest(merged(kept.heavy, next.heavy)),
        List.of(
            WindowSummary.busiestOfEachResolution(
                merged(kept.finer, next.finer).toArray(Busy[]::new))),
        kept.byPlace + next.byPlace,
        kept.extraPartitions + next.extraPartitions,
        kept.keys + next.keys,
        kept.errors.plus(next.errors));
  }

  /** The same shares at another weight. */
  PooledCounts scaled(double weight, int newParts) {
    return new PooledCounts(
        newParts,
        ofCells,
        scaled(events, weight),
        scaled(bytes, weight),
        scaled(keyless, weight),
        scaled(unkeyed, weight),
        scaled(nullIsland, weight),
        distinct,
        scaled(busy, weight),
        scaled(heavy, weight),
        scaled(finer, weight),
        Math.round(byPlace * weight),
        Math.round(extraPartitions * weight),
        Math.round(keys * weight),
        errors.scaled(weight));
  }

  /** Halved once it has so many parts, so that the past fades. */
  PooledCounts fadedAt(int most) {
    return parts < most ? this : scaled(0.5, parts / 2);
  }

  long[] loads(Alert.Basis basis) {
    return basis == Alert.Basis.BYTES ? bytes : events;
  }

  private boolean isUnread() {
    return !errors.isExact() && PartitionLoads.total(bytes) == 0;
  }

  long total() {
    return PartitionLoads.total(events);
  }

  Optional<Busy> busiestOn(int partition) {
    return busy.stream().filter(key -> key.partition() == partition).findFirst();
  }

  /** Of a key's share of all records; null where that is exact. */
  @Nullable Interval interval(Busy key) {
    ClusterEstimator.Bounds bounds =
        errors.bounds(key.partition(), key.events(), PartitionLoads.at(events, key.partition()));
    return errors.isExact()
        ? null
        : Interval.rounded(bounds.low() / total(), bounds.high() / total());
  }

  /** So many records as a multiple of one partition's fair share. */
  double fairShares(long records) {
    return (double) records * events.length / Math.max(1, total());
  }

  /** So many records as a share of those on a partition. */
  double partOf(int partition, long records) {
    return (double) records / Math.max(1, PartitionLoads.at(events, partition));
  }

  /** Cells of one record each are on one partition however they were placed. */
  private static long byPlace(KeySummary places) {
    long records = places.total(Part::events);
    long extraPartitions = places.total(Part::ids) - places.distinct();
    return records >= 2 * places.distinct() && 10 * extraPartitions <= places.distinct()
        ? records
        : 0;
  }

  /** Finer positions say nothing about records that their cells did not place. */
  private static List<Busy> finerThanKeys(WindowSummary window) {
    if (!window.keyedByCells()) {
      return List.of();
    }
    int resolution = Cells.resolution(window.cellKeys().top()[0].id());
    return Stream.of(window.finer())
        .filter(cell -> Cells.resolution(cell.id()) > resolution)
        .toList();
  }

  private static long[] distinctInSample(WindowSummary window, int partitions) {
    boolean comparable = SampleErrors.isOneSample(window);
    return window.each(partitions, load -> comparable ? load.sampleOrNone().keys() : 0);
  }

  private static List<Busy> heaviest(Stream<Busy> keys) {
    return keys.sorted(Busy.HEAVIEST_FIRST).limit(HEAVY).toList();
  }

  private static Stream<Busy> merged(List<Busy> some, List<Busy> more) {
    Map<Map.Entry<Long, Integer>, Busy> sums = new LinkedHashMap<>();
    Stream.concat(some.stream(), more.stream())
        .forEach(key -> sums.merge(Map.entry(key.id(), key.partition()), key, Busy::plus));
    return sums.values().stream();
  }

  private static long[] scaled(long[] loads, double weight) {
    return Arrays.stream(loads).map(load -> Math.round(load * weight)).toArray();
  }

  private static List<Busy> scaled(List<Busy> keys, double weight) {
    return keys.stream().map(key -> key.scaled(weight)).toList();
  }
}
