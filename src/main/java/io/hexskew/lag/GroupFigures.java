package io.hexskew.lag;

import io.hexskew.model.GroupLag;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A group's figures on one topic at one sample. With no tracks, everything is unknown.
 *
 * @param stopped nobody in the group reads the topic
 */
record GroupFigures(
    Map<Integer, PartitionLagState> tracks,
    List<LagSample.Log> logs,
    SampleTime tick,
    boolean stopped,
    LagRule rule) {

  /** No partition of a stopped group is a straggler, and none keeps up. */
  List<@Nullable Boolean> straggling() {
    return each((track, log) -> stopped ? null : track.straggling(log, tick, rule));
  }

  @Nullable Boolean anyStraggling() {
    List<@Nullable Boolean> straggling = straggling();
    if (straggling.contains(true)) {
      return true;
    }
    return Collections.frequency(straggling, false) == tracks.size() ? Boolean.FALSE : null;
  }

  long total() {
    return Arrays.stream(known()).sum();
  }

  GroupLag report(
      Diagnosed diagnosed,
      String topic,
      StragglerShares shares,
      LagRecovery recovery,
      RetentionLimits expiry) {
    List<@Nullable Double> straggled = new ArrayList<>();
    for (int p = 0; p < logs.size(); p++) {
      straggled.add(shares.of(p).share(rule.windows()));
    }
    return new GroupLag(
        diagnosed.diagnosis().group(),
        stopped,
        each(PartitionLagState::records),
        each((track, log) -> seconds(track.age(log, tick.now()))),
        straggling(),
        straggled,
        skew(),
        shares.any().share(rule.windows()),
        seconds(recovery.halfLife()),
        seconds(retentionLeft(expiry)),
        diagnosed.diagnosis().finding(),
        diagnosed.members().get(topic));
  }

  private @Nullable Double skew() {
    long[] lags = known();
    if (lags.length == 0) {
      return null;
    }
    Arrays.sort(lags);
    double median = (lags[(lags.length - 1) / 2] + lags[lags.length / 2]) / 2.0;
    return lags[lags.length - 1] / Math.max(1, median);
  }

  private @Nullable Long retentionLeft(RetentionLimits expiry) {
    Long least = null;
    for (Map.Entry<Integer, PartitionLagState> entry : tracks.entrySet()) {
      LagSample.Log log = logs.get(entry.getKey());
      PartitionLagState track = entry.getValue();
      if (track.unread().from() < log.start() && track.unread().any(log)) {
        return 0L;
      }
      Long age = track.age(log, tick.now());
      Long left = age == null ? null : expiry.left(entry.getKey(), age);
      if (left != null && (least == null || left < least)) {
        least = left;
      }
    }
    return least;
  }

  private long[] known() {
    return tracks.entrySet().stream()
        .mapToLong(entry -> entry.getValue().records(logs.get(entry.getKey())))
        .toArray();
  }

  private <T> List<@Nullable T> each(
      BiFunction<PartitionLagState, LagSample.Log, @Nullable T> figure) {
    List<@Nullable T> figures = new ArrayList<>();
    for (int p = 0; p < logs.size(); p++) {
      PartitionLagState track = tracks.get(p);
      figures.add(track == null ? null : figure.apply(track, logs.get(p)));
    }
    return figures;
  }

  private static @Nullable Double seconds(@Nullable Long millis) {
    return millis == null ? null : Double.valueOf(millis / 1000.0);
  }
}
