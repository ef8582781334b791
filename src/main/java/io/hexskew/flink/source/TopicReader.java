package io.hexskew.flink.source;

import io.hexskew.count.LocalAggregator;
import io.hexskew.count.PartialCounts;
import io.hexskew.flink.message.Message;
import io.hexskew.flink.message.Progress;
import io.hexskew.flink.message.TopicWatermark;
import io.hexskew.kafka.FetchBudget;
import io.hexskew.kafka.KafkaErrors;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.launch.spec.TopicSpec;
import io.hexskew.model.CountMode;
import io.hexskew.model.InputException;
import io.hexskew.model.Notice;
import io.hexskew.model.Tumbling;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.IntPredicate;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One reader's share of one topic: whether it can be read, how far it may run ahead, and what has
 * been counted since the last handover. Trouble stalls it, and no other topic.
 */
final class TopicReader {
  private static final Logger LOG = LoggerFactory.getLogger(TopicReader.class);
  private static final long BACKFILL_PATIENCE = Duration.ofMinutes(5).toMillis();
  private static final long NEVER = Long.MAX_VALUE;

  /** Clients retry a broker at least this often, so by then their backlog is on its way. */
  private static final long RECONNECTION = 10_000;

  /**
   * An answer may take this long, or the grace if that is longer, without counting as an outage.
   */
  private static final long SLOW = 3_000;

  private final String topic;
  private final KafkaInput input;
  private final FetchBudget budget;
  private final TopicSpec options;
  private final Tumbling windows;
  private final long grace;
  private final LocalAggregator counts = new LocalAggregator();
  private final List<Notice> notices = new ArrayList<>();
  private final AssignedSplits splits;

  /** Counts that came ready-made, and are not in {@code counts}. */
  private final List<PartialCounts> packed = new ArrayList<>();

  /** Present while a sampled topic's windows are so small that all their records are read. */
  private @Nullable WholeReading whole;

  private @Nullable EndOffsets latest;

  private @Nullable CompletableFuture<EndOffsets> probing;
  private long nextProbe;
  private @Nullable EndOffsets proof;

  /** Right after an outage producers still hold records from all of it, so ends prove nothing. */
  private long provesFrom;

  private boolean interrupted;
  private boolean readable;

  /** Rises whenever whoever reads the partitions must take them up anew. */
  private int epoch;

  private long troubleSince = NEVER;
  private String trouble = "";
  private long slowestReader = TopicWatermark.NONE;
  private @Nullable Progress handed;

  TopicReader(PartitionSplit.Topic start, KafkaInput input, FetchBudget budget) {
    this.input = input;
    this.budget = budget;
    topic = start.scope().topic();
    options = input.options().of(topic);
    windows = options.scoring().windows();
    grace = options.scoring().grace().toMillis();
    splits = new AssignedSplits(start, options.scoring(), counts, notices::add);
    notices.add(new Notice.Opened(start.scope()));
  }

  void add(PartitionSplit split) {
    splits.add(split);
    if (split.pastDay() != null) {
      notices.add(split.pastDay());
    }
    // Ends that were asked for without this split do not cover it.
    probing = null;
    nextProbe = 0;
    proof = null;
    setReadable(false);
  }

  String topic() {
    return topic;
  }

  TopicSpec options() {
    return options;
  }

  AssignedSplits splits() {
    return splits;
  }

  LocalAggregator counts() {
    return counts;
  }

  void add(List<PartialCounts> ready) {
    packed.addAll(ready);
  }

  /** About how many rows of counts the next handover has. */
  long rows() {
    return counts.rows() + packed.stream().mapToLong(PartialCounts::rows).sum();
  }

  /** Whether every record is read at present, rather than offsets and a sample. */
  boolean readsRecords() {
    return options.scoring().count() == CountMode.RECORDS || whole != null;
  }

  /** Whether the limit on bytes a second applies. */
  boolean isLimited() {
    return options.scoring().count() != CountMode.RECORDS;
  }

  void readWhole() {
    whole = new WholeReading(splits.cursors().size());
    epoch++;
  }

  void decoded(int records, long bytes) {
    if (whole != null) {
      whole.decoded(records, bytes);
    }
  }

  /**
   * The windows before this time are overdue, and the limit on bytes is why. History that a live
   * job was asked to catch up on is never overdue.
   */
  long overdueBefore(long now) {
    Instant launched = options.scoring().launched();
    boolean applies =
        launched != null
            && splits.oldestOpen() >= launched.toEpochMilli()
            && budget.wasExhaustedSince(now - windows.size());
    return applies ? now - grace - 2 * windows.size() : Long.MIN_VALUE;
  }

  void notice(Notice notice) {
    notices.add(notice);
  }

  /** The latest ends that may close windows. */
  @Nullable EndOffsets proof() {
    return proof;
  }

  boolean isReadable() {
    return readable;
  }

  int epoch() {
    return epoch;
  }

  boolean isFinished() {
    return splits.oldestOpen() >= splits.range().to();
  }

  /**
   * Partitions whose oldest open window is later than this wait for the others, which bounds state.
   */
  long limit() {
    long own = splits.oldestOpen();
    if (slowestReader == TopicWatermark.NONE) {
      slowestReader = own;
    }
    boolean alone = splits.ids().size() == splits.topic().splits();
    return Math.min(
        (alone ? own : Math.min(own, slowestReader)) + splits.topic().lead(),
        splits.range().to() - 1);
  }

  /** No reader of the topic has an older window open. */
  void slowestReaderAt(long floor) {
    slowestReader = floor;
  }

  /** When to ask for the ends again; never while an answer is awaited. */
  long nextProbe() {
    return probing != null || isFinished() ? NEVER : nextProbe;
  }

  boolean isProbing() {
    return probing != null;
  }

  IntPredicate owned() {
    Set<Integer> ids = splits.ids();
    int count = splits.topic().splits();
    return partition -> ids.contains(partition % count);
  }

  /** Probes come at each window's end, when its grace is over, and now and then in between. */
  void probing(CompletableFuture<EndOffsets> answer, long now) {
    probing = answer;
    long interval = Math.max(100, Math.min(windows.size() / 10, 5_000));
    nextProbe =
        Math.min(
            new Tumbling(interval).end(now),
            Math.min(windows.end(now), windows.end(now - grace) + grace));
  }

  /** Takes in the answer to the last probe, if it has come. */
  void takeProbe(long now) {
    if (probing == null || !probing.isDone()) {
      return;
    }
    CompletableFuture<EndOffsets> answer = probing;
    probing = null;
    try {
      follow(answer.join());
    } catch (CompletionException e) {
      interrupted = !KafkaErrors.isMissingTopic(e);
      if (!interrupted) {
        splits.missing();
      }
      stall(e, now);
    }
  }

  /** Stops reading until a later probe succeeds. A backfill does not wait for ever. */
  void stall(RuntimeException cause, long now) {
    RuntimeException explained = KafkaErrors.explain(cause, input.access(), "read topic " + topic);
    String message = String.valueOf(explained.getMessage());
    troubleSince = Math.min(troubleSince, now);
    setReadable(false);
    if (!input.live()
        && (explained instanceof InputException || now - troubleSince > BACKFILL_PATIENCE)) {
      if (input.topics().isOneNamedTopic()) {
        throw new SuppressRestartsException(explained);
      }
      notices.add(new Notice.Abandoned(message));
      splits.abandon();
    } else if (!message.equals(trouble)) {
      trouble = message;
      LOG.warn("{} Its windows wait.", message);
      if (KafkaErrors.isMissingTopic(cause)) {
        notices.add(new Notice.Missing(now));
      }
    }
  }

  boolean wantsHandover() {
    return !notices.isEmpty() || (whole != null && whole.wantsCounts());
  }

  boolean hasAdvanced() {
    return handed == null || splits.oldestOpen() > handed.floor();
  }

  /**
   * Moves all that is new into a handover: notices first, as they bear on the windows that then
   * close.
   */
  void handOver(int reader, long now, Handover into) {
    notices.forEach(notice -> into.messages().add(new Message.Noticed(topic, notice)));
    notices.clear();
    List<PartialCounts> drained = counts.drain();
    sampleIfOutgrown(drained, now);
    packed.addAll(drained);
    packed.forEach(rows -> into.messages().add(new Message.Counted(topic, rows)));
    packed.clear();
    Progress progress = splits.progress(reader);
    if (!progress.equals(handed)) {
      handed = progress;
      into.progress().put(topic, progress);
      Message.Progressed.inEveryBucket(topic, progress).forEach(into.messages()::add);
      if (readable && troubleSince != NEVER) {
        LOG.info("Topic {} can be read again.", topic);
        troubleSince = NEVER;
        trouble = "";
      }
    }
    into.splits().addAll(splits.snapshot());
  }

  private void sampleIfOutgrown(List<PartialCounts> drained, long now) {
    if (whole == null) {
      return;
    }
    boolean outgrown =
        whole.isOutgrownBy(drained, splits.oldestOpen())
            && (input.live() || !whole.isSmallBacklog(backlog()));
    if (outgrown || splits.oldestOpen() < overdueBefore(now)) {
      splits.cursors().forEach(PartitionCursor::rewind);
      whole = null;
      epoch++;
    }
  }

  /** The offsets that were unread at the last probe. */
  private long backlog() {
    Map<Integer, Long> ends = latest == null ? Map.of() : latest.ends();
    return splits.cursors().stream()
        .mapToLong(c -> Math.max(0, ends.getOrDefault(c.partition().partition(), 0L) - c.offset()))
        .sum();
  }

  private void follow(EndOffsets ends) {
    if (splits.isOutdated(ends)) {
      return;
    }
    if (interrupted || ends.answered() - ends.time() > Math.max(grace, SLOW)) {
      provesFrom = ends.answered() + Math.max(grace, RECONNECTION);
      interrupted = false;
    }
    boolean proves = !input.live() || ends.time() >= provesFrom;
    if (splits.follow(ends, proves)) {
      proof = null;
      epoch++;
    }
    if (proves) {
      proof = ends;
    }
    boolean first = latest == null;
    latest = ends;
    if (first
        && options.scoring().count() == CountMode.SAMPLE
        && new WholeReading(ends.partitions()).isSmallBacklog(backlog())) {
      readWhole();
    }
    setReadable(true);
  }

  private void setReadable(boolean now) {
    epoch += readable == now ? 0 : 1;
    readable = now;
  }
}
