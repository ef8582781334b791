package io.hexskew.flink.source;

import static java.util.Objects.requireNonNull;

import io.hexskew.count.PartialCounts;
import io.hexskew.count.SampledStretch;
import io.hexskew.count.Tolerance;
import io.hexskew.count.WindowOffsets;
import io.hexskew.count.WindowReading;
import io.hexskew.flink.source.WindowLookup.Closed;
import io.hexskew.flink.source.WindowLookup.Evidence;
import io.hexskew.flink.source.WindowLookup.Open;
import io.hexskew.kafka.PartitionSampler.OffsetRange;
import io.hexskew.kafka.PartitionSampler.Read;
import io.hexskew.kafka.TopicOffsets;
import io.hexskew.model.CountMode;
import io.hexskew.model.InputException;
import io.hexskew.model.Notice;
import io.hexskew.read.RecordDecoder;
import io.hexskew.skew.ScoringConfig;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.jspecify.annotations.Nullable;

/**
 * Counts one topic's windows in order: finds where each ends, and then reads what its {@link
 * ReadPolicy} wants of it. It asks Kafka through {@link Step}s, so that a {@link LookupTurn} can
 * serve many topics with one request. One thread has it at a time.
 */
final class TopicLookup {
  /**
   * What may be done in one turn.
   *
   * @param closable windows before this one are over
   * @param until windows from this one on must wait for the topic's other readers
   * @param atBoundary the first ends after each boundary, where a live job saw them
   * @param hurryBefore windows before this one are late because of the limit on bytes
   */
  record Task(
      EndOffsets proof,
      long closable,
      long until,
      Map<Long, EndOffsets> atBoundary,
      long hurryBefore) {}

  /** One window's counts, and where they leave its partitions. */
  record Counted(List<Closed> partitions, List<PartialCounts> counts, List<Notice> doubts) {}

  /** What a topic needs next. */
  sealed interface Step {
    /** The answers go to {@link TopicLookup#asked}. */
    record Ask(Map<Integer, OffsetSpec> questions) implements Step {}

    record Fetch(List<Read> reads) implements Step {}

    /** It has nothing under way, and can do {@code more} in this turn or not. */
    record Rest(boolean more) implements Step {}
  }

  /** A round of look-ups before it has all its answers. */
  private record Asking(
      Map<Integer, Open> open,
      Task task,
      Map<Integer, OffsetSpec> questions,
      @Nullable Map<Integer, ListOffsetsResultInfo> ends) {}

  private record Reading(WindowOffsets offsets, WindowReading plan) {}

  private final String topic;
  private final TopicOffsets offsets;
  private final ScoringConfig config;
  private final long from;
  private final WindowLookup lookup;
  private final ReadPolicy policy;
  private final RecordDecoder decoder;

  /** By partition, the first window that is not counted yet, and the first whose end is unknown. */
  private final Map<Integer, Open> uncounted;

  private final Map<Integer, Open> unbounded;

  /** The windows in between. */
  private final NavigableMap<Long, List<Closed>> bounded = new TreeMap<>();

  private final List<Counted> counted = new ArrayList<>();
  private @Nullable CompletableFuture<Map<Integer, ListOffsetsResultInfo>> answer;
  private @Nullable Asking asking;
  private WindowLookup.@Nullable Round round;
  private @Nullable Reading reading;
  private @Nullable RuntimeException failure;
  private long secondLookAt = Long.MIN_VALUE;
  private boolean mayRead = true;

  /** Windows before {@code from} are found but not counted. */
  TopicLookup(
      TopicOffsets offsets,
      ScoringConfig config,
      long from,
      Map<Integer, Open> open,
      ReadPolicy policy,
      RecordDecoder decoder) {
    this.offsets = offsets;
    this.config = config;
    this.from = from;
    this.policy = policy;
    this.decoder = decoder;
    topic = offsets.topic();
    lookup =
        new WindowLookup(offsets, config.windows(), Tolerance.of(config.windows(), config.grace()));
    uncounted = new HashMap<>(open);
    unbounded = new HashMap<>(open);
  }

  String topic() {
    return topic;
  }

  /** What it waits for before its next step; done where that is nothing. */
  CompletableFuture<?> awaited() {
    return answer == null ? CompletableFuture.completedFuture(topic) : answer;
  }

  boolean hasWork(Task task) {
    return asking != null || isWhole(bounded.firstEntry()) || !due(task).isEmpty();
  }

  boolean isSmall() {
    return policy.isSmall();
  }

  Step step(Task task) {
    if (asking != null) {
      Step more = takeAnswer(asking);
      if (more != null) {
        return more;
      }
    }
    if (round != null) {
      List<Read> reads = mayRead ? round.next() : List.of();
      if (!reads.isEmpty()) {
        return new Step.Fetch(reads);
      }
      (mayRead ? round.closed() : round.closedUnchecked()).forEach(this::bound);
      round = null;
    }
    if (reading != null || isWhole(bounded.firstEntry())) {
      return read(reading == null ? begin(task) : reading, task);
    }
    return ask(task);
  }

  void asked(CompletableFuture<Map<Integer, ListOffsetsResultInfo>> pending) {
    answer = pending;
  }

  /** Offsets that the last reads wanted are gone. In a sample they would pass for markers. */
  void expired() {
    if (reading != null) {
      startOver();
    }
  }

  /** Returns whether the topic can go on. Counting by offsets does so without the right to read. */
  boolean failed(RuntimeException cause) {
    if (mayRead
        && config.count() == CountMode.OFFSETS
        && cause instanceof InputException
        && (round != null || reading != null)) {
      mayRead = false;
      reading = null;
      return true;
    }
    failure = cause;
    startOver();
    return false;
  }

  /** The windows that have been counted since the last call. */
  List<Counted> takeCounted() {
    List<Counted> taken = List.copyOf(counted);
    counted.clear();
    return taken;
  }

  @Nullable RuntimeException takeFailure() {
    RuntimeException taken = failure;
    failure = null;
    return taken;
  }

  /** About how many rows of counts wait to be taken. */
  long rows() {
    return counted.stream()
        .flatMap(window -> window.counts().stream())
        .mapToLong(PartialCounts::rows)
        .sum();
  }

  private Map<Integer, Open> due(Task task) {
    Map<Integer, Open> due = new HashMap<>(unbounded);
    due.values().removeIf(open -> open.window() >= task.until());
    return due;
  }

  private Step ask(Task task) {
    Map<Integer, Open> due = due(task);
    if (config.count() == CountMode.OFFSETS
        && due.entrySet().removeIf(open -> boundByEnds(open.getKey(), open.getValue(), task))) {
      return new Step.Rest(true);
    }
    if (due.isEmpty()) {
      return new Step.Rest(false);
    }
    Map<Integer, OffsetSpec> questions = new HashMap<>();
    due.forEach((p, open) -> questions.put(p, lookup.question(open)));
    asking = new Asking(due, task, questions, null);
    return new Step.Ask(questions);
  }

  /** Live, the ends at two boundaries are the counts, whatever the timestamps. */
  private boolean boundByEnds(int partition, Open at, Task task) {
    long end = config.windows().end(at.window());
    EndOffsets ends = task.atBoundary().get(end);
    if (ends != null) {
      Open next = new Open(end, Math.max(at.offset(), ends.end(partition)));
      bound(
          new Closed(
              partition,
              at.window(),
              next.offset() - at.offset(),
              next,
              Evidence.END_OFFSET,
              WindowLookup.NOTHING_LOST,
              null));
    }
    return ends != null;
  }

  /** The logs' starts are asked for last, so that they show any loss that the look-ups met. */
  private @Nullable Step takeAnswer(Asking asked) {
    Map<Integer, ListOffsetsResultInfo> answers =
        offsets.await(requireNonNull(answer), asked.questions().values());
    answer = null;
    if (asked.ends() == null) {
      Map<Integer, OffsetSpec> starts = new HashMap<>();
      asked.open().keySet().forEach(p -> starts.put(p, OffsetSpec.earliest()));
      asking = new Asking(asked.open(), asked.task(), starts, answers);
      return new Step.Ask(starts);
    }
    Task task = asked.task();
    asking = null;
    round =
        lookup
        .new Round(
            asked.open(),
            task.proof(),
            task.closable(),
            task.atBoundary(),
            asked.ends(),
            TopicOffsets.offsets(answers));
    return null;
  }

  private void bound(Closed closed) {
    bounded.computeIfAbsent(closed.window(), unused -> new ArrayList<>()).add(closed);
    unbounded.put(closed.partition(), closed.next());
  }

  private boolean isWhole(Map.@Nullable Entry<Long, List<Closed>> window) {
    return window != null
        && unbounded.values().stream().allMatch(open -> open.window() > window.getKey());
  }

  private Reading begin(Task task) {
    long window = bounded.firstKey();
    List<WindowOffsets.Range> ranges =
        bounded.firstEntry().getValue().stream()
            .filter(closed -> closed.offsets() > 0 && window >= from)
            .map(
                closed ->
                    new WindowOffsets.Range(
                        closed.partition(),
                        closed.next().offset() - closed.offsets(),
                        closed.next().offset()))
            .toList();
    WindowOffsets found = new WindowOffsets(topic, window, ranges, unbounded.size());
    reading = new Reading(found, policy.begin(found, mayRead, window < task.hurryBefore()));
    return reading;
  }

  private Step read(Reading window, Task task) {
    List<SampledStretch> stretches = window.plan().next();
    if (!stretches.isEmpty()) {
      return new Step.Fetch(stretches.stream().map(this::read).toList());
    }
    reading = null;
    List<Closed> partitions = bounded.pollFirstEntry().getValue();
    List<Notice> doubts = new ArrayList<>();
    boolean again = false;
    for (Closed closed : partitions) {
      Notice.Doubt doubt = closed.doubt();
      List<Notice.Doubt> own =
          doubt != null
              ? List.of(doubt)
              : policy.doubts(closed, window.plan(), task.proof().answered());
      if (!own.isEmpty()) {
        doubts.addAll(own);
        lookup.distrust(closed.partition());
        again |= closed.evidence() == Evidence.LOOK_UP && closed.doubt() == null;
      }
    }
    // A search of the records may yet find the end that a stray gave the look-up.
    if (again && secondLookAt < window.offsets().window()) {
      secondLookAt = window.offsets().window();
      startOver();
    } else {
      policy.end(window.offsets(), window.plan());
      partitions.forEach(closed -> uncounted.put(closed.partition(), closed.next()));
      counted.add(new Counted(partitions, window.plan().counts(), doubts));
    }
    return new Step.Rest(!policy.isSmall());
  }

  private Read read(SampledStretch stretch) {
    return new Read(
        topic,
        new OffsetRange(stretch.partition(), stretch.from(), stretch.to()),
        record -> {
          decoder.decode(record, stretch.records());
          return stretch.added(record.offset());
        });
  }

  private void startOver() {
    answer = null;
    asking = null;
    round = null;
    reading = null;
    bounded.clear();
    unbounded.putAll(uncounted);
  }
}
