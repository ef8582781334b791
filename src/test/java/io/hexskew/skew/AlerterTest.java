package io.hexskew.skew;

import static io.hexskew.skew.Traffic.DAY;
import static io.hexskew.skew.Traffic.EVEN;
import static io.hexskew.skew.Traffic.HOT_CELL;
import static io.hexskew.skew.Traffic.HOUR;
import static io.hexskew.skew.Traffic.PARTITIONS;
import static io.hexskew.skew.Traffic.behindOn;
import static io.hexskew.skew.Traffic.hot;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.count.ValueFacts;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.Impact;
import io.hexskew.model.Json;
import io.hexskew.model.PageOn;
import io.hexskew.model.Rule;
import io.hexskew.testing.Evaluated;
import io.hexskew.testing.History;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What an alert says: its cause, its advice, its severity, and changes to them. */
class AlerterTest {
  private final Evaluated topic = new Evaluated(PARTITIONS, Rule.DEFAULT);

  @Test
  void aCellThatIsSteadyAtFortyPercentKeepsItsCause() {
    Random random = new Random(1);
    topic.windows(
        DAY,
        counts -> {
          for (int i = 0; i < 70; i++) {
            long cell = random.nextDouble() < 0.4 ? HOT_CELL : History.cell(random.nextInt(200));
            counts.add(cell, Evaluated.murmur2(cell, PARTITIONS), 1, 100);
          }
        });

    assertThat(topic.alerts()).extracting(Alert::cause).containsOnly(Cause.HOT_CELL);
  }

  @Test
  void cellsCollideOnlyWhereNoneIsTooLargeToMove() {
    Consumer<Evaluated.Counts> colliding =
        EVEN.andThen(
            c -> IntStream.range(0, 9).forEach(i -> c.add(History.cell(900 + i), 3, 100, 100)));

    assertThat(summary(colliding)).contains("busy cells share it", "move a few cells");
    assertThat(summary(colliding.andThen(c -> c.add(HOT_CELL, 8, 450, 100))))
        .contains("too few cells carry the traffic, led by cell " + Cells.hex(HOT_CELL))
        .doesNotContain("move");
  }

  @Test
  void aCollisionSaysWhatTheMoveWillLeave() {
    assertThat(topic.windows(DAY / 2, hot(3, 200)).alerts().get(0).summary())
        .endsWith("hexskew plan picks; the busiest alone will still take 1.7× a fair share.");
  }

  @Test
  void eachCauseHasItsStep() {
    assertThat(summary(EVEN.andThen(c -> c.add("undefined", 3, 900, 100))))
        .endsWith("fix the producer's keys.");
    assertThat(summary(EVEN.andThen(c -> c.add(Geo.cellAt(0, 0, 8), 3, 900, 100))))
        .endsWith("failed position fixes.");
    assertThat(
            summary(
                c -> IntStream.range(0, 300).forEach(i -> c.add(History.cell(i), i % 3, 2, 100))))
        .contains("change the partitioner");
    assertThat(summary(hot(3, 900)))
        .startsWith("Partition 3 of rides takes 48% of the traffic (5.7× its fair share)")
        .contains("spread that cell", "more partitions will not help")
        .doesNotContain("use resolution");
  }

  @Test
  void aResolutionIsNamedOnlyWhereItIsFineEnough() {
    assertThat(summary(hot(3, 900).andThen(finer(10, 70, 7))))
        .contains("use resolution 10, where the busiest cell takes 0.4× a fair share");
    assertThat(summary(hot(3, 900).andThen(finer(10, 875, 1))))
        .contains("spread that cell", "at resolution 10 the busiest cell takes 5.0× a fair share");
  }

  @Test
  void theResolutionThatAnOpenIncidentAdvisesFollowsItsTraffic() {
    topic.windows(DAY / 2, hot(3, 900).andThen(finer(10, 70, 7)));
    assertThat(topic.alerts()).extracting(alert -> alert.remedy().resolution()).containsExactly(10);

    topic.windows(DAY, hot(3, 900).andThen(finer(10, 875, 1)));
    assertThat(topic.alerts())
        .extracting(alert -> alert.remedy().resolution())
        .containsExactly(10, null);
    assertThat(topic.alerts().get(1).summary()).contains("finer cells are not enough");
  }

  @Test
  void cellsThatDidNotPlaceTheRecordsAreNotTheCause() {
    String summary =
        summary(
            counts -> {
              for (int i = 0; i < 40 * PARTITIONS; i++) {
                counts.add(
                    History.cell(i / PARTITIONS),
                    i % PARTITIONS,
                    i % PARTITIONS == 3 ? 30 : 1,
                    100);
              }
            });

    assertThat(summary)
        .contains("keys did not place these records")
        .doesNotContain("move", "partitioner", "resolution");
  }

  @Test
  void aNewHotPartitionOrCauseIsToldAfterKWindows() {
    Consumer<Evaluated.Counts> unkeyed = EVEN.andThen(c -> c.add(Cells.NONE, 7, 900, 100));
    topic.windows(HOUR, hot(3, 900)).windows(2, hot(7, 900)).windows(10, hot(3, 900));
    topic.windows(HOUR, hot(7, 900)).windows(HOUR, unkeyed);

    assertThat(topic.story())
        .containsExactly(
            "firing critical acute records hot_cell 3@15m",
            "updated critical acute records hot_cell 7@2h 15m",
            "updated critical acute records unkeyed 7@3h 15m");
    assertThat(topic.alerts()).extracting(Alert::id).containsOnly("rides/1970-01-01T00:00:00Z");
  }

  @Test
  void absorbedSkewIsNeverCriticalAndLaggingSkewIs() {
    Evaluated topic = new Evaluated(PARTITIONS, Rule.DEFAULT.withPaging(PageOn.LAG, false));
    topic.windows(HOUR, behindOn(), hot(3, 900)).windows(2, behindOn(3), hot(3, 900));
    topic.windows(10, behindOn(), hot(3, 900)).windows(HOUR, behindOn(3), hot(3, 900));
    topic.windows(HOUR, behindOn(8), hot(3, 900));

    assertThat(topic.story())
        .containsExactly(
            "firing warning acute records hot_cell 3@15m",
            "escalated critical acute records hot_cell 3@2h 15m",
            "updated warning acute records hot_cell 3@3h 15m");
    assertThat(topic.alerts())
        .extracting(Alert::impact)
        .containsExactly(Impact.ABSORBED, Impact.LAGGING, Impact.ABSORBED);
    assertThat(Json.write(topic.alerts().get(1)))
        .contains("\"groups\":[{\"group\":\"eta\",\"seconds\":90.0}]", "\"since_at_least\":true")
        .contains("its consumers are falling behind (eta)");
  }

  @Test
  void lastingSkewThatLagsIsCritical() {
    assertThat(topic.windows(DAY, behindOn(3), hot(3, 200)).story())
        .containsExactly("firing critical lasting records collision 3@8h");
  }

  /** So many records in each of some neighbouring cells inside the hot one. */
  private static Consumer<Evaluated.Counts> finer(int resolution, int records, int cells) {
    Geo.Point at = Geo.centre(HOT_CELL);
    long first = Geo.cellAt(at.lat(), at.lng(), resolution);
    long nextChild = 1L << (3 * (Cells.MAX_RESOLUTION - resolution));
    return c ->
        IntStream.range(0, cells)
            .forEach(
                i ->
                    c.slot(3)
                        .add(
                            new ValueFacts(Cells.NONE, first + i * nextChild, records, null), 100));
  }

  private static String summary(Consumer<Evaluated.Counts> traffic) {
    return new Evaluated(PARTITIONS, Rule.DEFAULT).windows(3, traffic).alerts().get(0).summary();
  }
}
