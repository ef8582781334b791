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
record Group(Tick tick, Map<Integer, Track> tracks, Recovery recovery, Shares shares) {

  static Group unseen(long now) {
    return new Group(new Tick(now, 0, 0), Map.of(), Recovery.NONE, Shares.NONE);
  }

  Group after(
      Map<Integer, Long> commits,
      LagSample sample,
      boolean transactional,
      OffsetTimeResolver dating,
      LagRule rule) {
    Tick now = tick.next(sample.time(), rule);
    List<LagSample.Log> logs = sample.logs();
    long cadence =
        tracks.values().stream()
            .mapToLong(track -> track.cadence().usual())
            .min()
            .orElse(rule.presumedCadence());
    Map<Integer, Track> next = new TreeMap<>();
    for (int p = 0; p < logs.size(); p++) {
      Long commit = commits.get(p);
      LagSample.Log log = logs.get(p);
      Track track = tracks.get(p);
      // A commit past the end is of a log that is gone, and says nothing about this one.
      if (commit != null && commit <= log.end()) {
        next.put(
            p,
            track == null
                ? Track.first(commit, log, now, rule)
                : track.heldTo(cadence).after(commit, log, transactional, now, rule));
      }
    }
    if (next.isEmpty()) {
      return unseen(sample.time());
    }
    date(next, logs, dating, now, rule);
    GroupStanding standing = new GroupStanding(next, logs, now, rule);
    return new Group(
        now,
        next,
        recovered(next, standing.total(), now, rule),
        shares
            .at(now.now(), rule.windows())
            .after(standing.straggling(), standing.anyStraggling(), now, rule));
  }

  private static void date(
      Map<Integer, Track> tracks,
      List<LagSample.Log> logs,
      OffsetTimeResolver dating,
      Tick now,
      LagRule rule) {
    Map<Integer, OffsetTimeResolver.Wanted> wanted = new HashMap<>();
    tracks.forEach(
        (p, track) -> {
          LagSample.Log log = logs.get(p);
          Unread unread = track.unread();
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

  private Recovery recovered(Map<Integer, Track> next, long lag, Tick now, LagRule rule) {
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
