package io.hexskew.flink.source;

import static java.util.Objects.requireNonNull;

import io.hexskew.count.LocalAggregator;
import io.hexskew.count.PartialCounts;
import io.hexskew.kafka.Offsets;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.jspecify.annotations.Nullable;

/**
 * Counts without fetching a record: a window holds the offsets between the first record stamped in
 * it and the first stamped after it. One look-up closes one window of every partition.
 */
final class OffsetCounter implements PartitionCounter {
  private static final Duration WAIT = Duration.ofMillis(50);

  /** A probe this soon after a window's end shows about where the log stood at that end. */
  private static final long NEAR = 2_000;

  private final ReadSpec spec;
  private final Offsets offsets;
  private final Map<Integer, Cursor> cursors = new HashMap<>();

  /** The first probe after each recent window boundary. */
  private final NavigableMap<Long, EndOffsets> atBoundary = new TreeMap<>();

  OffsetCounter(ReadSpec spec, Offsets offsets, Collection<Cursor> owned) {
    this.spec = spec;
    this.offsets = offsets;
    owned.forEach(cursor -> cursors.put(cursor.partition(), cursor));
  }

  @Override
  public void step(@Nullable EndOffsets proof, long limit, LocalAggregator tally) {
    if (proof == null) {
      LockSupport.parkNanos(WAIT.toNanos());
      return;
    }
    long closable =
        Math.min(spec.to(), spec.windows().start(proof.time() - spec.grace().toMillis()));
    remember(proof, closable);
    List<Integer> due =
        cursors.values().stream()
            .filter(c -> window(c) < closable && c.oldestOpen() <= limit)
            .map(Cursor::partition)
            .toList();
    if (due.isEmpty()) {
      cursors.values().forEach(cursor -> cursor.closeBefore(Math.min(window(cursor), closable)));
      LockSupport.parkNanos(WAIT.toNanos());
      return;
    }
    Map<Integer, ListOffsetsResultInfo> next =
        offsets.find(
            due, p -> OffsetSpec.forTimestamp(Math.max(0, spec.windows().end(window(cursor(p))))));
    Map<Integer, Long> logStarts = offsets.earliest(due);
    next.forEach(
        (p, found) ->
            closeWindow(cursor(p), found, logStarts.getOrDefault(p, 0L), proof, closable, tally));
  }

  @Override
  public void close() {}

  private void closeWindow(
      Cursor cursor,
      ListOffsetsResultInfo found,
      long logStart,
      EndOffsets proof,
      long closable,
      LocalAggregator tally) {
    long window = window(cursor);
    long end = spec.windows().end(window);
    long next =
        found.offset() < 0
            ? Math.max(cursor.offset(), proof.end(cursor.partition()))
            : found.offset();
    // No record lies between this window and that of the record found.
    long nextWindow =
        found.offset() < 0 ? closable : Math.min(closable, spec.windows().start(found.timestamp()));
    boolean lost = logStart > cursor.offset();
    long lostUntil = end;
    if (found.offset() >= 0
        && (found.offset() < cursor.offset() || found.timestamp() > proof.time() + Cursor.AHEAD)) {
      // A record stamped in the future answers every look-up until its time comes.
      EndOffsets then = atBoundary.get(end);
      lost |= then == null;
      next = Math.max(cursor.offset(), (then == null ? proof : then).end(cursor.partition()));
      nextWindow = then == null ? spec.windows().end(proof.time()) : end;
      lostUntil = nextWindow;
    } else if (lost) {
      // With none left in this window, the loss reaches into that of the first record that is.
      long firstLeft = found.offset() < 0 ? proof.time() : found.timestamp();
      lostUntil = next > logStart ? end : spec.windows().end(firstLeft);
    }
    long events = next - Math.max(cursor.offset(), logStart);
    if (events > 0) {
      tally.slot(window, cursor.partition()).add(PartialCounts.UNKEYED, events);
    }
    if (lost) {
      cursor.reportLoss(lostUntil);
    }
    cursor.moveTo(next);
    cursor.closeBefore(nextWindow);
  }

  private void remember(EndOffsets proof, long closable) {
    long boundary = spec.windows().start(proof.time());
    if (proof.time() - boundary < NEAR) {
      atBoundary.putIfAbsent(boundary, proof);
    }
    atBoundary.headMap(closable - spec.windows().size()).clear();
  }

  private static long window(Cursor cursor) {
    return Math.max(cursor.oldestOpen(), cursor.from());
  }

  private Cursor cursor(int partition) {
    return requireNonNull(cursors.get(partition));
  }
}
