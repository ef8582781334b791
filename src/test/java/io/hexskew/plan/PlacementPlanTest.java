package io.hexskew.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.Cause;
import io.hexskew.model.Json;
import io.hexskew.model.PlacedBy;
import io.hexskew.model.Placing;
import io.hexskew.model.Plan;
import io.hexskew.model.SplitBy;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.routing.internal.RoutingTable;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plans for topics whose records something other than a hash of the key has placed. */
class PlacementPlanTest {
  private static final int WINDOWS = 8;

  @TempDir Path folder;

  @Test
  void aFieldTakesTheKeysRoleAndHashingTheKeySaysWhatItLoses() {
    RunBuilder run = run(20).placed(Placing.by(PlacedBy.ofField("database"), "murmur2"));
    each(w -> run.key(w, "orders", 7000).key(w, "users", 2000).key(w, "audit", 1000));

    Plan plan = plan(run);

    assertThat(plan.today().summary()).contains("placed by field database");
    assertThat(plan.floor().summary())
        .contains("The hottest database value, \"orders\", carries 70%");
    assertThat(plan.recommended()).isNull();
    assertThat(plan.choices()).contains("hash", "spread");
    assertThat(plan.option("hash").order()).isEqualTo(Plan.Order.PER_KEY);
    assertThat(plan.option("hash").costs())
        .anyMatch(cost -> cost.contains("within each database value is lost"));
    assertThat(plan.option("spread").rekeys()).isTrue();
    assertThat(Plans.steps(plan.option("spread"))).contains("key each record by field database");
  }

  @Test
  void aPartitionerThatPlacesByCellGetsAFinerResolutionAndKeepsItsKey() {
    RunBuilder run =
        run(12)
            .placed(Placing.by(PlacedBy.ofCell("h3", 3), null))
            .keyedLike(Geo.cellAt(38.7, -9.1, 3));
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 24_000; i++) {
      double degrees = i % 5 < 3 ? 0.2 : 20;
      long place =
          Geo.cellAt(38.7 + degrees * random.nextDouble(), -9.1 + degrees * random.nextDouble(), 8);
      long cell = Cells.parent(place, 3);
      int partition = Math.floorMod(Cells.text(cell).hashCode(), 12);
      run.add(i / 3000, cell, partition, 1).finer(i / 3000, place, partition, 1);
    }

    Proposal proposal = Planner.plan(run.build(), null, Plans.DEFAULT);
    Plan plan = proposal.plan();

    assertThat(plan.recommendation()).startsWith("Place by resolution").contains("ends the skew");
    assertThat(plan.option(plan.recommended()).rekeys()).isFalse();
    assertThat(plan.option("hash").order()).isEqualTo(Plan.Order.PER_KEY);
    assertThat(plan.option("hash").note()).contains("locality is lost");
    assertThat(proposal.map()).isNotEmpty();
  }

  @Test
  void anUnknownPartitionerIsNotReplacedWithoutSayingWhatThatLoses() {
    RunBuilder run = run(12);
    each(w -> IntStream.range(0, 600).forEach(k -> run.key(w, "driver-" + k, k % 3, 10)));

    assertThat(plan(run).recommendation())
        .contains("ends the skew", "locality or order across keys");
  }

  @Test
  void aTableThatNoRolloutCanStartFromPromisesNoOrderWhileKeysMove() {
    RunBuilder run = run(12);
    IntStream.range(0, 5000)
        .mapToObj(k -> "k" + k)
        .filter(key -> KnownPartitioner.CRC32.partition(key.getBytes(UTF_8), Cells.NONE, 12) == 0)
        .limit(48)
        .forEach(key -> each(w -> run.key(w, key, 0, 100)));

    Plan plan = plan(run);
    Plan.Option table = plan.option(plan.routing().option());

    assertThat(Plans.steps(table))
        .contains("hexskew.routing.file=/plans/rides/routing.json")
        .doesNotContain("rollout");
    assertThat(String.join(" ", table.costs()))
        .contains("can be read before")
        .doesNotContain("promise");
  }

  @ParameterizedTest
  @CsvSource({"8, 12", "6, 24"})
  void aStalePartitionCountNeedsARestart(int before, int now) {
    RunBuilder run = run(now).placed(Placing.byKey("murmur2", before));
    each(
        w ->
            IntStream.range(0, 2000)
                .forEach(k -> run.key(w, "k" + k, murmur2("k" + k, before), 3)));

    Plan plan = plan(run);

    assertThat(plan.today().summary())
        .contains("murmur2 reproduces 100%", "on " + before + " partitions");
    assertThat(plan.recommendation()).startsWith("Restart the producer").contains("ends the skew");
    assertThat(plan.score("restart").ratio()).isLessThan(1.3);
    assertThat(plan.option("hash").score()).isNull();
    assertThat(plan.routing()).isNull();
  }

  @Test
  void keysThatPlaceNothingSetNoFloor() {
    RunBuilder run = run(60).placed(Placing.of(Placing.Kind.NOTHING)).because(Cause.UNKNOWN);
    each(
        w ->
            IntStream.range(0, 50)
                .forEach(i -> run.key(w, "tenant-" + i / 10, i % 10, i < 10 ? 600 : 100)));

    Plan plan = plan(run);

    assertThat(plan.floor()).isNull();
    assertThat(plan.today().summary()).contains("place nothing");
    assertThat(plan.recommendation()).contains("all 60 partitions", "from 6.0× to 1.0×");
    assertThat(Json.write(plan)).doesNotContain("tenant-");
  }

  @Test
  void aBusyTopicWithoutKeysGetsAnAnswer() {
    RunBuilder run =
        run(12).keys(null).placed(Placing.of(Placing.Kind.NO_KEYS)).because(Cause.UNKEYED);
    each(w -> run.add(w, Cells.NONE, 0, 6000));

    Plan plan = plan(run);

    assertThat(plan.recommendation())
        .contains("all 12 partitions", "from 12.0× to 1.0×", "ends the skew");
    assertThat(Plans.steps(plan.option(plan.recommended()))).contains("producer");
  }

  @Test
  void aPublishedTableIsTheStartingPoint() {
    RunBuilder first = new RunBuilder(folder.resolve("first"), 12);
    List<String> keys =
        IntStream.range(0, 5000)
            .mapToObj(k -> "k" + k)
            .filter(k -> murmur2(k, 12) == 0)
            .limit(48)
            .toList();
    each(w -> keys.forEach(key -> first.key(w, key, 100)));
    RoutingTable table = Planner.plan(first.build(), null, Plans.DEFAULT).recommendedTable();
    RunBuilder later = run(12).placed(Placing.byTable(table.version(), table.toJson()));
    each(
        w ->
            keys.forEach(
                key -> later.key(w, key, table.partition(key.getBytes(UTF_8), null), 100)));

    Plan plan = plan(later);

    assertThat(plan.today().routing()).isEqualTo(table.version());
    assertThat(plan.today().summary()).contains("in force reproduces 100%");
    assertThat(plan.score("isolate").trafficMoved()).isZero();
  }

  @Test
  void partitionsAreNotAddedForALuckyHashThatLeavesTheSkew() {
    String colliding =
        IntStream.range(0, 999)
            .mapToObj(d -> "db" + d)
            .filter(d -> murmur2(d, 20) == murmur2("shop", 20))
            .findFirst()
            .orElseThrow();
    RunBuilder run = run(20).placed(Placing.by(PlacedBy.ofField("database"), "murmur2"));
    each(w -> run.key(w, "shop", 8000).key(w, colliding, 2000));

    Plan plan = plan(run);

    assertThat(plan.recommended()).isNull();
    assertThat(plan.option("add_one").passedOver()).contains("cannot be removed");
  }

  @Test
  void aSoundHashIsNeverSwappedForAnother() {
    for (int seed = 0; seed < 5; seed++) {
      RunBuilder run = new RunBuilder(folder.resolve("run" + seed), 12);
      String prefix = "tenant-" + seed + "-";
      each(w -> IntStream.range(0, 9).forEach(k -> run.key(w, prefix + k, 500)));

      assertThat(plan(run).option("hash").score()).isNull();
    }
  }

  @Test
  void theFieldThatSplitsAHotKeyIsScoredWithoutBeingTried() {
    SplitBy split = new SplitBy("order_id", null, 1.1);
    RunBuilder run =
        run(12).placed(Placing.byKey("murmur2", null).withSplit(split, murmur2("acme", 12)));
    each(w -> run.lightKeys(w, 500).key(w, "acme", 6000));

    Plan plan = plan(run);

    assertThat(plan.recommended()).isEqualTo("key:+order_id");
    assertThat(plan.score("key:+order_id").ratio()).isCloseTo(1.1, within(0.01));
    assertThat(plan.recommendation())
        .contains("Add \"order_id\" to the key", "to 1.1×", "ends the skew");
    assertThat(plan.option("spread").passedOver()).contains("gives up order");
  }

  @Test
  void aGroupThatCommitsTooOftenGetsNoTable() {
    Placing byGroup = Placing.byGroup(PlacedBy.ofField("group"));
    RunBuilder run = run(50).placed(byGroup).named("__consumer_offsets");
    each(w -> run.lightKeys(w, 20).key(w, "billing", 5000));

    Plan plan = plan(run);

    assertThat(plan.recommendation()).isEqualTo("Commit less often.");
    assertThat(plan.choices()).isEmpty();
    assertThat(plan.routing()).isNull();
  }

  private RunBuilder run(int partitions) {
    return new RunBuilder(folder.resolve("run"), partitions);
  }

  private static Plan plan(RunBuilder run) {
    return Planner.plan(run.build(), null, Plans.DEFAULT).plan();
  }

  private static void each(IntConsumer window) {
    IntStream.range(0, WINDOWS).forEach(window);
  }

  private static int murmur2(String key, int partitions) {
    return KnownPartitioner.MURMUR2.partition(key.getBytes(UTF_8), Cells.NONE, partitions);
  }
}
