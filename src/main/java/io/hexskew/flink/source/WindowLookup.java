package io.hexskew.flink.source;

import static java.util.Objects.requireNonNull;

import io.hexskew.count.BoundarySearch;
import io.hexskew.count.Timestamps;
import io.hexskew.count.Tolerance;
import io.hexskew.kafka.PartitionSampler;
import io.hexskew.kafka.TopicOffsets;
import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import io.hexskew.model.Notice;
import io.hexskew.model.Tumbling;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.jspecify.annotations.Nullable;

/**
 * Finds where one topic's past windows end, by look-ups. One fast clock can answer those for hours,
 * so the first answer, any that jumps ahead and any after a stray are checked against a few
 * records. Its calls block.
 */
final class WindowLookup {
  static final long NOTHING_LOST = Long.MIN_VALUE;

  /** So few records cannot hide anything. */
  private static final int FEW = 8;

  /** A partition's oldest open window, and the offset at which that starts. */
  record Open(long window, long offset) {}

  /** One partition's {@code events} in a window, and what is open after it. */
  record Closed(
      int partition,
      long window,
      long events,
      Open next,
      long lostUntil,
      Notice.@Nullable Doubt doubt) {}

  /**
   * The first record after a window: {@code arrival} is {@link Timestamps#NONE} where there is
   * none.
   */
  private record Boundary(long offset, long arrival, Notice.@Nullable Doubt doubt) {}

  private final TopicOffsets offsets;
  private final Tumbling windows;
  private final Tolerance tolerance;

  /** By partition, as of its last check; 0 where that met a stray. */
  private final Map<Integer, Long> orderedUntil = new HashMap<>();

  private final Map<Integer, Long> lastCount = new HashMap<>();
  private boolean mayRead = true;

  WindowLookup(TopicOffsets offsets, Tumbling windows, Tolerance tolerance) {
    this.offsets = offsets;
    this.windows = windows;
    this.tolerance = tolerance;
  }

  /**
   * Closes one window of each of these partitions, and the empty ones after it up to {@code
   * closable}.
   */
  List<Closed> close(
      Map<Integer, Open> open, EndOffsets proof, long closable, PartitionSampler sampler) {
    Map<Integer, ListOffsetsResultInfo> answers =
        offsets.firstSince(open.keySet(), p -> end(of(open, p)));
    Map<Integer, Long> logStarts = offsets.earliest(open.keySet());
    Map<Integer, Boundary> boundaries = new HashMap<>();
    Map<Integer, BoundarySearch> searches = new HashMap<>();
    open.forEach(
        (p, at) -> {
          long first = Math.max(at.offset(), of(logStarts, p));
          long last = Math.max(first, proof.end(p));
          long found = of(answers, p).offset();
          long stamp = found < 0 ? Timestamps.NONE : Timestamps.millis(of(answers, p).timestamp());
          // Where the log now starts beyond the proof's end, a later proof must meet the loss
          // again.
          long next = Math.max(at.offset(), found < 0 ? proof.end(p) : found);
          boundaries.put(p, new Boundary(next, stamp, null));
          if (found >= 0 && isSuspect(p, found, first, last, jumps(stamp, at))) {
            long guess = found < first ? first + lastCount.getOrDefault(p, 0L) : found;
            BoundarySearch.Log log =
                new BoundarySearch.Log(of(logStarts, p), last, proof.answered());
            searches.put(
                p, new BoundarySearch(end(at), Math.max(first, found), guess, log, tolerance));
          }
        });
    if (search(searches, sampler)) {
      searches.forEach((p, search) -> boundaries.put(p, found(p, search, of(open, p), closable)));
    } else {
      searches
          .keySet()
          .removeIf(
              p ->
                  of(answers, p).offset() >= of(open, p).offset()
                      && !jumps(of(boundaries, p).arrival(), of(open, p)));
      doubt(searches.keySet().stream().toList(), open, boundaries, proof, closable);
    }
    List<Closed> closed = new ArrayList<>();
    open.forEach(
        (p, at) -> closed.add(closed(p, at, of(boundaries, p), of(logStarts, p), proof, closable)));
    return closed;
  }

  private boolean isSuspect(int partition, long found, long first, long last, boolean jumps) {
    long ordered = orderedUntil.getOrDefault(partition, 0L);
    return found < first || (last - found > FEW && (ordered == 0 || (jumps && found >= ordered)));
  }

  private boolean jumps(long stamp, Open at) {
    return stamp >= end(at) + windows.size();
  }

  /**
   * Runs the searches to their ends, all partitions at once. Returns false where reading is not
   * allowed.
   */
  private boolean search(Map<Integer, BoundarySearch> searches, PartitionSampler sampler) {
    Map<Integer, BoundarySearch> going = new HashMap<>(searches);
    going.values().removeIf(BoundarySearch::isDone);
    try {
      while (mayRead && !going.isEmpty()) {
        narrow(going, sampler);
        going.values().removeIf(BoundarySearch::isDone);
      }
    } catch (InputException refused) {
      mayRead = false;
    }
    return mayRead;
  }

  private void narrow(Map<Integer, BoundarySearch> searches, PartitionSampler sampler) {
    Map<Integer, LongArrayList> positions = columns(searches);
    Map<Integer, LongArrayList> stamps = columns(searches);
    List<PartitionSampler.Stretch> stretches = new ArrayList<>();
    searches.forEach(
        (p, search) -> stretches.add(new PartitionSampler.Stretch(p, search.from(), search.to())));
    boolean whole =
        sampler.read(
            offsets.topic(),
            stretches,
            record ->
                of(positions, record.partition()).add(record.offset())
                    && of(stamps, record.partition()).add(Timestamps.millis(record.timestamp())));
    if (!whole) {
      throw new FailureException(
          "Cannot read topic " + offsets.topic() + ": a broker did not answer in time.");
    }
    searches.forEach(
        (p, search) -> search.narrow(of(positions, p).toLongArray(), of(stamps, p).toLongArray()));
  }

  private Boundary found(int partition, BoundarySearch search, Open at, long closable) {
    orderedUntil.put(partition, search.orderedUntil());
    long events = search.offset() - at.offset();
    boolean undated = events > FEW && !search.believedAny();
    return new Boundary(
        search.offset(),
        search.arrival(),
        undated ? new Notice.Doubt(at.window(), closable, events) : null);
  }

  /**
   * The records that look-ups put in a suspect answer's window may have come at any time before.
   */
  private void doubt(
      List<Integer> suspects,
      Map<Integer, Open> open,
      Map<Integer, Boundary> boundaries,
      EndOffsets proof,
      long closable) {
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
              boundaries.put(p, new Boundary(suspect.offset(), suspect.arrival(), doubt));
            });
  }

  private Closed closed(
      int partition, Open at, Boundary boundary, long logStart, EndOffsets proof, long closable) {
    boolean last = boundary.arrival() == Timestamps.NONE;
    // No record lies between this window and that of the record found.
    long next =
        Math.max(end(at), last ? closable : Math.min(closable, windows.start(boundary.arrival())));
    long lostUntil = NOTHING_LOST;
    if (logStart > at.offset()) {
      // With none left in this window, the loss reaches into that of the first record that is.
      lostUntil =
          boundary.offset() > logStart
              ? end(at)
              : windows.end(last ? proof.time() : boundary.arrival());
    }
    long events = Math.max(0, boundary.offset() - Math.max(at.offset(), logStart));
    lastCount.put(partition, events);
    return new Closed(
        partition,
        at.window(),
        events,
        new Open(next, boundary.offset()),
        lostUntil,
        boundary.doubt());
  }

  private long end(Open at) {
    return at.window() + windows.size();
  }

  private static Map<Integer, LongArrayList> columns(Map<Integer, BoundarySearch> searches) {
    return searches.keySet().stream().collect(Collectors.toMap(p -> p, p -> new LongArrayList()));
  }

  private static <T> T of(Map<Integer, T> byPartition, int partition) {
    return requireNonNull(byPartition.get(partition));
  }
}
