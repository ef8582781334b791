package io.hexskew.read;

import static java.util.Objects.requireNonNull;

import io.hexskew.count.Cluster;
import io.hexskew.count.PartialCounts;
import io.hexskew.count.WindowOffsets;
import io.hexskew.count.WindowReading;
import io.hexskew.kafka.PartitionSampler.Read;
import io.hexskew.model.InputException;
import io.hexskew.model.Notice;
import io.hexskew.read.WindowEnds.Closed;
import io.hexskew.read.WindowEnds.Open;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * One topic's part in each phase of a {@link Turn}. It counts the windows in order, and moves on
 * only when one is counted, so a phase that fails leaves nothing to undo. One thread has it at a
 * time.
 */
final class TopicWindows {
  /**
   * What may be done in one turn.
   *
   * @param closable windows before this one are over
   * @param until windows from this one on must wait for the topic's other readers
   * @param atBoundary the first ends after each boundary, where a live job saw them
   * @param lateBefore windows before this one are late because of the limit on bytes
   */
  record Task(
      EndOffsets proof,
      long closable,
      long until,
      Map<Long, EndOffsets> atBoundary,
      long lateBefore) {}

  /**
   * @param closed where the counts leave the partitions, in order
   * @param measured records at the partitions' positions that were fetched and not counted
   */
  record Results(
      List<PartialCounts> counts,
      List<Notice> notices,
      List<Closed> closed,
      List<Cluster> measured,
      @Nullable RuntimeException failure) {}

  /** The look-up of the oldest open window's end. It may outlast a turn. */
  private record LookUp(
      Task task, CompletableFuture<Map<Integer, ListOffsetsResultInfo>> answers) {}

  private final WindowEnds ends;
  private final WindowPolicy policy;
  private final ClusterReads reads;
  private final Map<Integer, Open> open;

  private final List<PartialCounts> counts = new ArrayList<>();
  private final List<Notice> notices = new ArrayList<>();
  private final List<Closed> closed = new ArrayList<>();
  private final List<Cluster> measured = new ArrayList<>();
  private @Nullable RuntimeException failure;

  private @Nullable LookUp lookUp;
  private boolean isMeasured;
  private long lookedTwiceAt = Long.MIN_VALUE;

  TopicWindows(
      WindowEnds ends, Map<Integer, Open> open, WindowPolicy policy, RecordDecoder decoder) {
    this.ends = ends;
    this.open = new HashMap<>(open);
    this.policy = policy;
    reads = new ClusterReads(ends.topic(), decoder);
  }

  String name() {
    return ends.topic();
  }

  WindowPolicy policy() {
    return policy;
  }

  boolean hasWork(Task task) {
    return failure == null && policy.tooSmall().isEmpty() && oldestOpen() < task.until();
  }

  boolean isWaiting() {
    return lookUp != null && !lookUp.answers().isDone();
  }

  /** About how many rows of counts wait to be taken. */
  long rows() {
    return counts.stream().mapToLong(PartialCounts::rows).sum();
  }

  Results takeResults() {
    Results results =
        new Results(take(counts), take(notices), take(closed), take(measured), failure);
    failure = null;
    return results;
  }

  void failed(RuntimeException cause) {
    failure = cause;
    lookUp = null;
  }

  void readFailed(RuntimeException cause) {
    if (!(cause instanceof InputException && policy.readingRefused())) {
      failed(cause);
    }
  }

  Measuring beginMeasuring(Task task) {
    return new Measuring(task);
  }

  /** Reads what the policy wants to see before the first window, and nothing later on. */
  final class Measuring {
    private final Task task;
    private final List<WindowOffsets.Range> backlog = new ArrayList<>();
    private final List<Cluster> clusters;
    private boolean read;

    private Measuring(Task task) {
      this.task = task;
      if (!isMeasured) {
        open.forEach(
            (p, at) -> backlog.add(new WindowOffsets.Range(p, at.offset(), task.proof().end(p))));
      }
      isMeasured = true;
      clusters = policy.measure(backlog);
    }

    List<Read> next() {
      List<Read> next = read ? List.of() : reads.of(clusters);
      read = true;
      return next;
    }

    void finish() {
      if (!clusters.isEmpty()) {
        policy.measured(clusters, backlog, ends.windowsBetween(oldestOpen(), task.closable()));
        policy.tooSmall().ifPresent(cost -> measured.addAll(clusters));
      }
    }
  }

  /** Begins the look-up of the oldest open window's end, unless that is under way. */
  Map<TopicPartition, OffsetSpec> questions(Task task) {
    if (lookUp != null) {
      return Map.of();
    }
    lookUp = new LookUp(task, CompletableFuture.completedFuture(Map.of()));
    boolean known = policy.needsOnlyEnds() && task.atBoundary().containsKey(ends.end(oldestOpen()));
    return known ? Map.of() : ends.questions(due());
  }

  void await(CompletableFuture<Map<Integer, ListOffsetsResultInfo>> answers) {
    lookUp = new LookUp(requireNonNull(lookUp).task(), answers);
  }

  Map<Integer, ListOffsetsResultInfo> takeAnswers() {
    return ends.answers(requireNonNull(lookUp).answers());
  }

  WindowEnds.Check beginCheck(
      Map<Integer, ListOffsetsResultInfo> answers, Map<Integer, Long> logStarts) {
    Task task = requireNonNull(lookUp).task();
    lookUp = null;
    return ends.new Check(due(), task, answers, logStarts, policy);
  }

  Sampling beginSampling(WindowEnds.Check check) {
    return new Sampling(check.task(), check.found(open.size()));
  }

  /** Reads what the policy wants of a window whose offsets are known. */
  final class Sampling {
    private final Task task;
    private final WindowEnds.Found found;
    private final WindowReading reading;

    private Sampling(Task task, WindowEnds.Found found) {
      this.task = task;
      this.found = found;
      reading = policy.begin(found, found.offsets().window() < task.lateBefore());
    }

    List<Read> next() {
      return reads.of(reading.next());
    }

    void count() {
      List<Notice> doubts = new ArrayList<>();
      boolean lookAgain = false;
      for (Closed partition : found.partitions()) {
        Notice.Doubt doubt = partition.doubt();
        List<Notice.Doubt> own =
            doubt != null
                ? List.of(doubt)
                : policy.doubts(partition, reading, task.proof().answered());
        if (!own.isEmpty()) {
          doubts.addAll(own);
          ends.distrust(partition.partition());
          lookAgain |= partition.evidence() == WindowEnds.Evidence.LOOK_UP && doubt == null;
        }
      }
      // A search of the records may yet find the end that a wrong clock hid from the look-up.
      if (lookAgain && lookedTwiceAt < found.offsets().window()) {
        lookedTwiceAt = found.offsets().window();
        return;
      }
      counts.addAll(policy.end(found, reading));
      notices.addAll(doubts);
      closed.addAll(found.partitions());
      found.partitions().forEach(partition -> open.put(partition.partition(), partition.next()));
    }
  }

  private long oldestOpen() {
    return open.values().stream().mapToLong(Open::window).min().orElse(Long.MAX_VALUE);
  }

  /** The partitions that have the oldest window open. The others have no record in it. */
  private Map<Integer, Open> due() {
    long window = oldestOpen();
    Map<Integer, Open> due = new TreeMap<>(open);
    due.values().removeIf(at -> at.window() > window);
    return due;
  }

  private static <T> List<T> take(List<T> list) {
    List<T> taken = List.copyOf(list);
    list.clear();
    return taken;
  }
}
