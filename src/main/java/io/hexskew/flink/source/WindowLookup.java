package io.hexskew.flink.source;

import static java.util.Objects.requireNonNull;

import io.hexskew.count.BoundarySearch;
import io.hexskew.count.Timestamps;
import io.hexskew.count.Tolerance;
import io.hexskew.kafka.PartitionSampler.OffsetRange;
import io.hexskew.kafka.PartitionSampler.Read;
import io.hexskew.kafka.TopicOffsets;
import io.hexskew.model.Notice;
import io.hexskew.model.Tumbling;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.jspecify.annotations.Nullable;

/**
 * Finds where one topic's windows end, from the answers to look-ups. One fast clock can answer
 * those for hours, so the first answer, any that jumps ahead and any after a stray are checked
 * against a few records.
 */
final class WindowLookup {
  static final long NOTHING_LOST = Long.MIN_VALUE;

  /** So few records cannot hide anything. */
  static final int FEW = 8;

  /** A partition's oldest open window, and the offset at which that starts. */
  record Open(long window, long offset) {}

  /** What a window's end rests on. */
  enum Evidence {
    LOOK_UP,
    /** The records around it. */
    SEARCH,
    /** The log's end at the time, which no wrong clock can move. */
    END_OFFSET
  }

  /** So many of one partition's {@code offsets} are in a window, and {@code next} is open then. */
  record Closed(
      int partition,
      long window,
      long offsets,
      Open next,
      Evidence evidence,
      long lostUntil,
      Notice.@Nullable Doubt doubt) {}

  /**
   * The first record after a window: {@code arrival} is {@link Timestamps#NONE} where there is
   * none.
   */
  private record Boundary(
      long offset, long arrival, Evidence evidence, Notice.@Nullable Doubt doubt) {}

  private final TopicOffsets offsets;
  private final Tumbling windows;
  private final Tolerance tolerance;

  /** By partition, as of its last check; 0 where that met a stray. */
  private final Map<Integer, Long> orderedUntil = new HashMap<>();

  private final Map<Integer, Long> lastCount = new HashMap<>();

  WindowLookup(TopicOffsets offsets, Tumbling windows, Tolerance tolerance) {
    this.offsets = offsets;
    this.windows = windows;
    this.tolerance = tolerance;
  }

  /** The look-up that finds the end of this window. */
  OffsetSpec question(Open at) {
    return offsets.since(end(at));
  }

  /** Has the partition's next answer checked. */
  void distrust(int partition) {
    orderedUntil.remove(partition);
  }

  /**
   * Closes one window of each of some partitions, and the empty ones after it up to {@code
   * closable}.
   */
  final class Round {
    private final Map<Integer, Open> open;
    private final EndOffsets proof;
    private final long closable;
    private final Map<Integer, Long> logStarts;
    private final Map<Integer, ListOffsetsResultInfo> answers;
    private final Map<Integer, Boundary> boundaries = new HashMap<>();
    private final Map<Integer, BoundarySearch> searches = new HashMap<>();
    private final List<Runnable> whenRead = new ArrayList<>();

    /**
     * @param atBoundary the ends that were seen as windows ended
     * @param answers to the questions, which were asked after {@code proof}
     * @param logStarts asked for after those
     */
    Round(
        Map<Integer, Open> open,
        EndOffsets proof,
        long closable,
        Map<Long, EndOffsets> atBoundary,
        Map<Integer, ListOffsetsResultInfo> answers,
        Map<Integer, Long> logStarts) {
      this.open = open;
      this.proof = proof;
      this.closable = closable;
      this.answers = answers;
      this.logStarts = logStarts;
      open.forEach((p, at) -> begin(p, at, atBoundary.get(end(at))));
    }

    /** What to read next, once the last reads are done; nothing when all ends are found. */
    List<Read> next() {
      whenRead.forEach(Runnable::run);
      whenRead.clear();
      List<Read> reads = new ArrayList<>();
      searches.forEach(
          (p, search) -> {
            if (!search.isDone()) {
              LongArrayList positions = new LongArrayList();
              LongArrayList stamps = new LongArrayList();
              reads.add(
                  new Read(
                      offsets.topic(),
                      new OffsetRange(p, search.from(), search.to()),
                      record ->
                          positions.add(record.offset())
                              && stamps.add(Timestamps.millis(record.timestamp()))));
              whenRead.add(() -> search.narrow(positions.toLongArray(), stamps.toLongArray()));
            }
          });
      return reads;
    }

    List<Closed> closed() {
      searches.forEach((p, search) -> boundaries.put(p, found(p, search)));
      return open.keySet().stream().map(this::closed).toList();
    }

    /**
     * For where reading is not allowed. The records that look-ups put in a suspect answer's window
     * may have come at any time before. This call blocks.
     */
    List<Closed> closedUnchecked() {
      List<Integer> suspects =
          searches.keySet().stream()
              .filter(
                  p ->
                      of(answers, p).offset() < of(open, p).offset()
                          || jumps(of(boundaries, p).arrival(), of(open, p)))
              .toList();
      offsets
          .firstSince(suspects, p -> windows.end(of(boundaries, p).arrival()))
          .forEach(
              (p, after) -> {
                Boundary suspect = of(boundaries, p);
                long records =
                    (after.offset() < 0 ? proof.end(p) : after.offset()) - suspect.offset();
                long until = Math.min(closable + windows.size(), windows.end(suspect.arrival()));
                Notice.Doubt doubt =
                    records > FEW ? new Notice.Doubt(of(open, p).window(), until, records) : null;
                boundaries.put(
                    p, new Boundary(suspect.offset(), suspect.arrival(), Evidence.LOOK_UP, doubt));
              });
      return open.keySet().stream().map(this::closed).toList();
    }

    private void begin(int p, Open at, @Nullable EndOffsets witness) {
      long first = Math.max(at.offset(), of(logStarts, p));
      long last = Math.max(first, proof.end(p));
      long found = of(answers, p).offset();
      long stamp = found < 0 ? Timestamps.NONE : Timestamps.millis(of(answers, p).timestamp());
      // Where the log now starts beyond the proof's end, a later proof must meet the loss again.
      long next = Math.max(at.offset(), found < 0 ? proof.end(p) : found);
      if (witness != null) {
        // Timestamps that agree with what was seen are more exact than the moment of a probe.
        long seen = Math.max(at.offset(), witness.end(p));
        boolean agrees = Math.abs(next - seen) <= FEW + (seen - at.offset()) / 3;
        boundaries.put(p, new Boundary(agrees ? next : seen, end(at), Evidence.END_OFFSET, null));
        return;
      }
      boundaries.put(p, new Boundary(next, stamp, Evidence.LOOK_UP, null));
      if (found >= 0 && isSuspect(p, found, first, last, jumps(stamp, at))) {
        long guess = found < first ? first + lastCount.getOrDefault(p, 0L) : found;
        BoundarySearch.Log log = new BoundarySearch.Log(of(logStarts, p), last, proof.answered());
        searches.put(p, new BoundarySearch(end(at), Math.max(first, found), guess, log, tolerance));
      }
    }

    private Boundary found(int p, BoundarySearch search) {
      orderedUntil.put(p, search.orderedUntil());
      long events = search.offset() - of(open, p).offset();
      boolean undated = events > FEW && !search.believedAny();
      return new Boundary(
          search.offset(),
          search.arrival(),
          Evidence.SEARCH,
          undated ? new Notice.Doubt(of(open, p).window(), closable, events) : null);
    }

    private Closed closed(int p) {
      Open at = of(open, p);
      Boundary boundary = of(boundaries, p);
      long logStart = of(logStarts, p);
      boolean last = boundary.arrival() == Timestamps.NONE;
      // No record lies between this window and that of the record found.
      long next =
          Math.max(
              end(at), last ? closable : Math.min(closable, windows.start(boundary.arrival())));
      long lostUntil = NOTHING_LOST;
      if (logStart > at.offset()) {
        // With none left in this window, the loss reaches into that of the first record that is.
        lostUntil =
            boundary.offset() > logStart
                ? end(at)
                : windows.end(last ? proof.time() : boundary.arrival());
      }
      long held = Math.max(0, boundary.offset() - Math.max(at.offset(), logStart));
      lastCount.put(p, held);
      return new Closed(
          p,
          at.window(),
          held,
          new Open(next, boundary.offset()),
          boundary.evidence(),
          lostUntil,
          boundary.doubt());
    }
  }

  private boolean isSuspect(int partition, long found, long first, long last, boolean jumps) {
    long ordered = orderedUntil.getOrDefault(partition, 0L);
    return found < first || (last - found > FEW && (ordered == 0 || (jumps && found >= ordered)));
  }

  private boolean jumps(long stamp, Open at) {
    return stamp >= end(at) + windows.size();
  }

  private long end(Open at) {
    return at.window() + windows.size();
  }

  private static <T> T of(Map<Integer, T> byPartition, int partition) {
    return requireNonNull(byPartition.get(partition));
  }
}
