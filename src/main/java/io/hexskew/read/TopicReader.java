package io.hexskew.read;

import io.hexskew.count.LocalAggregator;
import io.hexskew.count.PartialCounts;
import io.hexskew.count.SampleCost;
import io.hexskew.kafka.FetchBudget;
import io.hexskew.kafka.KafkaErrors;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.launch.spec.TopicSpec;
import io.hexskew.model.CountMode;
import io.hexskew.model.InputException;
import io.hexskew.model.Notice;
import io.hexskew.model.Placing;
import io.hexskew.model.Scope;
import io.hexskew.model.Tumbling;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One reader's share of one topic: whether it can be read, how far it may run ahead, and what has
 * been counted since the last handover. A failure pauses this topic and no other.
 */
final class TopicReader {
  private static final Logger LOG = LoggerFactory.getLogger(TopicReader.class);
  private static final long BACKFILL_PATIENCE = Duration.ofMinutes(5).toMillis();
  private static final long NEVER = Long.MAX_VALUE;
  private static final long UNKNOWN = Long.MIN_VALUE;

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

  private final ProbeSchedule probes;

  /** Present while a sampled topic's windows are so small that all their records are read. */
  private @Nullable SmallWindowWatch whole;

  /** What was known of a sample's cost when the windows last outgrew that. */
  private @Nullable SampleCost sampleCost;

  private @Nullable EndOffsets latest;
  private @Nullable EndOffsets proof;
  private boolean readable;

  /** Rises whenever whoever reads the partitions must take them up anew. */
  private int epoch;

  private long troubleSince = NEVER;
  private String trouble = "";
  private long slowestReader = UNKNOWN;
  private OptionalLong handedFloor = OptionalLong.empty();

  TopicReader(Split.Topic start, KafkaInput input, FetchBudget budget) {
    this.input = input;
    this.budget = budget;
    topic = start.scope().topic();
    options = input.options().of(topic);
    windows = options.scoring().windows();
    grace = options.scoring().grace().toMillis();
    probes = new ProbeSchedule(options.scoring(), input.parallelism());
    splits = new AssignedSplits(start, options.scoring(), counts, notices::add);
    notices.add(new Notice.Opened(start.scope()));
  }

  void add(Split split) {
    splits.add(split);
    if (split.pastDay() != null) {
      notices.add(split.pastDay());
    }
    // Ends that were asked for without this split do not cover it.
    probes.restart();
    handedFloor = OptionalLong.empty();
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

  /** How the topic is counted at present. */
  CountMode mode() {
    CountMode asked = options.scoring().count();
    if (splits.topic().compacted()) {
      return asked == CountMode.RECORDS ? CountMode.SAMPLE : asked;
    }
    return whole == null ? asked : CountMode.RECORDS;
  }

  Optional<SampleCost> sampleCost() {
    return Optional.ofNullable(sampleCost);
  }

  /** Whether the limit on bytes a second applies. */
  boolean isLimited() {
    return options.scoring().count() != CountMode.RECORDS;
  }

  void readWhole(SampleCost cost) {
    whole = new SmallWindowWatch(cost);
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

  /** From now on, counts records by what a new sample showed to place them. */
  void placed(Scope.@Nullable Keying keys, Placing placing) {
    Scope before = splits.topic().scope();
    splits.rescope(before.placed(keys, placing));
    epoch += Objects.equals(before.placing().placedBy(), placing.placedBy()) ? 0 : 1;
    notices.add(new Notice.Placed(placing));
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
    if (slowestReader == UNKNOWN) {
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
    return isFinished() ? NEVER : probes.due();
  }

  ProbeSchedule probes() {
    return probes;
  }

  IntPredicate owned() {
    Set<Integer> ids = splits.ids();
    int count = splits.topic().splits();
    return partition -> ids.contains(partition % count);
  }

  /** Takes in the answer to the last probe, if it has come. */
  void takeProbe(long now) {
    try {
      probes.take().ifPresent(this::follow);
    } catch (CompletionException e) {
      if (KafkaErrors.isMissingTopic(e)) {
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
        throw new UnreadableTopicException(explained);
      }
      notices.add(new Notice.Abandoned(message));
      splits.abandon();
    } else if (!message.equals(trouble)) {
      trouble = message;
      LOG.warn("{} This topic is paused until that is fixed.", message);
      if (KafkaErrors.isMissingTopic(cause)) {
        notices.add(new Notice.Missing(now));
      }
    }
  }

  boolean wantsHandover() {
    return !notices.isEmpty() || (whole != null && whole.wantsCounts());
  }

  boolean hasAdvanced() {
    return handedFloor.isEmpty() || splits.oldestOpen() > handedFloor.getAsLong();
  }

  /** All that is new since the last call. */
  Handover.Update handOver(long now) {
    List<PartialCounts> drained = counts.drain();
    sampleIfOutgrown(drained, now);
    packed.addAll(drained);
    OptionalLong floor = OptionalLong.of(splits.oldestOpen());
    boolean moved = !floor.equals(handedFloor);
    handedFloor = floor;
    if (moved && readable && troubleSince != NEVER) {
      LOG.info("Topic {} can be read again.", topic);
      troubleSince = NEVER;
      trouble = "";
    }
    Handover.Update update =
        new Handover.Update(
            topic,
            List.copyOf(notices),
            List.copyOf(packed),
            splits.snapshot(),
            moved ? floor : OptionalLong.empty());
    notices.clear();
    packed.clear();
    return update;
  }

  private void sampleIfOutgrown(List<PartialCounts> drained, long now) {
    if (whole == null) {
      return;
    }
    boolean outgrown =
        whole.isOutgrownBy(drained, splits.oldestOpen())
            && (input.live() || whole.isWorthSampling(backlog()));
    if (outgrown || splits.oldestOpen() < overdueBefore(now)) {
      splits.cursors().forEach(PartitionCursor::rewind);
      sampleCost = whole.cost();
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
    boolean proves = probes.proves(ends);
    if (splits.follow(ends, proves)) {
      proof = null;
      epoch++;
    }
    if (proves) {
      proof = ends;
    }
    boolean first = latest == null;
    latest = ends;
    SampleCost typical = SampleCost.typical(ends.partitions());
    if (first
        && options.scoring().count() == CountMode.SAMPLE
        && !splits.topic().compacted()
        && new SmallWindowWatch(typical).isSmallBacklog(backlog())) {
      readWhole(typical);
    }
    setReadable(true);
  }

  private void setReadable(boolean now) {
    epoch += readable == now ? 0 : 1;
    readable = now;
  }
}
