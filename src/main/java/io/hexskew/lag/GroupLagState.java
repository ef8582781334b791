package io.hexskew.lag;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One consumer group on one topic, as of its latest sample.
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

  GroupLagState after(
      Map<Integer, Long> commits,
      LagSample sample,
      boolean transactional,
      OffsetTimeResolver dating,
      LagRule rule) {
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
    date(next, logs, dating, now, rule);
    GroupStanding standing = new GroupStanding(next, logs, now, rule);
    return new GroupLagState(
        now,
        next,
        recovered(next, standing.total(), now, rule),
        shares
            .at(now.now(), rule.windows())
            .after(standing.straggling(), standing.anyStraggling(), now, rule));
  }

  private static void date(
      Map<Integer, PartitionLagState> tracks,
      List<LagSample.Log> logs,
      OffsetTimeResolver dating,
      SampleTime now,
      LagRule rule) {
    Map<Integer, OffsetTimeResolver.Wanted> wanted = new HashMap<>();
    tracks.forEach(
        (p, track) -> {
          LagSample.Log log = logs.get(p);
          UnreadOffsets unread = track.unread();
          if (unread.any(log) && track.writtenAt() == null) {
            boolean uncommitted = unread.end() > log.stable();
            wanted.put(p, new OffsetTimeResolver.Wanted(unread.oldest(log), uncommitted));
          }
        });
    Map<Integer, Long> dates = dating.of(wanted);
    tracks.replaceAll(
        (p, track) ->
            track.dated(
                wanted.containsKey(p) ? dates.get(p) : track.writtenAt(), logs.get(p), now, rule));
  }

  private LagRecovery recovered(
      Map<Integer, PartitionLagState> next, long lag, SampleTime now, LagRule rule) {
    if (!next.keySet().containsAll(tracks.keySet())) {
      // Lag that has gone out of sight has not been read.
      return recovery.from(lag, now);
    }
    boolean committed = next.values().stream().anyMatch(track -> track.justCommitted(now));
    boolean backlog =
        next.values().stream()
            .anyMatch(track -> track.behind() != null && track.behind() > rule.interval());
    return recovery.after(lag, committed, backlog, now, rule);
  }
}
