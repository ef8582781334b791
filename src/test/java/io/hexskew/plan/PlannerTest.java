package io.hexskew.plan;

import static io.hexskew.plan.RunBuilder.cell;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Cause;
import io.hexskew.model.CountMode;
import io.hexskew.model.InputException;
import io.hexskew.model.Json;
import io.hexskew.model.Plan;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.run.RunFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlannerTest {
  private static final int WINDOWS = 8;
  private static final PlanOptions SPREAD = Plans.SPREAD;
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
            "consumers",
            "hash",
            "few_cells",
            "isolate",
            "regions",
            "add_one",
            "add_one_ring",
            "double",
            "double_ring",
            "split",
            "finer_1",
            "finer_2",
            "coarser",
            "key",
            "spread");
    assertThat(plan.routing()).isNull();
    assertThat(plan.option("spread").note()).contains("no cell is hot");
    assertThat(plan.score("none").trafficMoved()).isZero();
    assertThat(plan.score("double").cellsMoved()).isCloseTo(0.5, within(0.08));
    assertThat(plan.score("add_one").cellsMoved()).isCloseTo(12.0 / 13, within(0.04));
    assertThat(plan.notes()).isEmpty();
  }

  @Test
  void separatesCellsThatCollide() {
    Proposal proposal =
        Planner.plan(collide(background(run(12)), 0, WINDOWS).build(), null, Plans.DEFAULT);
    Plan plan = proposal.plan();

    assertThat(plan.recommended()).isEqualTo("few_cells");
    assertThat(plan.score("none").alerts()).isEqualTo(1);
    assertThat(plan.score("few_cells").alerts()).isZero();
    assertThat(plan.score("few_cells").ratio()).isLessThan(1.5);
    assertThat(plan.score("isolate").ratio()).isLessThan(1.05);
    assertThat(plan.recommendation()).contains("with routing.json", "ends the skew", "is kept");

    assertThat(proposal.recommendedTable().size()).isLessThanOrEqualTo(6);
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
    assertThat(proposal.tables().get("spread").toJson())
        .contains(Cells.hex(HOT), Cells.hex(cell(5001, 7)));
  }

  @Test
  void aHotCellSetsAFloorThatOnlySpreadingBreaks() {
    RunFolder run = hot(background(run(12)), HOT).build();
    Plan kept = Planner.plan(run, null, Plans.DEFAULT).plan();
    Plan spread = Planner.plan(run, null, SPREAD).plan();

    assertThat(kept.floor().ratio()).isEqualTo(6.0);
    assertThat(kept.floor().summary()).contains(Cells.hex(HOT), "More partitions cannot help");
    assertThat(kept.score("isolate").ratio()).isBetween(6.0, 6.03);
    assertThat(kept.recommendation()).doesNotContain("No change", "ends the skew");
    assertThat(kept.choices()).containsExactly("spread", "split", "key");
    assertThat(kept.option("spread").passedOver()).contains("--allow-spread");
    assertThat(kept.score("spread").ratio()).isEqualTo(spread.score("spread").ratio());
    assertThat(kept.routing()).isNull();
    assertThat(kept.option("finer_1").score()).isNull();
    assertThat(kept.option("finer_1").note()).contains("no coordinates or finer cells");

    assertThat(spread.recommended()).isEqualTo("spread");
    assertThat(spread.routing().spreadCells()).isEqualTo(1);
    assertThat(spread.score("spread").ratio()).isLessThan(1.05);
    assertThat(Json.write(Planner.plan(run, null, SPREAD).plan())).isEqualTo(Json.write(spread));
  }

  @Test
  void replacesAPartitionerThatComputesOnTheBits() {
    RunBuilder run = run(16);
    each((w, c) -> run.add(w, cell(c, 7), KnownPartitioner.MODULO, 10));
    Plan plan = plan(run, Plans.DEFAULT);

    assertThat(plan.today().partitioner()).isEqualTo("modulo");
    assertThat(plan.score("none").ratio()).isEqualTo(16);
    assertThat(plan.recommended()).isEqualTo("hash");
  }

  @Test
  void leavesNoNewCellToThatPartitionerWhereOnlyATableEndsTheSkew() {
    RunBuilder run = run(16);
    each((w, c) -> run.add(w, cell(c % 30, 7), KnownPartitioner.MODULO, 10));
    Proposal proposal = Planner.plan(run.build(), null, Plans.DEFAULT);

    assertThat(proposal.plan().score("hash").ratio()).isGreaterThan(2);
    assertThat(proposal.plan().recommendation()).contains("ends the skew");
    assertThat(proposal.recommendedTable().header().fallback()).isEqualTo(KnownPartitioner.MURMUR2);
    assertThat(proposal.plan().notes()).singleElement().asString().contains("with murmur2");
  }

  @Test
  void countsWhatTheFallbackMovesWhereNoPartitionerIsKnown() {
    RunBuilder run = run(12);
    each((w, c) -> run.add(w, cell(c, 7), c % 3, 10));
    Plan plan = plan(run, Plans.DEFAULT);

    assertThat(plan.today().summary()).startsWith("No known partitioner");
    assertThat(plan.score("few_cells").trafficMoved()).isGreaterThan(0.8);
    assertThat(plan.notes()).singleElement().asString().contains("Not every producer");
  }

  @Test
  void spellsKeysInTheProducersForm() {
    Plan plan = plan(background(run(12).keys(RunBuilder.keying("7:87489E346FFFFFF"))), SPREAD);

    assertThat(plan.today().reproduced()).containsEntry("murmur2", 1.0);
    assertThat(plan.option("double").score()).isNotNull();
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
    assertThat(proposal.tables().get("isolate").toJson()).doesNotContain(Cells.hex(HOT));
    assertThat(plan.notes()).singleElement().asString().contains("salted");
  }

  @Test
  void neverAdvisesMovingCellsThatPlacedNothing() {
    RunBuilder run = run(12);
    each((w, c) -> run.add(w, cell(c, 7), c % 2 == 0 ? 3 : (c + w) % 12, 10));
    Proposal proposal = Planner.plan(run.keys(null).build(), null, SPREAD);

    assertThat(proposal.plan().score("none").ratio()).isGreaterThan(5);
    assertThat(proposal.plan().options())
        .extracting(Plan.Option::id)
        .containsExactly("none", "repair", "consumers");
    assertThat(proposal.tables()).isEmpty();
    assertThat(proposal.plan().today().keyForm()).isNull();
    assertThat(proposal.plan().recommended()).isEqualTo("repair");
    assertThat(proposal.plan().notes()).singleElement().asString().contains("geography is not");
  }

  @Test
  void isHealthyOnlyUnderTwoFairShares() {
    RunBuilder run = background(run(12));
    IntStream.range(0, WINDOWS).forEach(w -> run.add(w, HOT, 1250));
    Plan plan = plan(run, Plans.DEFAULT);

    assertThat(plan.score("none").alerts()).isZero();
    assertThat(plan.score("isolate").ratio()).isBetween(2.0, 2.1);
    assertThat(plan.recommendation())
        .contains("Skew remains")
        .doesNotContain("healthy", "ends the skew");
  }

  @Test
  void predictsLastingIncidents() {
    RunBuilder run = run(12).window(Duration.ofHours(1));
    for (int w = 0; w < 48; w++) {
      for (int c = 0; c < 600; c++) {
        run.add(w, cell(c, 7), murmur2(cell(c, 7), 12) == 0 ? 30 : 10);
      }
    }
    Plan plan = plan(run, Plans.DEFAULT);

    assertThat(plan.score("none").breachingWindows()).isZero();
    assertThat(plan.score("none").alerts()).isEqualTo(1);
    assertThat(plan.score(plan.recommended()).alerts()).isZero();
    assertThat(plan.score(plan.recommended()).ratio()).as("lets it resolve").isLessThan(1.5);
  }

  @Test
  void saysThatAnOpenIncidentNeedsMoreThanToGetUnderTwo() {
    RunBuilder run = collide(background(run(12)), 0, WINDOWS);
    IntStream.range(0, WINDOWS).forEach(w -> run.add(w, HOT, 1600));

    assertThat(plan(run, Plans.DEFAULT).recommendation())
        .contains("to 1.7×", "ends the skew", "resolves only once its partition is at 1.5×");
  }

  @Test
  void judgesAQuietNightAgainstTheDayBeforeItAsTheJobDoes() {
    RunBuilder run = run(12).window(Duration.ofHours(1));
    for (int w = 0; w < 12; w++) {
      if (w < 4 || w >= 8) {
        for (int c = 0; c < 600; c++) {
          run.add(w, cell(c, 7), w < 4 ? 11 : 10);
        }
      } else {
        run.add(w, HOT, 100);
      }
    }
    Plan plan = plan(run, Plans.DEFAULT);

    assertThat(plan.score("none").breachingWindows()).isEqualTo(4);
    assertThat(plan.score("none").alerts()).isZero();
    assertThat(plan.recommendation()).contains("healthy");
  }

  @Test
  void givesNoVerdictWhereMostWindowsAreThin() {
    RunBuilder run = run(12);
    IntStream.range(0, 1200).forEach(i -> run.add(i / 20, cell(i % 600, 7), 1));

    assertThat(plan(run, SPREAD).recommendation()).contains("no verdict").doesNotContain("healthy");
  }

  @Test
  void evensOutBytesWhereTheyAreTheProblem() {
    RunBuilder run = run(12);
    each((w, c) -> run.sized(murmur2(cell(c, 7), 12) == 0 ? 1000 : 100).add(w, cell(c, 7), 10));
    Plan plan = plan(run, Plans.DEFAULT);

    assertThat(plan.basis()).isEqualTo(Basis.BYTES);
    assertThat(plan.score("none").ratio()).isLessThan(1.5);
    assertThat(plan.score("none").bytesRatio()).isGreaterThan(4);
    assertThat(plan.recommended()).isEqualTo("isolate");
    assertThat(plan.score("isolate").bytesRatio()).isLessThan(1.15);
    assertThat(plan.score("isolate").ratio()).isLessThan(1.3);
    assertThat(plan.recommendation()).contains("of bytes, which ends the skew");
  }

  @Test
  void separatesCellsThatPeakTogetherThoughTheTotalsAreEven() {
    RunBuilder run = run(4).window(Duration.ofHours(4));
    for (int partition = 0; partition < 4; partition++) {
      for (long cell : cellsOn(partition, 4, 6)) {
        for (int w = partition % 2; w < 12; w += 2) {
          run.add(w, cell, 500);
        }
      }
    }
    Plan plan = plan(run, Plans.DEFAULT);

    assertThat(plan.score("none").ratio()).isEqualTo(1);
    assertThat(plan.score("none").peakRatio()).isEqualTo(2);
    assertThat(plan.score("isolate").ratio()).isEqualTo(1);
    assertThat(plan.score("isolate").peakRatio()).isEqualTo(1);
  }

  @Test
  void assignsPartitionsToConsumersByLoad() {
    RunFolder run = hot(background(run(12)), HOT).build();
    Plan plan = Planner.plan(run, null, Plans.consumers(2)).plan();

    assertThat(plan.recommended()).isEqualTo("consumers");
    assertThat(plan.recommendation()).contains("no producer changes", "partitions stay skewed");
    assertThat(plan.consumers().assignment()).contains(List.of(murmur2(HOT, 12)));
    assertThat(plan.consumers().rangeRatio()).isCloseTo(1.5, within(0.05));
    assertThat(plan.score("consumers").ratio()).isEqualTo(plan.consumers().ratio()).isLessThan(1.1);
    assertThat(plan.score("consumers").alerts()).isEqualTo(1);
    assertThat(plan.score("consumers").trafficMoved()).isZero();
  }

  @Test
  void offersFewerPartitionsWhereManyAreIdleButNotAsACure() {
    RunBuilder run = run(48);
    each((w, c) -> run.add(w, cell(c % 6, 7), 10));
    Proposal proposal = Planner.plan(run.build(), null, Plans.DEFAULT);
    Plan plan = proposal.plan();

    assertThat(proposal.tables().get("fewer").partitions())
        .isEqualTo(plan.option("fewer").partitions())
        .isLessThanOrEqualTo(8);
    assertThat(plan.score("fewer").busiestShare())
        .isLessThanOrEqualTo(plan.score("none").busiestShare());
    assertThat(plan.recommended()).isNotEqualTo("fewer");
  }

  @Test
  void startsFromTheTableInForce() {
    RoutingTable first =
        Planner.plan(collide(background(run(12)), 0, WINDOWS).build(), null, Plans.DEFAULT)
            .tables()
            .get("isolate");
    RunBuilder later = new RunBuilder(folder.resolve("later"), 12);
    ObjLongConsumer<Long> routed =
        (cell, events) -> {
          int partition = first.partition(Cells.hex(cell).getBytes(UTF_8), null);
          IntStream.range(0, WINDOWS).forEach(w -> later.add(w, cell, partition, events));
        };
    IntStream.range(0, 600).forEach(c -> routed.accept(cell(c, 7), 10));
    LongStream.of(cellsOn(0, 12, 6)).forEach(cell -> routed.accept(cell, 600));
    LongStream.of(cellsOn(5, 12, 3)).forEach(cell -> routed.accept(cell, 500));
    RunFolder run = later.build();
    Proposal next = Planner.plan(run, null, Plans.inForce(first));
    Plan afresh = Planner.plan(run, null, Plans.DEFAULT).plan();

    assertThat(next.plan().today().summary()).contains("in force reproduces 100%");
    assertThat(next.plan().recommended()).isEqualTo("few_cells");
    assertThat(next.plan().score("few_cells").trafficMoved())
        .isLessThan(0.16)
        .isLessThan(afresh.score("few_cells").trafficMoved());
    assertThat(
            first.entries().keySet().stream()
                .filter(
                    cell -> !Arrays.equals(first.list(cell), next.recommendedTable().list(cell))))
        .hasSizeLessThanOrEqualTo(6);
    assertThat(afresh.notes()).singleElement().asString().contains("--routing");
    assertThatThrownBy(() -> Planner.plan(run, null, Plans.inForce(RoutingTable.stock(6))))
        .hasMessageContaining("is for 6 partitions, and the topic has 12");
  }

  @Test
  void saysWhenKeysMustFirstBecomeTheRunsCells() {
    RunBuilder rolledUp = new RunBuilder(folder.resolve("rolled-up"), 12);
    each((w, c) -> rolledUp.add(w, cell(c, 5), c % 12, 10));
    assertThat(plan(rolledUp, SPREAD).notes())
        .singleElement()
        .asString()
        .contains("finer than this run's cells");
  }

  @Test
  void routesAroundRecordsWithoutACell() {
    RunBuilder run = collide(background(run(12)), 0, WINDOWS);
    each((w, c) -> run.add(w, Cells.NONE, 5, 1));
    Plan plan = plan(run, Plans.DEFAULT);

    assertThat(plan.score("isolate").ratio()).isLessThan(1.05);
    assertThat(Arrays.stream(plan.score("double").counts()).sum())
        .isEqualTo(plan.scored().events());
    assertThat(plan.notes()).singleElement().asString().contains("without a readable cell");
  }

  @Test
  void sendsBrokenRecordsBackToTheProducer() {
    RunBuilder unkeyed = background(new RunBuilder(folder.resolve("unkeyed"), 12));
    each((w, c) -> unkeyed.add(w, Cells.NONE, 5, 10));
    Plan keyless = plan(unkeyed.because(Cause.UNKEYED), SPREAD);
    assertThat(keyless.finding()).containsIgnoringCase("partition 5");
    assertThat(keyless.recommendation())
        .startsWith("Fix the producer's keys")
        .contains("ends the skew");
    assertThat(keyless.routing()).isNull();

    Plan island =
        plan(hot(background(run(12).because(Cause.NULL_ISLAND)), Geo.cellAt(0, 0, 7)), SPREAD);
    assertThat(island.recommendation()).contains("failed position fixes", "ends the skew");
    assertThat(island.routing()).isNull();
  }

  @Test
  void listsMixedResolutionsAsTheyAre() {
    Proposal proposal = Planner.plan(hot(background(run(12)), cell(5000, 5)).build(), null, SPREAD);

    assertThat(proposal.tables().get("spread").toJson()).contains(Cells.hex(cell(5000, 5)));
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
    assertThat(plan.recommendation()).contains("no verdict");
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
    assertThat(Planner.plan(run, null, rate(200, Basis.BYTES)).plan().capacity().partitions())
        .isEqualTo(expected);
    assertThat(capacity(run, 100).partitions()).isEqualTo(12);
    assertThat(Planner.plan(run, null, rate(2, Basis.RECORDS)).plan().recommendation())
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
        new RunBuilder(folder.resolve("b"), 4).add(0, Cells.NONE, 0, 0).build(),
        null,
        "a range that has traffic");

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
    return Planner.plan(run, null, rate(eventsPerSecond, Basis.RECORDS)).plan().capacity();
  }

  private static PlanOptions rate(double perSecond, Basis basis) {
    return new PlanOptions(
        false, new PlanOptions.Rate(perSecond, basis, null), null, null, Plans.OUT);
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
    LongStream.of(cellsOn(0, 12, 6))
        .forEach(cell -> IntStream.range(from, to).forEach(w -> run.add(w, cell, 600)));
    return run;
  }

  /** Cells outside the background that the Java client puts on one partition. */
  private static long[] cellsOn(int partition, int partitions, int count) {
    return IntStream.iterate(1000, c -> c + 1)
        .mapToLong(c -> cell(c, 7))
        .filter(cell -> murmur2(cell, partitions) == partition)
        .limit(count)
        .toArray();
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
