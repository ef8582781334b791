package io.hexskew.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.diff.Diff;
import io.hexskew.diff.Guardrail;
import io.hexskew.key.KeySpace;
import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.routing.internal.RoutingTable;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * The command's logic and both plug-ins, under seeded schedules of cuts, pauses, crashes,
 * rebalances and late starters. The command too is paused and killed, and now and then never run
 * again.
 */
class ProtocolSimulationTest {
  private static final List<String> KEYS = List.of("a", "b", "c", "d", "e", "f");
  private static final Duration SECOND = Duration.ofSeconds(1);
  private static final RolloutConfig CONFIG =
      new RolloutConfig(
          2,
          new Guardrail(Guardrail.Measure.RATIO, 0.2, SECOND),
          SECOND,
          Duration.ZERO,
          null,
          Set.of(),
          SECOND,
          "routing",
          SECOND,
          Duration.ofMinutes(2),
          Duration.ZERO,
          Duration.ofSeconds(20),
          false);

  /** {@code end} is null where the command was never run to its end. */
  private record Run(int seed, long reordered, long heldForEver, boolean moved, Outcome.Kind end) {}

  @Test
  void someSchedulesKeepOrderAndEndEveryHold() {
    assertKeptOrder(200);
  }

  @Test
  @Tag("long")
  void tenThousandSchedulesDo() {
    assertKeptOrder(10_000);
  }

  @Test
  void withoutTheWaitForAcknowledgementsTheyDoNot() {
    assertThat(IntStream.range(0, 200).anyMatch(seed -> run(seed, true).reordered > 0)).isTrue();
  }

  private static void assertKeptOrder(int schedules) {
    List<Run> runs = IntStream.range(0, schedules).parallel().mapToObj(s -> run(s, false)).toList();

    assertThat(runs)
        .filteredOn(r -> r.reordered > 0 || r.heldForEver != 0 || r.end == Outcome.Kind.MISROUTED)
        .isEmpty();
    assertThat(runs).filteredOn(Run::moved).hasSizeGreaterThan(schedules * 2 / 3);
    assertThat(runs)
        .extracting(Run::end)
        .contains(Outcome.Kind.PASSED, Outcome.Kind.CROSSED, Outcome.Kind.NOT_JUDGED, null);
  }

  private static Run run(int seed, boolean forgeAcknowledgements) {
    SplittableRandom random = new SplittableRandom(seed);
    SimulatedFleet fleet = new SimulatedFleet(seed, 2 + random.nextInt(3), true, 1_000);
    SimulatedTopic topic = new SimulatedTopic(fleet);
    topic.forged = forgeAcknowledgements;
    fleet.keys = draw -> KEYS.get(draw.nextInt(KEYS.size()));
    fleet.sleep(Duration.ofSeconds(6));
    fleet.faultsPerTick = random.nextDouble(0.15);
    boolean[] moved = {false};
    topic.fatal =
        routes -> {
          moved[0] |= routes.made() > 0;
          if (random.nextInt(60) == 0) {
            fleet.sleep(Duration.ofSeconds(random.nextInt(70)));
          }
          return routes.call() != null && random.nextInt(30) == 0;
        };
    Outcome.Kind end = survive(fleet, topic, table(random, fleet.partitions), random);
    long held = fleet.drain();
    return new Run(seed, fleet.order.overtaken(), held, moved[0], end);
  }

  private static Outcome.Kind survive(
      SimulatedFleet fleet, SimulatedTopic topic, RoutingTable table, SplittableRandom random) {
    boolean worse = random.nextInt(3) == 0;
    Comparisons comparisons =
        new Comparisons() {
          @Override
          public Optional<Diff.Topic> shadow(Range baseline, RoutingTable next) {
            return RolloutTest.compared(false, false);
          }

          @Override
          public Optional<Diff.Topic> compare(Range baseline, Range after) {
            return RolloutTest.compared(worse && random.nextBoolean(), false);
          }
        };
    do {
      try {
        return new Rollout(topic, topic, comparisons, CONFIG, fleet, said -> {})
            .apply(table, false)
            .kind();
      } catch (SimulatedTopic.Killed | FailureException stopped) {
        fleet.sleep(Duration.ofSeconds(random.nextInt(random.nextInt(4) == 0 ? 70 : 5)));
      } catch (InputException refused) {
        return Outcome.Kind.NOT_JUDGED;
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
    } while (random.nextInt(5) > 0);
    return null;
  }

  private static RoutingTable table(SplittableRandom random, int partitions) {
    Map<Long, int[]> entries = new HashMap<>();
    for (String key : KEYS) {
      entries.put(
          KeySpace.H3.idOf(key.getBytes(StandardCharsets.UTF_8)),
          new int[] {random.nextInt(partitions)});
    }
    return new RoutingTable(
        new RoutingTable.Header(15, partitions, KnownPartitioner.MURMUR2, "hex"), entries);
  }
}
