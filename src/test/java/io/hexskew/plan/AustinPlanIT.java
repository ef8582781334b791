package io.hexskew.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.hexskew.finding.TopicRun;
import io.hexskew.model.Plan;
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
  @CsvSource({"5, 8.32, 1.15, 0.80", "6, 2.79, 1.15, 0.52", "7, 3.71, 1.30, 0.30"})
  void holdsOnDaysThatThePlanNeverSaw(int resolution, double today, double most, double mostMoved) {
    RunFolder earlier = backfill("earlier", resolution, 0);
    RunFolder later = backfill("later", resolution, 2);
    assertThat(ratio(later)).isCloseTo(today, within(0.005));
    Path plan = folder.resolve("plan");
    Cli.run("plan", earlier.path(), "--out", plan).ok();

    RunFolder shadow = backfill("shadow", resolution, 2, "--routing", plan.resolve(Plan.ROUTING));

    assertThat(ratio(shadow)).isLessThanOrEqualTo(most);
    assertThat(moved(later, shadow)).isLessThanOrEqualTo(mostMoved);
    Cli.run("diff", later.path(), shadow.path(), "--fail-if-skewed").ok();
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
    return TopicRun.of(run, topic).overview().all().ratio();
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
