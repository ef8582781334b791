package io.hexskew.skew;

import io.hexskew.count.Busy;
import io.hexskew.count.ClusterEstimator;
import io.hexskew.count.ClusterEstimator.Bounds;
import io.hexskew.count.KeySummary;
import io.hexskew.count.PartitionLoad;
import io.hexskew.count.SampleStats;
import io.hexskew.count.WindowSummary;
import io.hexskew.model.Interval;
import io.hexskew.model.Sample;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The intervals of one window's estimates. All are null where its figures are exact. */
final class SampleIntervals {
  private final WindowSummary window;
  private final int partitions;
  private final SampleStats stats;
  private final SampleErrors errors;
  private final long[] events;
  private final double total;

  /** What markers add to the error of any share, as a part of it. */
  private final double countError;

  SampleIntervals(WindowSummary window, int partitions) {
    this.window = window;
    this.partitions = partitions;
    stats = window.sample();
    errors = SampleErrors.of(window, partitions);
    events = window.each(partitions, PartitionLoad::events);
    total = Math.max(1, PartitionLoads.total(events));
    countError =
        ClusterEstimator.t(stats.stretches() - window.loads().length)
            * Math.sqrt(stats.eventsVariance())
            / total;
  }

  @Nullable Sample sample() {
    if (errors.isExact()) {
      return null;
    }
    // A wrong clock is a producer's, and so a whole batch's.
    double lateVariance = total * total / Math.max(1, stats.stretches());
    return new Sample(
        stats.records(),
        stats.stretches(),
        ofBusiest(window.keys()),
        ofBusiest(window.cells()),
        ratio(PartitionLoad::bytes, SampleStats::bytesVariance),
        share(ClusterEstimator.bounds(window.total(window.unkeyed()), total, stats.keyVariance())),
        share(ClusterEstimator.bounds(window.total(PartitionLoad::late), total, lateVariance)),
        stats.markers() == 0 ? null : ratio(PartitionLoad::events, SampleStats::eventsVariance),
        window.each(
            partitions, load -> Math.round(Math.sqrt(load.sampleOrNone().bytesVariance()))));
  }

  /** Of a key's share, or a cell's, which is one of {@code kind}. */
  @Nullable Interval of(Busy busy, KeySummary kind) {
    return errors.isExact() ? null : share(bounds(busy, kind, staysOnOnePartition(kind)));
  }

  /** Another than the busiest in the sample may be the busiest in truth. */
  private @Nullable Interval ofBusiest(KeySummary kind) {
    boolean stays = staysOnOnePartition(kind);
    return Stream.concat(
            Stream.of(kind.top()).limit(1),
            Stream.of(kind.parts()).map(KeySummary.Part::busiest).filter(unused -> stays))
        .map(busy -> bounds(busy, kind, stays))
        .reduce((a, b) -> new Bounds(Math.max(a.low(), b.low()), Math.max(a.high(), b.high())))
        .map(this::share)
        .orElse(null);
  }

  private boolean staysOnOnePartition(KeySummary kind) {
    return kind.equals(window.keys())
        && 50 * (kind.total(KeySummary.Part::ids) - kind.distinct()) <= kind.distinct();
  }

  private Bounds bounds(Busy busy, KeySummary kind, boolean stays) {
    int p = busy.partition();
    boolean onlyThere =
        stays
            && Stream.of(kind.parts())
                .anyMatch(
                    part -> part.partition() == p && busy.events() <= part.busiest().events());
    return onlyThere
        ? errors.bounds(p, busy.events(), events[p])
        : ClusterEstimator.bounds(busy.events(), total, stats.keyVariance());
  }

  private Interval share(Bounds records) {
    return Interval.rounded(
        Math.max(0, records.low() / total * (1 - countError)),
        Math.min(1, records.high() / total * (1 + countError)));
  }

  /** Of the busiest partition's multiple of the fair share. */
  private Interval ratio(
      ToLongFunction<PartitionLoad> figure, ToDoubleFunction<SampleStats> variance) {
    Bounds ratio =
        ClusterEstimator.ratio(
            window.each(partitions, figure), SampleErrors.widened(window, partitions, variance));
    return Interval.rounded(ratio.low(), ratio.high());
  }
}
