package io.hexskew.plan;

import static io.hexskew.plan.RunBuilder.cell;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.CountMode;
import io.hexskew.model.InputException;
import io.hexskew.model.Json;
import io.hexskew.routing.KnownPartitioner;
import io.hexskew.run.RunFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlannerTest {
  private static final int WINDOWS = 8;
  private static final PlanOptions SPREAD = new PlanOptions(true, null);
  private static final long HOT = cell(5000, 7);

  @TempDir Path folder;

  @Test
  void leavesAHealthyTopicAlone() {
    Plan plan = plan(background(run(12)), SPREAD);

    assertThat(plan.recommended()).isEqualTo("none");
    assertThat(plan.recommendation()).contains("healthy");
    assertThat(plan.today().summary()).startsWith("murmur2 reproduces 100%");
    assertThat(plan.options())
        .extracting(Plan.Option::id)
        .containsExactly(
            "none",
            "hash",
            "few_cells",
            "finer_1",
            "finer_2",
            "coarser",
            "add_one",
            "add_one_ring",
            "double",
            "double_ring",
            "isolate",
            "spread");
    assertThat(plan.option("spread").note()).contains("no cell is hot");
    assertThat(plan.score("none").trafficMoved()).isZero();
    assertThat(plan.score("double").cellsMoved()).isCloseTo(0.5, within(0.08));
    assertThat(plan.score("add_one").cellsMoved()).isCloseTo(12.0 / 13, within(0.04));
    assertThat(plan.notes()).isEmpty();
  }

  @Test
  void partsCellsThatCollide() {
    Proposal proposal =
        Planner.plan(collide(background(run(12)), 0, WINDOWS).build(), null, PlanOptions.DEFAULT);
    Plan plan = proposal.plan();

    assertThat(plan.recommended()).isEqualTo("few_cells");
    assertThat(plan.score("none").alerts()).isEqualTo(1);
    assertThat(plan.score("few_cells").alerts()).isZero();
    assertThat(plan.score("few_cells").ratio()).isLessThan(2);
    assertThat(plan.score("isolate").ratio()).isLessThan(1.05);
    assertThat(plan.recommendation()).contains(Proposal.RECOMMENDED);
    assertThat(proposal.tables().get(Proposal.RECOMMENDED).size()).isLessThanOrEqualTo(6);
  }

  @Test
  void scoresOnWhatTheFitNeverSaw() {
    RunBuilder run = background(run(12));
    for (int w = 0; w < WINDOWS; w++) {
      run.add(w, w < WINDOWS / 2 ? HOT : cell(5001, 7), 6000);
    }
    Proposal proposal = Planner.plan(run.build(), null, SPREAD);

    assertThat(proposal.plan().fitted().to()).isEqualTo(proposal.plan().scored().from());
    assertThat(proposal.plan().score("spread").ratio()).isGreaterThan(6);
    assertThat(proposal.tables().get(Proposal.ROUTING).toJson())
        .contains(Cells.hex(HOT), Cells.hex(cell(5001, 7)));
  }

  @Test
  void aHotCellSetsAFloorThatOnlySpreadingBreaks() {
    RunFolder run = hot(background(run(12)), HOT).build();
    Plan kept = Planner.plan(run, null, PlanOptions.DEFAULT).plan();
    Plan spread = Planner.plan(run, null, SPREAD).plan();

    assertThat(kept.floor().ratio()).isEqualTo(6.0);
    assertThat(kept.floor().summary()).contains(Cells.hex(HOT), "More partitions cannot help");
    assertThat(kept.score("isolate").ratio()).isBetween(6.0, 6.03);
    assertThat(kept.recommendation()).contains("--allow-spread");
    assertThat(kept.options()).noneMatch(option -> option.id().equals("spread"));
    assertThat(kept.routing().spreadCells()).isZero();
    assertThat(kept.option("finer_1").score()).isNull();
    assertThat(kept.option("finer_1").note()).contains("no coordinates or finer cells");

    assertThat(spread.recommended()).isEqualTo("spread");
    assertThat(spread.routing().spreadCells()).isEqualTo(1);
    assertThat(spread.score("spread").ratio()).isLessThan(1.05);
    assertThat(Json.write(Planner.plan(run, null, SPREAD).plan())).isEqualTo(Json.write(spread));
  }

  @Test
  void scalesASampleOfFinerCellsToTheWindowsEvents() {
    RunBuilder run = hot(run(12), HOT);
    for (int w = 0; w < WINDOWS; w++) {
      for (int c = 0; c < 570; c++) {
        run.finer(w, cell(c, 9), 10);
      }
    }
    Plan plan = plan(run, PlanOptions.DEFAULT);

    assertThat(plan.recommended()).isEqualTo("finer_2");
    assertThat(plan.option("finer_2").order()).isEqualTo(Plan.Order.PER_FINER_CELL);
    assertThat(Arrays.stream(plan.score("finer_2").counts()).sum())
        .isCloseTo(plan.scored().events(), within(6L * WINDOWS));
    assertThat(plan.option("finer_1").score()).isNull();
  }

  @Test
  void replacesAPartitionerThatComputesOnTheBits() {
    RunBuilder run = run(16);
    each((w, c) -> run.add(w, cell(c % 30, 7), KnownPartitioner.MODULO, 10));
    Plan plan = plan(run, PlanOptions.DEFAULT);

    assertThat(plan.today().partitioner()).isEqualTo("modulo");
    assertThat(plan.score("none").ratio()).isEqualTo(16);
    assertThat(plan.score("hash").ratio()).as("worse than a table").isGreaterThan(2);
    assertThat(plan.recommended()).isEqualTo("hash");
  }

  @Test
  void countsWhatTheFallbackMovesWhereNoPartitionerIsKnown() {
    RunBuilder run = run(12);
    each((w, c) -> run.add(w, cell(c, 7), c % 3, 10));
    Plan plan = plan(run, PlanOptions.DEFAULT);

    assertThat(plan.today().summary()).startsWith("No known partitioner");
    assertThat(plan.score("few_cells").trafficMoved()).isGreaterThan(0.8);
    assertThat(plan.notes()).singleElement().asString().contains("Not every producer");
  }

  @Test
  void spellsKeysInTheProducersForm() {
    Plan plan = plan(background(run(12).keys(RunBuilder.keying("7:87489E346FFFFFF"))), SPREAD);

    assertThat(plan.today().reproduced()).containsEntry("murmur2", 1.0);
    assertThat(plan.option("hash").score()).isNotNull();
  }

  @Test
  void doesNotGuessSalts() {
    RunBuilder run = run(12).keys(RunBuilder.keying("87489e346ffffff#3"));
    each((w, c) -> run.add(w, cell(c, 7), c % 2, 10));
    each((w, c) -> run.add(w, HOT, 2 + c % 2, 1));
    Proposal proposal = Planner.plan(run.build(), null, SPREAD);
    Plan plan = proposal.plan();

    assertThat(plan.options())
        .filteredOn(option -> option.score() != null)
        .extracting(Plan.Option::id)
        .containsExactly("none", "few_cells", "isolate");
    assertThat(plan.score("isolate").ratio()).isLessThan(1.05);
    assertThat(proposal.tables().get(Proposal.ROUTING).toJson()).doesNotContain(Cells.hex(HOT));
    assertThat(plan.notes()).singleElement().asString().contains("salted");
  }

  @Test
  void saysWhenKeysMustFirstBecomeCells() {
    Plan valued = plan(collide(background(run(12)), 0, WINDOWS).keys(null), PlanOptions.DEFAULT);
    assertThat(valued.today().keyForm()).isNull();
    assertThat(valued.recommendation()).contains("once producers key by cell");

    RunBuilder rolledUp = new RunBuilder(folder.resolve("rolled-up"), 12);
    each((w, c) -> rolledUp.add(w, cell(c, 5), c % 12, 10));
    assertThat(plan(rolledUp, SPREAD).notes())
        .singleElement()
        .asString()
        .contains("not this run's cells");
  }

  @Test
  void routesAroundRecordsWithoutACell() {
    RunBuilder run = collide(background(run(12)), 0, WINDOWS);
    each((w, c) -> run.add(w, Cells.NONE, 5, 1));
    Plan plan = plan(run, PlanOptions.DEFAULT);

    assertThat(plan.score("isolate").ratio()).isLessThan(1.05);
    assertThat(Arrays.stream(plan.score("double").counts()).sum())
        .isEqualTo(plan.scored().events());
    assertThat(plan.notes()).singleElement().asString().contains("without a readable cell");
  }

  @Test
  void sendsBrokenRecordsBackToTheProducer() {
    RunBuilder unkeyed = background(new RunBuilder(folder.resolve("unkeyed"), 12));
    each((w, c) -> unkeyed.add(w, Cells.NONE, 5, 10));
    assertThat(plan(unkeyed, SPREAD).recommendation())
        .contains("partition 5", "Fix the producer's keys");

    Plan island = plan(hot(background(run(12)), Geo.cellAt(0, 0, 7)), SPREAD);
    assertThat(island.recommendation()).contains("failed position fixes");
  }

  @Test
  void listsMixedResolutionsAsTheyAre() {
    Proposal proposal = Planner.plan(hot(background(run(12)), cell(5000, 5)).build(), null, SPREAD);

    assertThat(proposal.tables().get(Proposal.ROUTING).toJson()).contains(Cells.hex(cell(5000, 5)));
    assertThat(proposal.plan().notes()).singleElement().asString().contains("[5, 7]");
  }

  @Test
  void plansForTodaysPartitionCountOnWholeWindows() {
    RunBuilder run = run(4).add(-1, HOT, 9000).partitions(12);
    Plan plan = plan(background(run).add(2, HOT, 9000).incomplete(2), SPREAD);

    assertThat(plan.today().partitions()).isEqualTo(12);
    assertThat(plan.fitted().events() + plan.scored().events()).isEqualTo(7 * 6000);
    assertThat(plan.recommended()).isEqualTo("none");
    assertThat(plan.notes()).hasSize(2);
  }

  @Test
  void admitsThatOneWindowCannotBeHeldOut() {
    Plan plan = plan(run(12).add(0, HOT, 10), SPREAD);

    assertThat(plan.heldOut()).isFalse();
    assertThat(plan.notes()).singleElement().asString().contains("will look too good");
    assertThat(plan.recommendation()).contains("too few events");
  }

  @Test
  void aBurstThatIsOverNeedsNoChange() {
    RunBuilder run = collide(background(run(12)), 0, 3);
    assertThat(plan(run, SPREAD).recommended()).isEqualTo("none");
  }

  @Test
  void findsTheFewestPartitionsThatStayUnderHalfOfCapacity() {
    RunFolder run = background(run(12)).add(1, HOT, 100).build();
    int expected = IntStream.range(13, 100).filter(n -> busiest(n) < 300).findFirst().orElseThrow();

    assertThat(capacity(run, 2).partitions()).isEqualTo(expected);
    assertThat(capacity(run, 100).partitions()).isEqualTo(12);
    assertThat(Planner.plan(run, null, new PlanOptions(false, 2.0)).recommendation())
        .contains("healthy", "short of capacity");
    assertThat(capacity(run, 0.6).partitions()).isNull();
    assertThat(capacity(run, 0.6).summary()).contains("No partition count", "one cell alone");
  }

  @Test
  void asksWhichTopic() {
    RunFolder run = hot(background(run(12)).next("trips"), HOT).build();

    assertThat(Planner.plan(run, "rides", SPREAD).plan().recommended()).isEqualTo("none");
    assertThat(Planner.plan(run, "trips", SPREAD).plan().recommended()).isEqualTo("spread");
    assertRefused(run, null, "holds rides, trips. Choose with --topic.");
    assertRefused(run, "cabs", "not cabs");
  }

  @Test
  void refusesRunsWithoutCells() throws IOException {
    assertRefused(
        new RunBuilder(folder.resolve("a"), 4).add(0, Cells.NONE, 0, 9).build(CountMode.OFFSETS),
        null,
        "--count offsets");
    assertRefused(
        new RunBuilder(folder.resolve("b"), 4).add(0, Cells.NONE, 0, 9).build(),
        null,
        "readable cell");

    RunFolder run = background(run(12)).build();
    Path cells = run.path().resolve("cells/part.jsonl");
    Files.write(cells, Files.readAllLines(cells).subList(0, 5));
    assertRefused(run, null, "is damaged");
  }

  private static void assertRefused(RunFolder run, String topic, String message) {
    assertThatThrownBy(() -> Planner.plan(run, topic, SPREAD))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }

  private static Plan.Capacity capacity(RunFolder run, double eventsPerSecond) {
    return Planner.plan(run, null, new PlanOptions(false, eventsPerSecond)).plan().capacity();
  }

  private static long busiest(int partitions) {
    long[] counts = new long[partitions];
    IntStream.range(0, 600).forEach(c -> counts[murmur2(cell(c, 7), partitions)] += 10);
    counts[murmur2(HOT, partitions)] += 100;
    return Arrays.stream(counts).max().orElseThrow();
  }

  private RunBuilder run(int partitions) {
    return new RunBuilder(folder.resolve("run"), partitions);
  }

  private static Plan plan(RunBuilder run, PlanOptions options) {
    return Planner.plan(run.build(), null, options).plan();
  }

  /** 6,000 events a window, evenly over 600 cells. */
  private static RunBuilder background(RunBuilder run) {
    each((w, c) -> run.add(w, cell(c, 7), 10));
    return run;
  }

  private static RunBuilder hot(RunBuilder run, long cell) {
    IntStream.range(0, WINDOWS).forEach(w -> run.add(w, cell, 6000));
    return run;
  }

  /** Six busy cells on partition 0. */
  private static RunBuilder collide(RunBuilder run, int from, int to) {
    IntStream.iterate(1000, c -> c + 1)
        .mapToLong(c -> cell(c, 7))
        .filter(cell -> murmur2(cell, 12) == 0)
        .limit(6)
        .forEach(cell -> IntStream.range(from, to).forEach(w -> run.add(w, cell, 600)));
    return run;
  }

  private static int murmur2(long cell, int partitions) {
    return KnownPartitioner.MURMUR2.partition(Cells.hex(cell).getBytes(UTF_8), cell, partitions);
  }

  private static void each(BiConsumer<Integer, Integer> windowAndCell) {
    for (int i = 0; i < WINDOWS * 600; i++) {
      windowAndCell.accept(i / 600, i % 600);
    }
  }
}
