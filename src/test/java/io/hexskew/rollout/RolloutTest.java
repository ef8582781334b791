package io.hexskew.rollout;

import static io.hexskew.rollout.Outcome.Kind.CROSSED;
import static io.hexskew.rollout.Outcome.Kind.MISROUTED;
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
import io.hexskew.routing.SimulatedKafka;
import io.hexskew.routing.SimulatedProducer;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.routing.internal.Promise;
import io.hexskew.routing.internal.RoutesFormat;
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

/** The real protocol, from the command's logic to both plug-ins, on a simulated cluster. */
class RolloutTest {
  private static final List<Long> CELLS =
      IntStream.range(0, 60).mapToObj(i -> Geo.cellAt(30 + i * 0.1, -97, 7)).toList();
  private static final Optional<Diff.Topic> HELD = compared(false, false);
  private static final Optional<Diff.Topic> WORSE = compared(true, true);

  static final String OF_RELEASE_0_2 =
      """
      {"schema":1,
       "table":{"schema":1,"version":"stock","resolution":0,"partitions":2,"fallback":"murmur2","key_form":"hex","cells":{}},
       "next":{"schema":1,"version":"old","resolution":7,"partitions":2,"fallback":"murmur2","key_form":"hex","cells":{"87489e346ffffff":[0]}},
       "moves":[{"givers":[1],"takers":[0]}],"made":1,
       "barriers":[{"fence_within_ms":13600,"holds":{"0":5},"givers":[1]}],
       "rollout":{"attempt":{"stages":[{"made":1,"share":0.1,"ratio":1.2,"givers":[1],"takers":[0]}],"passed":0,
         "baseline":{"range":{"from":"2023-11-14T22:13:20Z","to":"2023-11-14T22:14:20Z"},"lag":{},"relieved":[1]}}}}
      """;

  private final List<String> said = new ArrayList<>();
  private SimulatedFleet fleet;
  private SimulatedTopic topic;
  private RoutingTable table;
  private Optional<Diff.Topic> shadow = HELD;

  /** The result of each comparison after a stage, by its number from 1. */
  private IntFunction<Optional<Diff.Topic>> comparison = number -> HELD;

  private int compared;
  private boolean allowReorder;
  private Duration maxHold = Duration.ofMinutes(1);
  private Set<String> named = Set.of(SimulatedTopic.GROUP);

  @Property(tries = 15, seed = "14", shrinking = ShrinkingMode.OFF)
  void keepsEveryKeyInOrderThroughKillsRollbacksAndReverts(
      @ForAll long seed,
      @ForAll @IntRange(min = 2, max = 13) int partitions,
      @ForAll boolean rehashed,
      @ForAll boolean failing)
      throws InterruptedException {
    start(seed, partitions, true, 10);
    if (rehashed) {
      table = table(KnownPartitioner.CRC32, seed);
    }
    SplittableRandom random = new SplittableRandom(seed);
    topic.fatal = routes -> routes.next() != null && random.nextInt(12) == 0;
    comparison = number -> failing && fleet.kafka.routes.made() > 1 ? WORSE : HELD;

    Outcome outcome = survive(() -> rollout().apply(table, false), random);
    assertPlacedBy(outcome.kind() == PASSED ? table : RoutingTable.stock(partitions));
    assertThat(outcome.kind()).as(outcome.summary()).isIn(PASSED, failing ? CROSSED : PASSED);
    if (outcome.kind() == PASSED) {
      assertThat(survive(() -> rollout().revert(false), random).kind()).isEqualTo(PASSED);
      assertPlacedBy(RoutingTable.stock(partitions));
    }

    assertThat(fleet.drain()).isZero();
    assertThat(fleet.order.overtaken()).isZero();
  }

  @Test
  void theFenceWaitsForAProducerWithALongQueue() throws InterruptedException {
    int source = startWithOneKey();
    fleet.producers.get(0).linger = partition -> partition == source ? 6_000 : 0;

    assertThat(rollout().apply(table, false).kind()).isEqualTo(PASSED);

    assertThat(said).contains(Promise.TEXT);
    assertThat(fleet.drain()).isZero();
    assertThat(fleet.order.overtaken()).isZero();
  }

  @Test
  void refusesAProducerWithoutThePlugInAndRollsBackWhereOneStartsLater()
      throws InterruptedException {
    startWithOneKey();
    fleet.outsider = RoutingTable.stock(2);
    assertRefused("from a producer without the interceptor", "--allow-reorder");

    fleet.outsider = null;
    topic.fatal =
        routes -> {
          fleet.outsider = routes.made() > 0 ? RoutingTable.stock(2) : null;
          return false;
        };
    Outcome outcome = rollout().apply(table, false);
    assertThat(outcome.kind()).isEqualTo(MISROUTED);
    assertThat(outcome.summary())
        .contains("reached the old partition after the fence", "Rolled back");
  }

  @Test
  void oneRecordOutOfPlaceIsReportedAndTheTableStays() throws InterruptedException {
    int source = startWithOneKey();
    comparison =
        number -> {
          fleet
              .kafka
              .log(source)
              .add(
                  new SimulatedKafka.Entry(
                      fleet.kafka.now, Cells.hex(CELLS.get(0)), "9 0".getBytes(UTF_8)));
          return HELD;
        };

    Outcome outcome = rollout().apply(table, false);

    assertThat(outcome.kind()).isEqualTo(MISROUTED);
    assertThat(outcome.summary()).contains("1 record of moved keys", "is live");
  }

  @Test
  void refusesWhereAProducerFallsSilentBeforeItKnowsWhichKeysMove() throws InterruptedException {
    startWithOneKey();
    topic.fatal =
        routes -> {
          fleet.producers.get(0).cutUntil = routes.next() != null ? Long.MAX_VALUE : 0;
          return false;
        };

    Outcome outcome = rollout().apply(table, false);

    assertThat(outcome.kind()).isEqualTo(NOT_JUDGED);
    assertThat(outcome.summary()).contains("producer-0 gave no acknowledgement");
    assertThat(fleet.kafka.routes.barriers()).isEmpty();
  }

  @Test
  void aProducerThatIsCutOffHoldsOnlyTheMovingKeysAndOnlyDuringARollout()
      throws InterruptedException {
    startWithOneKey();
    SimulatedProducer cut = fleet.producers.get(0);
    String moving = Cells.hex(CELLS.get(0));
    topic.fatal =
        routes -> {
          cut.cutUntil = routes.barriers().isEmpty() ? 0 : Long.MAX_VALUE;
          return false;
        };

    assertThat(rollout().apply(table, false).kind()).isEqualTo(PASSED);
    assertThat(cut.send(moving, () -> "9 0")).isFalse();
    assertThat(cut.send("another", () -> "9 0")).isTrue();

    cut.cutUntil = 0;
    assertPlacedBy(table);
    cut.cutUntil = Long.MAX_VALUE;
    fleet.sleep(Duration.ofMinutes(1));
    assertThat(cut.send(moving, () -> "9 0")).isTrue();
  }

  @Test
  void refusesAnUnnamedGroupWithoutMembersUnlessItIsAbandoned() throws InterruptedException {
    start(1, 12, false, 60);
    named = Set.of();
    topic.hasMembers = false;
    fleet.consuming = false;
    assertRefused("Group billing has no members");

    fleet.kafka.now += RollCall.ABANDONED.toMillis();
    fleet.sleep(Duration.ofSeconds(20));
    assertThat(rollout().apply(table, false).kind()).isEqualTo(PASSED);
    assertThat(said).anyMatch(line -> line.contains("counts as abandoned"));
  }

  @Test
  void aGroupWithoutTheWrapperSeesDisorderOnlyWithTheFlag() throws InterruptedException {
    start(1, 12, false, 0);
    assertRefused("Group billing would read moved keys out of order", "--allow-reorder");

    allowReorder = true;
    named = Set.of();
    fleet.consuming = false;
    assertThat(rollout().apply(table, false).kind()).isEqualTo(PASSED);
    assertThat(said).doesNotContain(Promise.TEXT);
    fleet.drain();
    assertThat(fleet.order.overtaken()).isPositive();
  }

  @Test
  void stopsWhereAMemberWithoutTheWrapperJoins() throws InterruptedException {
    start(1, 12, true, 0);
    comparison =
        number -> {
          fleet.join(fleet.kafka.member(false, 16, List.of()));
          return HELD;
        };

    assertThatThrownBy(() -> rollout().apply(table, false))
        .isInstanceOf(FailureException.class)
        .hasMessageContainingAll("part of the way", "Group billing", "member-3");
    assertThatThrownBy(() -> rollout().apply(table(KnownPartitioner.RING, 1), false))
        .hasMessageContaining("is unfinished");
    said.clear();
    assertThat(rollout().revert(false).kind()).isEqualTo(PASSED);
    assertThat(said).anyMatch(line -> line.startsWith("Group billing would read"));
    assertPlacedBy(RoutingTable.stock(12));
  }

  @Test
  void noFlagMovesTheKeysOfACompactedTopicOrOneThatStreamsReads() {
    start(1, 12, true, 0);
    allowReorder = true;
    topic.streams = true;
    assertThatThrownBy(() -> rollout().apply(table, false))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("Kafka Streams application billing");
    topic.compacted = true;
    assertThatThrownBy(() -> rollout().apply(table, false)).hasMessageContaining("is compacted");
    assertThat(topic.published).isZero();
  }

  @Test
  void aTableThatSpreadsAKeyNeedsTheFlag() throws InterruptedException {
    startWithOneKey();
    table = table.withEntries(Map.of(CELLS.get(0), new int[] {0, 1}));

    assertRefused("spreads some keys", "--allow-reorder");
  }

  @Test
  void refusesAGroupThatIsStuckOrTooSlowAndAcceptsOneThatCatchesUpInTime()
      throws InterruptedException {
    start(1, 2, true, 0);
    fleet.consuming = false;
    fleet.sleep(Duration.ofMinutes(20));
    assertRefused("Group billing would hold", "with no end in sight", "--max-hold is 1m");

    fleet.consuming = true;
    assertRefused("Group billing would hold the partitions that take keys for about");

    maxHold = Duration.ofMinutes(20);
    assertThat(rollout().apply(table, false).kind()).isEqualTo(PASSED);
    assertThat(fleet.order.overtaken()).isZero();
  }

  @Test
  void aHoldThatDoesNotEndIsRolledBackNamedAndReleased() throws InterruptedException {
    int source = startWithOneKey();
    topic.fatal =
        routes -> {
          fleet.consuming = routes.next() == null && routes.barriers().isEmpty();
          return false;
        };
    Rollout rollout = rollout();

    assertThat(rollout.apply(table, false).summary()).contains("over --max-hold", "Rolled back");
    assertThat(rollout.openHolds())
        .satisfiesExactly(
            line ->
                assertThat(line).contains("group billing", "holds partitions 0, 1", "" + source),
            line -> assertThat(line).contains("--release"));
    assertThat(rollout().release(true).summary()).contains("holds").doesNotContain("Released");
    assertThat(rollout().release(false).summary()).contains("Released");
    assertThat(rollout().release(false).summary()).contains("No partition of rides is held");
  }

  @Test
  void aDryRunAndAFailedShadowCheckLeaveNothingPublished() throws InterruptedException {
    start(1, 12, true, 0);

    assertThat(rollout().apply(table, true).summary().lines())
        .hasSize(3)
        .allMatch(line -> line.matches("Stage \\d of 3 moves about \\d+% of the records from .*"));
    assertThat(said).contains("Ready: 2 producers, producer-0, producer-1.");
    shadow = WORSE;
    assertThat(rollout().apply(table, false).kind()).isEqualTo(CROSSED);
    assertThat(fleet.kafka.routes).isNull();
  }

  @Test
  void aRollCallThatWasKilledEndsByItself() {
    start(1, 12, true, 0);
    topic.fatal = routes -> true;
    assertThatThrownBy(() -> rollout().apply(table, true))
        .isInstanceOf(SimulatedTopic.Killed.class);
    fleet.sleep(Duration.ofSeconds(5));
    assertThat(fleet.kafka.log(0)).anyMatch(e -> e.mark() != null);

    fleet.sleep(Duration.ofMillis(fleet.kafka.routes.call().rollCallMillis()));
    fleet.kafka.log(0).clear();
    fleet.consuming = false;
    fleet.sleep(Duration.ofSeconds(20));
    assertThat(fleet.kafka.log(0)).isNotEmpty().allMatch(entry -> entry.mark() == null);
  }

  @Test
  void watchesAStreakOfWorseWindowsToItsEnd() throws InterruptedException {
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
    fleet.producers.clear();
    fleet.outsider = table;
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
  void afterTheRoutingTopicWasDeletedOnlyTheTableThatWasLiveIsTaken() throws InterruptedException {
    start(1, 12, true, 0);
    topic.deleted = true;
    assertThatThrownBy(() -> rollout().apply(table, false)).hasMessageContaining("was deleted");

    fleet.producers.clear();
    fleet.outsider = table;
    fleet.sleep(Duration.ofSeconds(20));
    assertThat(rollout().apply(table, false).summary())
        .contains("now published", "every other topic");
  }

  @Test
  void finishesARolloutThatRelease02LeftInTheMiddleOfASwitch() throws InterruptedException {
    start(1, 2, true, 0);
    fleet.kafka.routes = RoutesFormat.read(OF_RELEASE_0_2.getBytes(UTF_8));
    table = fleet.kafka.routes.next();

    assertThat(rollout().apply(table, false).summary()).contains("Table old is live");
    assertThat(fleet.kafka.routes.table().header().schema()).isOne();
    assertThat(fleet.kafka.routes.barriers()).allMatch(barrier -> barrier.fence() != null);
    assertThat(rollout().revert(false).summary()).contains("where the stock producer puts them");
    assertThat(fleet.drain()).isZero();
  }

  @Test
  void aTableThatSplitsCellsFirstMakesRoomForFinerKeys() throws InterruptedException {
    start(1, 12, true, 0);
    long child = Geo.cellAt(30, -97, 9);
    long parent = Cells.parent(child, 7);
    fleet.keys = random -> Cells.hex(parent);
    fleet.sleep(Duration.ofSeconds(20));
    int home = fleet.partitionOf(Cells.hex(parent));
    RoutingTable split =
        new RoutingTable(table.header().nested(9), Map.of(child, new int[] {(home + 1) % 12}));

    Outcome first = rollout().apply(split, false);
    assertThat(first.kind()).isEqualTo(NOT_JUDGED);
    assertThat(first.summary()).contains("key by resolution 9");
    assertThat(fleet.partitionOf(Cells.hex(child))).isEqualTo(home);

    fleet.keys = random -> Cells.hex(child);
    fleet.sleep(Duration.ofSeconds(20));
    assertThat(rollout().apply(split, false).kind()).isEqualTo(PASSED);
    assertThat(fleet.partitionOf(Cells.hex(child))).isEqualTo((home + 1) % 12);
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
    fleet = new SimulatedFleet(seed, partitions, ordered, 250);
    topic = new SimulatedTopic(fleet);
    topic.serialized = true;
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
    int source = fleet.partitionOf(key);
    table = table.withEntries(Map.of(CELLS.get(0), new int[] {1 - source}));
    return source;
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
    return new Rollout(
        topic, topic, comparisons, config(named, allowReorder, maxHold), fleet, said::add);
  }

  static RolloutConfig config(Set<String> named, boolean allowReorder, Duration maxHold) {
    Duration second = Duration.ofSeconds(1);
    return new RolloutConfig(
        3,
        new Guardrail(Guardrail.Measure.RATIO, 0.2, second.multipliedBy(15)),
        second.multipliedBy(5),
        second,
        null,
        named,
        second.multipliedBy(10),
        "routing",
        second.multipliedBy(2),
        maxHold,
        allowReorder ? second : Duration.ZERO,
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

  private void assertRefused(String... why) throws InterruptedException {
    Outcome outcome = rollout().apply(table, false);
    assertThat(outcome.summary()).contains(why).contains("No key was moved");
    assertThat(outcome.kind()).isEqualTo(NOT_JUDGED);
    assertThat(fleet.kafka.routes).isNull();
  }

  private void assertRolledBack(Outcome.Kind kind, String why) throws InterruptedException {
    Outcome outcome = rollout().apply(table, false);
    assertThat(outcome.summary()).contains(why, "Rolled back");
    assertThat(outcome.kind()).isEqualTo(kind);
    assertPlacedBy(RoutingTable.stock(12));
  }

  private void assertPlacedBy(RoutingTable expected) {
    for (SimulatedProducer producer : fleet.producers) {
      producer.follow();
      assertThat(CELLS.stream().map(Cells::hex))
          .allMatch(key -> producer.partitionOf(key) == placing(expected).applyAsInt(key));
    }
  }

  private static ToIntFunction<String> placing(RoutingTable table) {
    return key -> table.partition(key.getBytes(UTF_8), null);
  }

  static Optional<Diff.Topic> compared(boolean crossed, boolean endsWorse) {
    return Optional.of(
        new Diff.Topic(null, null, null, 1, null, crossed, endsWorse, "Compared.", false, ""));
  }
}
