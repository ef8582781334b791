package io.hexskew.flink.source;

import io.hexskew.flink.message.TopicWatermark;
import io.hexskew.flink.source.EnumeratorState.Counting;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.model.InputException;
import io.hexskew.preflight.PlacementWatch;
import io.hexskew.preflight.TopicStart;
import io.hexskew.read.Split;
import io.hexskew.skew.ScoringConfig;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Adds and drops topics, assigns their splits, and tells each reader how far the others have got.
 * Readers find added partitions by themselves.
 */
final class TopicEnumerator implements SplitEnumerator<PartitionSplit, EnumeratorState> {
  private static final Logger LOG = LoggerFactory.getLogger(TopicEnumerator.class);
  private static final Duration DISCOVERY_INTERVAL = Duration.ofSeconds(15);

  /**
   * A deleted topic that a pattern had found is followed for this long, in case it is made again.
   */
  static final Duration GONE_FOR_GOOD = Duration.ofMinutes(1);

  private final SplitEnumeratorContext<PartitionSplit> context;
  private final KafkaInput input;
  private final TopicDiscovery discovery;
  private final Clock clock;

  /** Discovery reads this on its own thread. */
  private final Map<String, Counting> topics = new ConcurrentHashMap<>();

  private final List<PartitionSplit> unassigned;
  private final Map<String, TopicWatermark> watermarks = new HashMap<>();

  private final Map<String, Long> missingSince = new HashMap<>();

  /** Why each of these topics could not be taken on. */
  private final Map<String, String> waiting = new HashMap<>();

  /** A reader that restarts from a checkpoint may have lost the latest of these. */
  private final Map<String, SourceEvents.Placed> placed = new HashMap<>();

  private boolean finished;

  /**
   * {@code checked} are topics that passed their checks at launch. Restored state wins over them.
   */
  TopicEnumerator(
      SplitEnumeratorContext<PartitionSplit> context,
      KafkaInput input,
      EnumeratorState state,
      List<TopicStart> checked,
      TopicDiscovery discovery,
      Clock clock) {
    this.context = context;
    this.input = input;
    this.discovery = discovery;
    this.clock = clock;
    topics.putAll(state.topics());
    topics.keySet().removeIf(topic -> !input.topics().includes(topic));
    unassigned = new ArrayList<>(state.unassigned());
    finished = state.finished();
    checked.forEach(this::add);
  }

  /** State that does not fit is refused here: a failure while restoring leaves the job hanging. */
  @Override
  public void start() {
    new TreeMap<>(topics).forEach(this::requireUnchanged);
    if (input.live()) {
      long window = input.options().defaults().scoring().windows().size();
      context.callAsync(
          () -> discovery.discover(Set.copyOf(topics.keySet()), clock.instant()),
          this::discovered,
          0,
          Math.min(window, DISCOVERY_INTERVAL.toMillis()));
    }
  }

  @Override
  public void addReader(int reader) {
    assign();
    waiting.keySet().forEach(this::showAsStalled);
    placed.values().forEach(event -> context.sendEventToSourceReader(reader, event));
    if (finished) {
      context.sendEventToSourceReader(reader, new SourceEvents.Finish());
    }
  }

  @Override
  public void addSplitsBack(List<PartitionSplit> splits, int reader) {
    unassigned.addAll(splits);
    // Every reader feeds every merge task, so all restart together, and from the last checkpoint.
    watermarks.clear();
    finished = false;
  }

  @Override
  public void handleSourceEvent(int reader, SourceEvent event) {
    Map<String, Long> floors = new HashMap<>();
    ((SourceEvents.Reached) event)
        .progress()
        .forEach(
            (topic, progress) -> {
              if (!topics.containsKey(topic)) {
                context.sendEventToSourceReader(reader, new SourceEvents.Drop(topic));
                return;
              }
              TopicWatermark watermark =
                  watermarks.computeIfAbsent(topic, unused -> new TopicWatermark());
              if (watermark.advance(progress)) {
                floors.put(topic, watermark.floor());
              }
            });
    if (!floors.isEmpty()) {
      tellAll(new SourceEvents.Slowest(floors));
      if (!input.live() && topics.entrySet().stream().allMatch(this::isAtEnd)) {
        finished = true;
        tellAll(new SourceEvents.Finish());
      }
    }
  }

  @Override
  public EnumeratorState snapshotState(long checkpoint) {
    return new EnumeratorState(new TreeMap<>(topics), List.copyOf(unassigned), finished);
  }

  @Override
  public void handleSplitRequest(int reader, @Nullable String host) {}

  @Override
  public void close() {
    discovery.close();
  }

  private void discovered(TopicDiscovery.@Nullable Found found, @Nullable Throwable failure) {
    if (found == null) {
      LOG.warn(
          "New topics cannot be found for now. {}", failure == null ? "" : failure.getMessage());
      return;
    }
    found.checked().passed().values().forEach(this::add);
    assign();
    found
        .checked()
        .refused()
        .forEach((topic, problem) -> await(topic, String.valueOf(problem.getMessage())));
    for (PlacementWatch.Update update : found.placed()) {
      SourceEvents.Placed event = new SourceEvents.Placed(update);
      placed.put(update.topic(), event);
      tellAll(event);
    }
    long now = clock.millis();
    missingSince.keySet().removeAll(found.topics());
    for (String topic : List.copyOf(topics.keySet())) {
      if (!found.topics().contains(topic)
          && now - missingSince.computeIfAbsent(topic, unused -> now) >= GONE_FOR_GOOD.toMillis()) {
        drop(topic);
      }
    }
    List.copyOf(waiting.keySet()).stream()
        .filter(topic -> !found.topics().contains(topic))
        .forEach(this::drop);
  }

  private void add(TopicStart start) {
    String topic = start.scope().topic();
    ScoringConfig scoring = input.options().of(topic).scoring();
    if (!topics.containsKey(topic)) {
      List<PartitionSplit> splits =
          Split.opening(start, scoring.windows(), scoring.count()).stream()
              .map(PartitionSplit::of)
              .toList();
      topics.put(topic, Counting.of(scoring, splits.get(0).topic().range().to()));
      waiting.remove(topic);
      unassigned.addAll(splits);
      // A backfill's summary says all this.
      if (input.live()) {
        LOG.info(
            "Judging topic {} from {}. {}",
            topic,
            start.scope().from(),
            String.join(" ", start.scope().notes()));
      }
    }
  }

  private boolean isAtEnd(Map.Entry<String, Counting> topic) {
    TopicWatermark watermark = watermarks.get(topic.getKey());
    return watermark != null && watermark.floor() >= topic.getValue().to();
  }

  private void await(String topic, String problem) {
    if (!topics.containsKey(topic) && !problem.equals(waiting.put(topic, problem))) {
      LOG.warn("No verdict on {}. {}", topic, problem);
      showAsStalled(topic);
    }
  }

  private void showAsStalled(String topic) {
    if (context.registeredReaders().containsKey(readerOf(topic, 0))) {
      context.sendEventToSourceReader(readerOf(topic, 0), new SourceEvents.Waiting(topic));
    }
  }

  private void drop(String topic) {
    topics.remove(topic);
    waiting.remove(topic);
    placed.remove(topic);
    missingSince.remove(topic);
    watermarks.remove(topic);
    unassigned.removeIf(split -> split.topicName().equals(topic));
    tellAll(new SourceEvents.Drop(topic));
  }

  private void assign() {
    Map<Integer, List<PartitionSplit>> assignments = new HashMap<>();
    unassigned.removeIf(
        split -> {
          int reader = readerOf(split.topicName(), split.id());
          return context.registeredReaders().containsKey(reader)
              && assignments.computeIfAbsent(reader, unused -> new ArrayList<>()).add(split);
        });
    if (!assignments.isEmpty()) {
      context.assignSplits(new SplitsAssignment<>(assignments));
    }
  }

  private int readerOf(String topic, int split) {
    return Math.floorMod((long) topic.hashCode() + split, context.currentParallelism());
  }

  private void tellAll(SourceEvent event) {
    context
        .registeredReaders()
        .keySet()
        .forEach(reader -> context.sendEventToSourceReader(reader, event));
  }

  private void requireUnchanged(String topic, Counting saved) {
    try {
      saved.requireFits(topic, input.options().of(topic).scoring());
    } catch (InputException e) {
      throw new SuppressRestartsException(e);
    }
  }
}
