package io.hexskew.lag;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;

/**
 * One consumer group on one topic, as of its latest sample. A sample takes it through {@link
 * #followed}, {@link #dated} and {@link #judged}, since the steps between those serve all groups
 * and topics at once.
 *
 * @param tracks by partition; absent where the group has no commit that fits the log
 */
record GroupLagState(
    SampleTime tick,
    Map<Integer, PartitionLagState> tracks,
    LagRecovery recovery,
    StragglerShares shares) {

  static GroupLagState unseen(long now) {
    return new GroupLagState(
        new SampleTime(now, 0, 0), Map.of(), LagRecovery.NONE, StragglerShares.NONE);
  }

  /** With the sample's offsets. */
  GroupLagState followed(
      Map<Integer, Long> commits, LagSample sample, boolean transactional, LagRule rule) {
    SampleTime now = tick.next(sample.time(), rule);
    List<LagSample.Log> logs = sample.logs();
    long cadence =
        tracks.values().stream()
            .mapToLong(track -> track.cadence().usual())
            .min()
            .orElse(rule.presumedCadence());
    Map<Integer, PartitionLagState> next = new TreeMap<>();
    for (int p = 0; p < logs.size(); p++) {
      Long commit = commits.get(p);
      LagSample.Log log = logs.get(p);
      PartitionLagState track = tracks.get(p);
      // A commit past the end is of a log that is gone, and says nothing about this one.
      if (commit != null && commit <= log.end()) {
        next.put(
            p,
            track == null
                ? PartitionLagState.first(commit, log, now, rule)
                : track.heldTo(cadence).after(commit, log, transactional, now, rule));
      }
    }
    if (next.isEmpty()) {
      return unseen(sample.time());
    }
    // Lag that has gone out of sight has not been read.
    boolean lost = !next.keySet().containsAll(tracks.keySet());
    return new GroupLagState(now, next, lost ? recovery.from(0, now) : recovery, shares);
  }

  /** The oldest unread offsets whose time is not known yet, by partition. */
  Map<Integer, OffsetTimeResolver.Wanted> undated(String topic, List<LagSample.Log> logs) {
    Map<Integer, OffsetTimeResolver.Wanted> wanted = new TreeMap<>();
    tracks.forEach(
        (p, track) -> {
          LagSample.Log log = logs.get(p);
          UnreadOffsets unread = track.unread();
          if (unread.any(log) && track.writtenAt() == null) {
            wanted.put(
                p,
                new OffsetTimeResolver.Wanted(
                    new TopicPartition(topic, p), unread.oldest(log), unread.end() > log.stable()));
          }
        });
    return wanted;
  }

  GroupLagState dated(
      String topic, List<LagSample.Log> logs, OffsetTimeResolver times, LagRule rule) {
    Map<Integer, OffsetTimeResolver.Wanted> undated = undated(topic, logs);
    Map<Integer, PartitionLagState> next = new TreeMap<>(tracks);
    next.replaceAll(
        (p, track) -> {
          OffsetTimeResolver.Wanted wanted = undated.get(p);
          Long written = wanted == null ? track.writtenAt() : times.timeOf(wanted);
          return track.dated(written, logs.get(p), tick, rule);
        });
    return new GroupLagState(tick, next, recovery, shares);
  }

  /** With this sample counted in the window's shares and in the recovery. */
  GroupLagState judged(GroupFigures figures, LagRule rule) {
    if (tracks.isEmpty()) {
      return this;
    }
    boolean committed = tracks.values().stream().anyMatch(track -> track.justCommitted(tick));
    boolean backlog =
        tracks.values().stream()
            .anyMatch(track -> track.behind() != null && track.behind() > rule.interval());
    return new GroupLagState(
        tick,
        tracks,
        recovery.after(figures.total(), committed, backlog, tick, rule),
        shares
            .at(tick.now(), rule.windows())
            .after(figures.straggling(), figures.anyStraggling(), tick, rule));
  }
}
