package io.hexskew.rollout;

import static io.hexskew.rollout.Outcome.Kind.CROSSED;
import static io.hexskew.rollout.Outcome.Kind.NOT_JUDGED;
import static io.hexskew.rollout.Outcome.Kind.PASSED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hexskew.diff.Diff;
import io.hexskew.diff.Guardrail;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.routing.internal.RoutingTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The real protocol, from the command's logic to both plug-ins, on a simulated cluster. */
class RolloutTest {
  private static final List<Long> CELLS =
      IntStream.range(0, 60).mapToObj(i -> Geo.cellAt(30 + i * 0.1, -97, 7)).toList();
  private static final Optional<Diff.Topic> HELD = compared(false, false);
  private static final Optional<Diff.Topic> WORSE = compared(true, true);

  private final List<String> said = new ArrayList<>();
  private SimulatedFleet fleet;
  private SimulatedTopic topic;
  private RoutingTable table;
  private Optional<Diff.Topic> shadow = HELD;

  /** The result of each comparison after a stage, by its number from 1. */
  private IntFunction<Optional<Diff.Topic>> comparison = number -> HELD;

  private int compared;
  private boolean allowReorder;
  private Set<String> named = Set.of(SimulatedTopic.GROUP);

  @Property(tries = 25, seed = "14", shrinking = ShrinkingMode.OFF)
  void keepsEveryKeyInOrderThroughCrashesRollbacksAndReverts(
      @ForAll long seed,
      @ForAll @IntRange(min = 2, max = 13) int partitions,
      @ForAll boolean rehashed,
      @ForAll boolean failing)
      throws InterruptedException {
    start(seed, partitions, true, 60);
    if (rehashed) {
      table = table(KnownPartitioner.CRC32, seed);
    }
    SplittableRandom random = new SplittableRandom(seed);
    fleet.crashesPerTick = 0.005;
    topic.fatal = routes -> routes.next() != null && random.nextInt(5) == 0;
    comparison = number -> failing && topic.read().made() > 1 ? WORSE : HELD;

    Outcome outcome = survive(() -> rollout().apply(table, false), random);
    assertPlacedBy(outcome.kind() == PASSED ? table : RoutingTable.stock(partitions));
    assertThat(outcome.kind()).as(outcome.summary()).isIn(PASSED, failing ? CROSSED : PASSED);
    if (outcome.kind() == PASSED) {
      assertThat(survive(() -> rollout().revert(false), random).kind()).isEqualTo(PASSED);
      assertPlacedBy(RoutingTable.stock(partitions));
    }

    fleet.drain();
    assertThat(fleet.order.unprocessed()).isZero();
    assertThat(fleet.order.overtaken()).isZero();
  }

  @Test
  void theFenceWaitsForAProducerWhoseQueueIsLongerThanTheSettlingTime()
      throws InterruptedException {
    int giver = startWithOneKey();
    fleet.queueing.put(giver, 6_000);
    fleet.sleep(Duration.ofSeconds(20));

    assertThat(rollout().apply(table, false).kind()).isEqualTo(PASSED);

    fleet.drain();
    assertThat(fleet.order.overtaken()).isZero();
  }

  @Test
  void theFenceDoesNotWaitForEverForAProducerThatDoesNotFollow() throws InterruptedException {
    startWithOneKey();
    fleet.producers.set(1, placing(RoutingTable.stock(2)));

    assertThat(rollout().apply(table, false).summary())
        .contains("some producers do not follow", "Rolled back");
    assertThat(said).filteredOn(line -> line.contains("are not kept in order")).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 100, 200, 300, 400})
  void keepsOrderThoughTheCommandIsSuspendedBetweenTheHoldsAndTheSwitch(int phase)
      throws InterruptedException {
    int giver = startWithOneKey();
    fleet.queueing.put(giver, 900);
    topic.fatal =
        routes -> {
          if (!routes.barriers().isEmpty()) {
            topic.fatal = later -> false;
            fleet.sleep(Duration.ofMillis(30_000 + phase));
          }
          return false;
        };

    assertThat(rollout().apply(table, false).kind()).isEqualTo(PASSED);

    fleet.drain();
    assertThat(fleet.order.overtaken()).isZero();
  }

  @Test
  void waitsForAnUnnamedGroupWithoutMembersUnlessItIsAbandoned() throws InterruptedException {
    start(1, 12, false, 60);
    named = Set.of();
    topic.hasMembers = false;
    fleet.consuming = false;
    assertThat(rollout().apply(table, false).summary()).contains("group billing has yet to read");

    fleet.kafka.now += ReorderGate.ABANDONED.toMillis();
    fleet.sleep(Duration.ofSeconds(20));
    assertThat(rollout().apply(table, false).kind()).isEqualTo(PASSED);
    assertThat(said).anyMatch(line -> line.contains("It is not waited for"));
  }

  @Test
  void aGroupWithoutTheWrapperSeesDisorderOnlyWithTheFlag() throws InterruptedException {
    start(1, 12, false, 60);
    fleet.consuming = false;
    Outcome refused = rollout().apply(table, false);
    assertThat(refused.kind()).isEqualTo(NOT_JUDGED);
    assertThat(refused.summary())
        .containsPattern("[\\d,]+ records \\(\\d+ s\\) that group billing has yet to read")
        .contains("No key was moved", "--allow-reorder");
    assertThat(topic.published).isZero();

    allowReorder = true;
    fleet.consuming = true;
    assertThat(rollout().apply(table, false).kind()).isEqualTo(PASSED);
    fleet.drain();
    assertThat(fleet.order.overtaken()).isPositive();
  }

  @Test
  void waitsForAGroupWithoutTheWrapperAndStopsWhereItFallsBehind() throws InterruptedException {
    start(1, 12, false, 60);
    topic.fatal =
        routes -> {
          if (routes.made() == 0 && routes.barriers().size() == 1) {
            List<Double> lag = topic.lag(Set.of()).get(0).seconds();
            assertThat(routes.moves().get(0).givers()).allMatch(giver -> lag.get(giver) < 5);
          }
          fleet.consuming = routes.made() == 0;
          return false;
        };

    assertThatThrownBy(() -> rollout().apply(table, false))
        .isInstanceOf(FailureException.class)
        .hasMessageContainingAll("part of the way", "group billing");
    assertThatThrownBy(() -> rollout().apply(table(KnownPartitioner.RING, 1), false))
        .hasMessageContaining("is unfinished");
    assertThat(rollout().revert(false).kind()).isEqualTo(PASSED);
    assertThat(said).anyMatch(line -> line.startsWith("Newer records of moved keys can overtake"));
    assertPlacedBy(RoutingTable.stock(12));
  }

  @Test
  void aDryRunAndAFailedShadowCheckPublishNothing() throws InterruptedException {
    start(1, 12, true, 0);

    assertThat(rollout().apply(table, true).summary().lines())
        .hasSize(3)
        .allMatch(line -> line.matches("Stage \\d of 3 moves about \\d+% of the records from .*"));
    shadow = WORSE;
    assertThat(rollout().apply(table, false).kind()).isEqualTo(CROSSED);
    assertThat(topic.published).isZero();
  }

  @Test
  void watchesARowOfWorseWindowsToItsEnd() throws InterruptedException {
    start(1, 12, true, 0);
    comparison = number -> number < 3 ? compared(false, true) : WORSE;

    assertThat(rollout().apply(table, false).kind()).isEqualTo(CROSSED);
    assertThat(said).noneMatch(line -> line.startsWith("Stage 2"));
  }

  @Test
  void rollsBackWhatItCannotJudge() throws InterruptedException {
    start(1, 12, true, 0);
    comparison = number -> Optional.empty();
    assertRolledBack(NOT_JUDGED, "too little traffic");

    comparison =
        number -> {
          throw new FailureException("No broker answered.");
        };
    assertRolledBack(NOT_JUDGED, "No broker answered.");

    comparison = number -> HELD;
    fleet.consuming = false;
    assertRolledBack(NOT_JUDGED, "billing left");

    fleet.consuming = true;
    fleet.producers.set(1, placing(RoutingTable.stock(12)));
    assertRolledBack(NOT_JUDGED, "some producers do not follow");
  }

  @Test
  void rollsBackWhenANamedGroupFallsBehind() throws InterruptedException {
    start(1, 12, false, 0);
    allowReorder = true;
    comparison = number -> compared(false, number < 7);
    fleet.consuming = false;

    assertRolledBack(CROSSED, "95th-percentile lag of group billing was over 10.0 s for 15s");
  }

  @Test
  void aRollbackKeepsTheTableToRevertToAndARevertIsNotUndoneByAnother()
      throws InterruptedException {
    start(1, 12, true, 0);
    assertThatThrownBy(() -> rollout().revert(false)).hasMessageContaining("no earlier table");
    rollout().apply(table, false);
    assertThat(rollout().apply(table, false).summary()).contains("already live");
    comparison = number -> WORSE;
    assertThat(rollout().apply(table(KnownPartitioner.RING, 2), false).kind()).isEqualTo(CROSSED);
    assertPlacedBy(table);

    assertThat(rollout().revert(false).summary()).contains("where the stock producer puts them");
    assertThatThrownBy(() -> rollout().revert(false)).hasMessageContaining("no earlier table");
  }

  @Test
  void adoptsTheTableThatProducersHaveAsAFileAndRefusesAnother() throws InterruptedException {
    start(1, 12, true, 0);
    fleet.producers.replaceAll(following -> placing(table));
    fleet.sleep(Duration.ofSeconds(20));

    assertThatThrownBy(() -> rollout().apply(table(KnownPartitioner.RING, 2), false))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("not where the stock Java producer puts them");
    assertThatThrownBy(() -> rollout().apply(RoutingTable.stock(13), false))
        .hasMessageContaining("for 13 partitions, and rides has 12");
    assertThat(rollout().apply(table, false).kind()).isEqualTo(PASSED);
    assertThat(topic.published).isOne();
    assertThat(topic.read().table()).isEqualTo(table);
  }

  @Test
  void aTableThatSplitsCellsFirstMakesRoomForFinerKeys() throws InterruptedException {
    start(1, 12, true, 0);
    long child = Geo.cellAt(30, -97, 9);
    long parent = Cells.parent(child, 7);
    fleet.keys = random -> Cells.hex(parent);
    fleet.sleep(Duration.ofSeconds(20));
    int home = fleet.producers.get(0).applyAsInt(Cells.hex(parent));
    RoutingTable split =
        new RoutingTable(table.header().nested(9), Map.of(child, new int[] {(home + 1) % 12}));

    Outcome first = rollout().apply(split, false);
    assertThat(first.kind()).isEqualTo(NOT_JUDGED);
    assertThat(first.summary()).contains("key by resolution 9");
    assertThat(fleet.producers.get(0).applyAsInt(Cells.hex(child))).isEqualTo(home);

    fleet.keys = random -> Cells.hex(child);
    fleet.sleep(Duration.ofSeconds(20));
    assertThat(rollout().apply(split, false).kind()).isEqualTo(PASSED);
    assertThat(fleet.producers.get(0).applyAsInt(Cells.hex(child))).isEqualTo((home + 1) % 12);
  }

  @Test
  void awaitsFinerKeysAlsoWhileTheSplitCellIsIdle() throws InterruptedException {
    start(1, 12, true, 0);
    RoutingTable split =
        new RoutingTable(table.header().nested(9), Map.of(Geo.cellAt(10, 10, 9), new int[] {0}));

    assertThat(rollout().apply(split, false).summary()).contains("key by resolution 9");
    assertThat(topic.read().table().size()).isZero();
  }

  /** Traffic has run for two minutes, and the consumers have missed the last seconds of it. */
  private void start(long seed, int partitions, boolean ordered, int secondsBehind) {
    fleet = new SimulatedFleet(seed, partitions, ordered);
    topic = new SimulatedTopic(fleet, ordered);
    table = table(KnownPartitioner.MURMUR2, seed);
    fleet.keys = random -> Cells.hex(CELLS.get(random.nextInt(1 + random.nextInt(CELLS.size()))));
    fleet.sleep(Duration.ofSeconds(120 - secondsBehind));
    fleet.consuming = false;
    fleet.sleep(Duration.ofSeconds(secondsBehind));
    fleet.consuming = true;
  }

  /** The table moves it to the other of two partitions. Returns the one that it is on. */
  private int startWithOneKey() {
    start(1, 2, true, 0);
    String key = Cells.hex(CELLS.get(0));
    fleet.keys = random -> key;
    fleet.sleep(Duration.ofSeconds(20));
    int giver = fleet.producers.get(0).applyAsInt(key);
    table = table.withEntries(Map.of(CELLS.get(0), new int[] {1 - giver}));
    return giver;
  }

  private RoutingTable table(KnownPartitioner fallback, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Map<Long, int[]> entries = new HashMap<>();
    for (int i = 0; i < CELLS.size(); i += 2) {
      entries.put(CELLS.get(i), new int[] {random.nextInt(fleet.partitions)});
    }
    return new RoutingTable(new RoutingTable.Header(7, fleet.partitions, fallback, "hex"), entries);
  }

  private Rollout rollout() {
    Comparisons comparisons =
        new Comparisons() {
          @Override
          public Optional<Diff.Topic> shadow(Range baseline, RoutingTable next) {
            return shadow;
          }

          @Override
          public Optional<Diff.Topic> compare(Range baseline, Range after) {
            assertThat(after.to()).isBefore(fleet.now());
            return comparison.apply(++compared);
          }
        };
    return new Rollout(topic, topic, comparisons, config(named, allowReorder), fleet, said::add);
  }

  static RolloutConfig config(Set<String> named, boolean allowReorder) {
    Duration second = Duration.ofSeconds(1);
    return new RolloutConfig(
        3,
        new Guardrail(Guardrail.Measure.RATIO, 0.2, second.multipliedBy(15)),
        second.multipliedBy(5),
        second,
        null,
        named,
        second.multipliedBy(10),
        second,
        second.multipliedBy(60),
        allowReorder);
  }

  private interface Command {
    Outcome run() throws InterruptedException;
  }

  private Outcome survive(Command command, SplittableRandom random) throws InterruptedException {
    while (true) {
      try {
        return command.run();
      } catch (SimulatedTopic.Killed killed) {
        fleet.sleep(Duration.ofSeconds(random.nextInt(20)));
      }
    }
  }

  private void assertRolledBack(Outcome.Kind kind, String why) throws InterruptedException {
    Outcome outcome = rollout().apply(table, false);
    assertThat(outcome.summary()).contains(why, "Rolled back");
    assertThat(outcome.kind()).isEqualTo(kind);
    assertPlacedBy(RoutingTable.stock(12));
  }

  private void assertPlacedBy(RoutingTable expected) {
    for (ToIntFunction<String> producer : fleet.producers) {
      assertThat(CELLS.stream().map(Cells::hex))
          .allMatch(key -> producer.applyAsInt(key) == placing(expected).applyAsInt(key));
    }
  }

  private static ToIntFunction<String> placing(RoutingTable table) {
    return key -> table.partition(key.getBytes(UTF_8), null);
  }

  private static Optional<Diff.Topic> compared(boolean crossed, boolean endsWorse) {
    return Optional.of(
        new Diff.Topic(null, null, null, 1, null, crossed, endsWorse, "Compared.", false, ""));
  }
}
