package io.hexskew.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.hexskew.run.RunFolder;
import io.hexskew.testing.Austin;
import io.hexskew.testing.Cli;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plans from two days of Austin's buses, and judges the table by a shadow run of the next two. */
@Tag("long")
class AustinPlanIT {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"5, 8.32, 8.2, 0.80", "6, 2.79, 2.45, 0.52", "7, 3.71, 1.17, 0.36"})
  void holdsOnDaysThatThePlanNeverSaw(int resolution, double today, double kept, double mostMoved) {
    RunFolder earlier = backfill("earlier", resolution, 0);
    RunFolder later = backfill("later", resolution, 2);
    assertThat(ratio(later)).isCloseTo(today, within(0.005));

    for (boolean spread : new boolean[] {false, true}) {
      Path plan = folder.resolve("plan-" + spread);
      Cli.run("plan", earlier.path(), "--out", plan, spread ? "--allow-spread" : List.of()).ok();
      RunFolder shadow =
          backfill("shadow-" + spread, resolution, 2, "--routing", plan.resolve(Proposal.ROUTING));
      double moved = moved(later, shadow);
      System.out.printf(
          "resolution %d, spread %b: max/mean %.3f, traffic moved %.3f%n",
          resolution, spread, ratio(shadow), moved);

      assertThat(ratio(shadow)).isLessThanOrEqualTo(spread ? 1.10 : kept);
      assertThat(moved).isLessThanOrEqualTo(mostMoved);
      assertThat(placements(shadow).values().stream().allMatch(on -> on.size() == 1))
          .isEqualTo(!spread);
      Cli.run("diff", later.path(), shadow.path()).ok();
    }
  }

  private RunFolder backfill(String name, int resolution, int firstDay, Object... more) {
    List<Path> days = Austin.files().subList(firstDay, firstDay + 2);
    return Cli.backfill(
        folder.resolve(name),
        List.of("--file", days.get(0), "--file", days.get(1), "--resolution", resolution),
        List.of(more));
  }

  private static double ratio(RunFolder run) {
    String topic = run.scope(null).topic();
    return run.read(topic).overview().all().ratio();
  }

  private static double moved(RunFolder before, RunFolder after) {
    Map<String, Map<Integer, Long>> was = placements(before);
    long[] stayedAndMoved = new long[2];
    placements(after)
        .forEach(
            (cell, on) ->
                on.forEach(
                    (p, events) -> stayedAndMoved[was.get(cell).containsKey(p) ? 0 : 1] += events));
    return (double) stayedAndMoved[1] / Arrays.stream(stayedAndMoved).sum();
  }

  private static Map<String, Map<Integer, Long>> placements(RunFolder run) {
    Map<String, Map<Integer, Long>> events = new HashMap<>();
    run.forEachCells(
        run.scope(null).topic(),
        line -> {
          for (int i = 0; i < line.events().length; i++) {
            events
                .computeIfAbsent(line.cells().get(i), cell -> new HashMap<>())
                .merge(line.partitions()[i], line.events()[i], Long::sum);
          }
        });
    return events;
  }
}
