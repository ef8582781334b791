package io.hexskew.preflight;

import io.hexskew.model.InputException;
import io.hexskew.model.Scope;
import io.hexskew.model.Tumbling;
import io.hexskew.placement.KeySample;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/**
 * Works out when a topic's partitions were added. Kafka keeps no such time, and in the history from
 * before it the added partitions look idle, which would score as skew.
 */
final class PartitionGrowth {
  /** Producers notice new partitions within this time of one another. */
  private static final long TOGETHER = Duration.ofMinutes(10).toMillis();

  private final List<PartitionLog> logs;
  private final Tumbling windows;
  private final long from;
  private final long now;
  private final List<String> notes;

  PartitionGrowth(
      List<PartitionLog> logs, Tumbling windows, long from, long now, List<String> notes) {
    this.logs = logs;
    this.windows = windows;
    this.from = from;
    this.now = now;
    this.notes = notes;
  }

  /** From the user's word that the topic had so many partitions at such times. */
  List<Scope.Width> stated(NavigableMap<Instant, Integer> stated) {
    List<Scope.Width> widths = new ArrayList<>();
    int before = 0;
    for (Map.Entry<Instant, Integer> entry : stated.entrySet()) {
      long time = entry.getKey().toEpochMilli();
      int count = entry.getValue();
      String claim = "--partitions-at " + entry.getKey() + "=" + count + " cannot be right: ";
      if (count > logs.size() || count < before) {
        throw new InputException(
            claim + "the topic has " + logs.size() + " partitions, and their number never falls.");
      }
      if (firstUse(count, logs.size()) < windows.start(time)) {
        throw new InputException(claim + "a higher partition holds a record from before then.");
      }
      widths.add(width(before == 0 ? from : Math.min(time, firstUse(before, logs.size())), count));
      before = count;
    }
    if (before < logs.size()) {
      widths.add(width(Math.min(now, firstUse(before, logs.size())), logs.size()));
    }
    return widths;
  }

  /**
   * From the keys of earlier records.
   *
   * @param keysBefore samples the records just before a time
   * @param live partitions that no record has reached yet may have been added a moment ago
   */
  List<Scope.Width> inferred(LongFunction<KeySample> keysBefore, boolean live) {
    Deque<Scope.Width> widths = new ArrayDeque<>();
    long begun = windows.end(Math.max(from, Math.min(now, firstUse(0, logs.size()))));
    int count = logs.size();
    String doubt = null;
    // Each round takes the highest partitions left, [used, top), that came into use in one window.
    for (int top = count, used; top > 1 && firstUse(top - 1, count) >= begun; top = used) {
      used = usedBefore(firstUse(top - 1, count), top);
      long time = firstUse(used, count);
      KeySample keys = keysBefore.apply(Math.min(time, now));
      if (used == 0 || keys.explainedAt(count)) {
        continue;
      }
      int smaller = onlyCountThatExplains(keys, used, top);
      if (smaller == 0) {
        // The sample may reach back across a growth before this one.
        smaller = onlyCountThatExplains(keys.since(firstUse(used - 1, count)), used, top);
      }
      boolean unused = time == PartitionLog.NEVER;
      if (smaller > 0 && (unused ? live : startTogether(smaller, count, time))) {
        widths.addFirst(width(unused ? now + TOGETHER : time, count));
        notes.add(
            "Partitions "
                + smaller
                + " and up were added later: windows before "
                + widths.getFirst().since()
                + " are scored on "
                + smaller
                + " partitions, the only count that explains their keys.");
        count = smaller;
        doubt = null;
      } else if (smaller > 0 && unused) {
        doubt =
            "Partitions %s and up have never had a record. If they were added after this range, pass --partitions-at %s=%s."
                .formatted(smaller, Instant.ofEpochMilli(windows.start(now)), smaller);
      } else if (smaller > 0 || (!unused && startTogether(used, count, time))) {
        doubt = doubt(smaller > 0 ? smaller : used, time);
      }
    }
    Optional.ofNullable(doubt).ifPresent(notes::add);
    widths.addFirst(width(from, count));
    return List.copyOf(widths);
  }

  private String doubt(int count, long time) {
    Instant when = Instant.ofEpochMilli(windows.start(Math.min(time, now)));
    return "Partitions "
        + count
        + " and up hold nothing before "
        + when
        + ". They are scored as idle; if they were added later, that skew is not real: pass --partitions-at "
        + when
        + "="
        + count
        + ".";
  }

  /** 0 where none does, or several. */
  private static int onlyCountThatExplains(KeySample keys, int least, int below) {
    int[] counts =
        IntStream.range(least, below)
            .filter(n -> keys.areEvidenceAt(n) && keys.explainedAt(n))
            .toArray();
    return counts.length == 1 ? counts[0] : 0;
  }

  private boolean startTogether(int first, int end, long time) {
    return logs.subList(first, end).stream()
        .allMatch(
            log ->
                log.firstTime() == PartitionLog.NEVER
                    || log.firstTime() - time <= TOGETHER + windows.size());
  }

  /**
   * One more than the highest of the first {@code top} partitions to have a record in an earlier
   * window.
   */
  private int usedBefore(long time, int top) {
    int used = top;
    while (used > 0
        && firstUse(used - 1, used) >= (time == PartitionLog.NEVER ? time : windows.start(time))) {
      used--;
    }
    return used;
  }

  /** When the first record reached any of partitions [first, end). A trimmed one is old. */
  private long firstUse(int first, int end) {
    return logs.subList(first, end).stream()
        .mapToLong(log -> log.trimmed() ? Long.MIN_VALUE : log.firstTime())
        .min()
        .orElse(PartitionLog.NEVER);
  }

  private Scope.Width width(long since, int partitions) {
    return new Scope.Width(Instant.ofEpochMilli(windows.start(Math.max(since, from))), partitions);
  }
}
