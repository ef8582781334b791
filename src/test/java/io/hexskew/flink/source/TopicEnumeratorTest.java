package io.hexskew.flink.source;

import static io.hexskew.testing.History.minute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hexskew.flink.message.Progress;
import io.hexskew.flink.state.JsonSerializer;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.model.InputException;
import io.hexskew.preflight.Preflight;
import io.hexskew.preflight.TopicStart;
import io.hexskew.testing.Cli;
import io.hexskew.testing.History;
import io.hexskew.testing.Inputs;
import io.hexskew.testing.SetClock;
import io.hexskew.testing.Starts;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import org.apache.flink.api.connector.source.ReaderInfo;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.mocks.MockSplitEnumeratorContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TopicEnumeratorTest {
  private static final List<String> FLAGS =
      Cli.words("--bootstrap-servers", "localhost:1", History.MINUTES);

  private final SetClock clock = new SetClock(minute(0));
  private final Set<String> cluster = new HashSet<>();
  private final Set<String> broken = new HashSet<>();
  private MockSplitEnumeratorContext<PartitionSplit> context;
  private TopicEnumerator enumerator;
  private Duration discoveryPeriod;

  @AfterEach
  void closeContext() throws Exception {
    context.close();
  }

  @Test
  void aTopicThatIsMadeLaterIsAssignedOnceAndEvenly() throws Throwable {
    start(watch("--topic-pattern", ".*", "--count", "records"), EnumeratorState.EMPTY);
    cluster.addAll(List.of("rides", "_schemas", "hexskew-alerts"));

    discover();
    discover();

    assertThat(List.of(assigned(0), assigned(1)))
        .containsExactlyInAnyOrder(List.of("rides/0", "rides/2"), List.of("rides/1", "rides/3"));
  }

  @Test
  void byDefaultItLooksForNewTopicsEveryFifteenSeconds() throws Exception {
    start(
        Inputs.watch(History.START, "--bootstrap-servers", "localhost:1", "--topic-pattern", ".*"),
        EnumeratorState.EMPTY);

    assertThat(discoveryPeriod).hasSeconds(15);
  }

  @Test
  void aSampledTopicHasOneReader() throws Throwable {
    start(watch("--topic-pattern", ".*"), EnumeratorState.EMPTY);
    cluster.add("rides");

    discover();

    assertThat(List.of(assigned(0), assigned(1)))
        .containsExactlyInAnyOrder(List.of("rides/0"), List.of());
  }

  @Test
  void aTopicThatFailsItsChecksShowsAsStalledAndIsTriedAgain() throws Throwable {
    start(watch("--topic", "good", "--topic", "bad"), EnumeratorState.EMPTY);
    broken.add("bad");

    discover();
    assertThat(enumerator.snapshotState(1).topics()).containsOnlyKeys("good");
    assertThat(sent()).containsExactly(new SourceEvents.Waiting("bad"));

    broken.clear();
    discover();
    assertThat(enumerator.snapshotState(2).topics()).containsOnlyKeys("good", "bad");
  }

  @Test
  void onlyATopicFoundByPatternIsDroppedOnceItHasStayedDeleted() throws Throwable {
    start(watch("--topic", "named", "--topic-pattern", "f.*"), EnumeratorState.EMPTY);
    cluster.add("found");
    discover();
    cluster.clear();
    discover();
    assertThat(sent()).isEmpty();

    clock.set(clock.millis() + TopicEnumerator.GONE_FOR_GOOD.toMillis());
    discover();

    assertThat(sent())
        .containsExactly(new SourceEvents.Drop("found"), new SourceEvents.Drop("found"));
    assertThat(enumerator.snapshotState(1).topics()).containsOnlyKeys("named");
  }

  @Test
  void aRestoreKeepsItsTopicsPlacesChecksAddedOnesAndForgetsRemovedOnes() throws Throwable {
    start(watch("--topic", "kept", "--topic", "removed"), EnumeratorState.EMPTY);
    discover();

    start(watch("--topic", "kept", "--topic", "added"), stored());
    discover();

    assertThat(assigned(0)).hasSize(2).allMatch(split -> split.startsWith("added/"));
    assertThat(enumerator.snapshotState(2).topics()).containsOnlyKeys("kept", "added");
  }

  @Test
  void aRestoreWithAnotherWayToCountIsRefused() throws Throwable {
    start(watch("--topic", "rides"), EnumeratorState.EMPTY);
    discover();
    EnumeratorState saved = stored();

    assertThatThrownBy(() -> start(watch("--topic", "rides", "--count", "offsets"), saved))
        .rootCause()
        .hasMessageContaining("topic rides", "--count records");
  }

  @Test
  void readersHearOfTheSlowestAndABackfillsEndTogether() throws Exception {
    KafkaInput input = Inputs.backfill(FLAGS, "--topic", "a", "--topic", "b");
    start(input, EnumeratorState.EMPTY, Starts.until(9, "a", 2), Starts.until(9, "b", 1));

    reached(0, "a", 2, 9);
    assertThat(sent()).as("one of two splits has spoken").isEmpty();
    reached(1, "a", 2, 4);
    assertThat(sent()).containsOnly(new SourceEvents.Slowest(Map.of("a", minute(4))));
    reached(1, "a", 2, 9);
    assertThat(sent()).doesNotContain(new SourceEvents.Finish());
    reached(0, "b", 1, 9);
    assertThat(sent()).filteredOn(SourceEvents.Finish.class::isInstance).hasSize(2);

    start(input, stored());
    assertThat(sent())
        .as("finished readers left no splits")
        .containsExactly(new SourceEvents.Finish(), new SourceEvents.Finish());
  }

  private static KafkaInput watch(Object... flags) {
    return Inputs.watch(History.START, FLAGS, Cli.words(flags));
  }

  private void start(KafkaInput input, EnumeratorState state, TopicStart... checked)
      throws Exception {
    if (context != null) {
      context.close();
    }
    context =
        new MockSplitEnumeratorContext<>(2) {
          @Override
          public <T> void callAsync(
              Callable<T> call, BiConsumer<T, Throwable> handler, long delay, long period) {
            discoveryPeriod = Duration.ofMillis(period);
            super.callAsync(call, handler, delay, period);
          }
        };
    TopicDiscovery discovery =
        (known, now) -> {
          Set<String> topics = Set.copyOf(input.topics().resolve(() -> cluster));
          Preflight checks = Preflight.none();
          for (String topic : topics) {
            if (broken.contains(topic)) {
              checks.refused().put(topic, new InputException("It is broken."));
            } else if (!known.contains(topic)) {
              checks.passed().put(topic, Starts.live(topic, "id", 4));
            }
          }
          return new TopicDiscovery.Found(topics, checks, List.of());
        };
    enumerator = new TopicEnumerator(context, input, state, List.of(checked), discovery, clock);
    enumerator.start();
    for (int reader = 0; reader < 2; reader++) {
      context.registerReader(new ReaderInfo(reader, "localhost"));
      enumerator.addReader(reader);
    }
  }

  private void discover() throws Throwable {
    context.runPeriodicCallable(0);
  }

  private void reached(int reader, String topic, int splits, int minute) {
    enumerator.handleSourceEvent(
        reader,
        new SourceEvents.Reached(Map.of(topic, new Progress(reader, 1, splits, minute(minute)))));
  }

  private EnumeratorState stored() throws IOException {
    JsonSerializer<EnumeratorState> json = SourceState.ENUMERATOR;
    return json.deserialize(json.getVersion(), json.serialize(enumerator.snapshotState(1)));
  }

  private List<String> assigned(int reader) {
    return context.getSplitsAssignmentSequence().stream()
        .flatMap(assignment -> assignment.assignment().getOrDefault(reader, List.of()).stream())
        .map(PartitionSplit::name)
        .toList();
  }

  private List<SourceEvent> sent() throws Exception {
    return context.getSentSourceEvent().values().stream().flatMap(List::stream).toList();
  }
}
