package io.hexskew.read;

import static java.util.Objects.requireNonNull;

import io.hexskew.count.BoundarySearch;
import io.hexskew.count.Timestamps;
import io.hexskew.count.Tolerance;
import io.hexskew.count.WindowOffsets;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.PartitionSampler.OffsetRange;
import io.hexskew.kafka.PartitionSampler.Read;
import io.hexskew.kafka.TopicOffsets;
import io.hexskew.model.Notice;
import io.hexskew.model.Tumbling;
import io.hexskew.read.TopicWindows.Task;
import io.hexskew.skew.ScoringConfig;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Finds the offsets at which one topic's windows end. A look-up by timestamp answers with the first
 * record that is stamped later, so one fast clock can mislead it for hours, and so can transaction
 * markers, which carry the broker's time. Answers that may have been misled are checked against the
 * records around them.
 */
final class WindowEnds {
  static final long NOTHING_LOST = Long.MIN_VALUE;

  /** So few records cannot hide anything. */
  static final int FEW = 8;

  /** Compaction may remove this many offsets before a window's end, or a quarter of the window. */
  static final int TOLERATED_GAP = 32;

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
   * A window whose end is known on all partitions.
   *
   * @param offsets empty for a window before the range
   * @param logs all offsets that these partitions hold
   * @param searched how many records had to be read to find the ends
   */
  record Found(
      WindowOffsets offsets,
      List<Closed> partitions,
      List<WindowOffsets.Range> logs,
      long searched) {}

  /**
   * The first record after a window; {@code arrival} is {@link Timestamps#NONE} if there is none.
   */
  private record Boundary(
      long offset, long arrival, Evidence evidence, Notice.@Nullable Doubt doubt) {}

  private final TopicOffsets offsets;
  private final Tumbling windows;
  private final Tolerance tolerance;
  private final long from;
  private final boolean compacted;

  /**
   * By partition, up to which offset its last check found timestamps in order; 0 where it did not.
   */
  private final Map<Integer, Long> orderedUntil = new HashMap<>();

  /** By partition, how far its last window ended after the look-up's answer. */
  private final Map<Integer, Long> lastError = new HashMap<>();

  private final Map<Integer, Long> lastCount = new HashMap<>();

  WindowEnds(KafkaAdmin admin, Split.Topic topic, ScoringConfig config) {
    offsets = admin.offsets(topic.scope().topic()).inSeconds(topic.inSeconds());
    windows = config.windows();
    tolerance = Tolerance.of(windows, config.grace());
    from = topic.range().from();
    compacted = topic.compacted();
  }

  String topic() {
    return offsets.topic();
  }

  long end(long window) {
    return window + windows.size();
  }

  long windowsBetween(long first, long until) {
    return Math.max(1, (until - Math.max(first, from)) / windows.size());
  }

  Map<TopicPartition, OffsetSpec> questions(Map<Integer, Open> open) {
    Map<TopicPartition, OffsetSpec> questions = new HashMap<>();
    open.forEach(
        (p, at) -> questions.put(new TopicPartition(topic(), p), offsets.since(end(at.window()))));
    return questions;
  }

  Map<Integer, ListOffsetsResultInfo> answers(
      CompletableFuture<Map<Integer, ListOffsetsResultInfo>> asked) {
    return offsets.await(asked, List.of(offsets.since(from)));
  }

  /** Has the partition's next answer checked. */
  void distrust(int partition) {
    orderedUntil.remove(partition);
  }

  /** Settles the end of one window on the partitions that have it open. */
  final class Check {
    private final Map<Integer, Open> open;
    private final Task task;
    private final long window;
    private final Map<Integer, ListOffsetsResultInfo> answers;
    private final Map<Integer, Long> logStarts;
    private final WindowPolicy policy;
    private final Map<Integer, Boundary> boundaries = new HashMap<>();
    private final Map<Integer, BoundarySearch> searches = new HashMap<>();

    /** On a compacted topic, whether a record is left shortly before each boundary. */
    private final Map<Integer, Boolean> survivors = new HashMap<>();

    private final List<Runnable> whenRead = new ArrayList<>();
    private long searched;

    /**
     * @param answers asked for after the task's proof; empty where its ends at the boundary suffice
     * @param logStarts asked for after those
     */
    Check(
        Map<Integer, Open> open,
        Task task,
        Map<Integer, ListOffsetsResultInfo> answers,
        Map<Integer, Long> logStarts,
        WindowPolicy policy) {
      this.open = open;
      this.task = task;
      this.answers = answers;
      this.logStarts = logStarts;
      this.policy = policy;
      window = open.values().iterator().next().window();
      EndOffsets witness = task.atBoundary().get(end(window));
      open.forEach(
          (p, at) ->
              boundaries.put(p, witness == null ? lookedUp(p, at) : witnessed(p, at, witness)));
    }

    Task task() {
      return task;
    }

    /** What to read next, once the last reads are done; nothing when all ends are found. */
    List<Read> next() {
      whenRead.forEach(Runnable::run);
      whenRead.clear();
      List<Read> reads = new ArrayList<>();
      for (int p : policy.mayRead() ? open.keySet() : Set.<Integer>of()) {
        BoundarySearch search = searches.get(p);
        if (search != null && !search.isDone()) {
          reads.add(narrow(p, search));
        } else if (compacted && !survivors.containsKey(p)) {
          reads.add(
              lookForSurvivor(p, search == null ? of(boundaries, p).offset() : search.offset()));
        }
      }
      return reads;
    }

    /** The window, on a topic of so many partitions. This call may block. */
    Found found(int partitions) {
      if (policy.mayRead()) {
        searches.forEach((p, search) -> boundaries.put(p, searched(p, search)));
      } else {
        doubtUnchecked();
      }
      List<Closed> closed = open.keySet().stream().map(this::closed).toList();
      List<WindowOffsets.Range> ranges =
          closed.stream()
              .filter(c -> c.offsets() > 0 && window >= from)
              .map(
                  c ->
                      new WindowOffsets.Range(
                          c.partition(), c.next().offset() - c.offsets(), c.next().offset()))
              .toList();
      List<WindowOffsets.Range> logs =
          open.keySet().stream()
              .map(p -> new WindowOffsets.Range(p, logStart(p), task.proof().end(p)))
              .toList();
      return new Found(
          new WindowOffsets(topic(), window, ranges, partitions), closed, logs, searched);
    }

    /** Timestamps that agree with what was seen are more exact than the moment of a probe. */
    private Boundary witnessed(int p, Open at, EndOffsets witness) {
      long seen = Math.max(at.offset(), witness.end(p));
      long next = answers.isEmpty() ? seen : answered(p, at);
      boolean agrees = Math.abs(next - seen) <= FEW + (seen - at.offset()) / 3;
      return new Boundary(agrees ? next : seen, end(window), Evidence.END_OFFSET, null);
    }

    private Boundary lookedUp(int p, Open at) {
      long found = of(answers, p).offset();
      long stamp = found < 0 ? Timestamps.NONE : Timestamps.millis(of(answers, p).timestamp());
      long first = Math.max(at.offset(), logStart(p));
      long last = Math.max(first, task.proof().end(p));
      long ordered = orderedUntil.getOrDefault(p, 0L);
      long error = lastError.getOrDefault(p, 0L);
      boolean wrongClock =
          found < first
              || (last - found > FEW && (ordered == 0 || (jumps(stamp) && found >= ordered)));
      boolean marker = last - found > FEW && (policy.hasMarkers() || error > FEW);
      if (found >= 0 && (wrongClock || marker)) {
        searches.put(
            p,
            new BoundarySearch(
                end(window),
                Math.max(first, found),
                found < first
                    ? first + lastCount.getOrDefault(p, 0L)
                    : found + (marker ? error : 0),
                new BoundarySearch.Log(logStart(p), last, task.proof().answered()),
                tolerance,
                wrongClock ? BoundarySearch.FAR : BoundarySearch.NEAR));
      }
      return new Boundary(answered(p, at), stamp, Evidence.LOOK_UP, null);
    }

    /** Where the log now starts beyond the proof's end, a later proof must meet the loss again. */
    private long answered(int p, Open at) {
      long found = of(answers, p).offset();
      return Math.max(at.offset(), found < 0 ? task.proof().end(p) : found);
    }

    private Read narrow(int p, BoundarySearch search) {
      LongArrayList positions = new LongArrayList();
      LongArrayList stamps = new LongArrayList();
      whenRead.add(() -> search.narrow(positions.toLongArray(), stamps.toLongArray()));
      searched += search.to() - search.from();
      return new Read(
          topic(),
          new OffsetRange(p, search.from(), search.to()),
          record ->
              positions.add(record.offset()) && stamps.add(Timestamps.millis(record.timestamp())));
    }

    /** Nothing tells when the writes that compaction removed came, but the records around them. */
    private Read lookForSurvivor(int p, long boundary) {
      long first = boundary - Math.max(TOLERATED_GAP, (boundary - of(open, p).offset()) / 4);
      boolean needless = first < logStart(p) || of(answers, p).offset() < 0;
      survivors.put(p, needless);
      return new Read(
          topic(),
          new OffsetRange(p, needless ? boundary : first, boundary),
          record -> {
            survivors.put(p, true);
            return false;
          });
    }

    private Boundary searched(int p, BoundarySearch search) {
      orderedUntil.put(p, search.orderedUntil());
      lastError.put(p, search.offset() - of(answers, p).offset());
      long events = search.offset() - of(open, p).offset();
      boolean undated = events > FEW && !search.believedAny();
      return new Boundary(
          search.offset(),
          search.arrival(),
          Evidence.SEARCH,
          undated ? new Notice.Doubt(window, task.closable(), events) : null);
    }

    /**
     * The records that look-ups put in a suspect answer's window may have come at any time before.
     */
    private void doubtUnchecked() {
      List<Integer> suspects =
          searches.keySet().stream()
              .filter(
                  p ->
                      of(answers, p).offset() < of(open, p).offset()
                          || jumps(of(boundaries, p).arrival()))
              .toList();
      offsets
          .firstSince(suspects, p -> windows.end(of(boundaries, p).arrival()))
          .forEach(
              (p, after) -> {
                Boundary suspect = of(boundaries, p);
                long records =
                    (after.offset() < 0 ? task.proof().end(p) : after.offset()) - suspect.offset();
                long until = Math.min(end(task.closable()), windows.end(suspect.arrival()));
                Notice.Doubt doubt =
                    records > FEW ? new Notice.Doubt(window, until, records) : null;
                boundaries.put(
                    p, new Boundary(suspect.offset(), suspect.arrival(), Evidence.LOOK_UP, doubt));
              });
    }

    private Closed closed(int p) {
      Open at = of(open, p);
      Boundary boundary = of(boundaries, p);
      boolean last = boundary.arrival() == Timestamps.NONE;
      // No record lies between this window and that of the record found.
      long next =
          Math.max(
              end(window),
              last
                  ? task.closable()
                  : Math.min(task.closable(), windows.start(boundary.arrival())));
      // With none left in this window, a loss reaches into that of the first record that is.
      long untilFound = windows.end(last ? task.proof().time() : boundary.arrival());
      long lostUntil = NOTHING_LOST;
      if (!survivors.getOrDefault(p, true)) {
        lostUntil = untilFound;
      } else if (logStart(p) > at.offset()) {
        lostUntil = boundary.offset() > logStart(p) ? end(window) : untilFound;
      }
      long held = Math.max(0, boundary.offset() - Math.max(at.offset(), logStart(p)));
      lastCount.put(p, held);
      return new Closed(
          p,
          window,
          held,
          new Open(next, boundary.offset()),
          boundary.evidence(),
          lostUntil,
          boundary.doubt());
    }

    private boolean jumps(long stamp) {
      return stamp >= end(end(window));
    }

    private long logStart(int p) {
      return logStarts.getOrDefault(p, 0L);
    }
  }

  private static <T> T of(Map<Integer, T> byPartition, int partition) {
    return requireNonNull(byPartition.get(partition));
  }
}
