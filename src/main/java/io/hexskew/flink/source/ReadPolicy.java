package io.hexskew.flink.source;

import io.hexskew.count.MarkerCheck;
import io.hexskew.count.MarkerCheck.Extent;
import io.hexskew.count.SmallWindows;
import io.hexskew.count.Tolerance;
import io.hexskew.count.WindowOffsets;
import io.hexskew.count.WindowReading;
import io.hexskew.count.WindowSample;
import io.hexskew.flink.source.WindowLookup.Closed;
import io.hexskew.model.CountMode;
import io.hexskew.model.Notice;
import io.hexskew.model.Rule;
import io.hexskew.skew.SampledCauses;
import io.hexskew.skew.ScoringConfig;
import io.hexskew.skew.SkewScores;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;

/** Decides what to read of each window of one topic, and what its timestamps then mean. */
final class ReadPolicy {
  /** A hot partition that had no transaction markers is looked at again after this long. */
  private static final long MARKERS_AGAIN = Duration.ofHours(1).toMillis();

  private final ScoringConfig config;
  private final Rule rule;
  private final long size;
  private final Tolerance tolerance;
  private final int partitions;
  private final boolean wholeTopic;

  /** By partition, the window from which it must be checked for markers again. */
  private final Map<Integer, Long> checkedUntil = new HashMap<>();

  private boolean markers;
  private int smallInARow;

  /** The reader has so many {@code partitions}, which may be only some of the topic's. */
  ReadPolicy(ScoringConfig config, int partitions, boolean wholeTopic) {
    this.config = config;
    this.partitions = partitions;
    this.wholeTopic = wholeTopic;
    rule = config.rule();
    size = config.windows().size();
    tolerance = Tolerance.of(config.windows(), config.grace());
  }

  /** In a {@code hurry}, a window that looks calm is not sampled. */
  WindowReading begin(WindowOffsets offsets, boolean mayRead, boolean hurry) {
    long[] counts = new long[partitions];
    for (int i = 0; i < offsets.ranges().size(); i++) {
      counts[i] = offsets.ranges().get(i).to() - offsets.ranges().get(i).from();
    }
    SkewScores scores = new SkewScores(counts);
    boolean skewed =
        scores.total() > 0
            && (!wholeTopic || scores.ratio() >= rule.calmRatio() || scores.breaches(rule));
    if (config.count() == CountMode.SAMPLE) {
      return hurry && !skewed && !markers
          ? new MarkerCheck(offsets, Extent.NOTHING)
          : new WindowSample(offsets, judging(offsets.window()));
    }
    if (!mayRead || markers || !skewed) {
      return new MarkerCheck(
          offsets, !mayRead ? Extent.REFUSED : markers ? Extent.EVERY_PARTITION : Extent.NOTHING);
    }
    int hot = offsets.ranges().get(scores.hottest()).partition();
    if (offsets.window() < checkedUntil.getOrDefault(hot, Long.MIN_VALUE)) {
      return new MarkerCheck(offsets, Extent.NOTHING);
    }
    if (counts[scores.hottest()] > WindowLookup.FEW) {
      checkedUntil.put(hot, offsets.window() + MARKERS_AGAIN);
    }
    return new MarkerCheck(offsets, Extent.BUSIEST_FIRST);
  }

  /** Learns from a window that has been read. */
  void end(WindowOffsets offsets, WindowReading reading) {
    if (offsets.total() > 0) {
      markers = reading.foundMarkers();
    }
    // An empty window of history may well be the last before the traffic starts.
    if (offsets.total() > 0 || config.live()) {
      boolean small = reading instanceof WindowSample sample && sample.size() <= SmallWindows.AGAIN;
      smallInARow = small ? smallInARow + 1 : 0;
    }
  }

  /** Whether the windows have become so small that the topic had better be read whole. */
  boolean isSmall() {
    return smallInARow >= 2;
  }

  /**
   * Where a sample's timestamps contradict the look-ups that ended its window, as when two clocks
   * write to the partition, the spans in which its records may have arrived.
   */
  List<Notice.Doubt> doubts(Closed closed, WindowReading reading, long now) {
    if (closed.evidence() == WindowLookup.Evidence.END_OFFSET
        || !(reading instanceof WindowSample sample)) {
      return List.of();
    }
    LongPredicate stray = stray(closed.window());
    long end = closed.window() + size;
    // With no record in the next window, strays may have come at any time until there is one.
    boolean undated = closed.next().window() > end;
    double strays =
        sample.stamped(
            closed.partition(), time -> stray.test(time) && (undated || (time > 0 && time <= now)));
    if (strays <= 2 * WindowLookup.FEW) {
      return List.of();
    }
    List<Notice.Doubt> doubts = new ArrayList<>();
    if (undated) {
      doubts.add(
          new Notice.Doubt(closed.window(), closed.next().window() + size, Math.round(strays)));
    }
    // Spread over a long gap they weigh nothing, yet this window's count holds them all.
    if (3 * strays > closed.offsets()) {
      doubts.add(new Notice.Doubt(closed.window(), end, closed.offsets()));
    }
    return doubts;
  }

  private WindowSample.Judging judging(long window) {
    return new WindowSample.Judging(
        rule.calmRatio(),
        counts -> new SkewScores(counts).breaches(rule),
        summary -> SampledCauses.isInDoubt(summary, partitions, rule),
        config.topCells(),
        stray(window));
  }

  private LongPredicate stray(long window) {
    return time -> time < window - tolerance.behind() || time >= window + size + tolerance.ahead();
  }
}
