package io.hexskew.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.hexskew.key.grid.Cells;
import io.hexskew.model.Cause;
import io.hexskew.model.Plan;
import io.hexskew.model.TriedKey;
import io.hexskew.plan.page.PlanFolder;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.run.RunFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plans for topics whose keys are not cells. */
class AnyKeyPlanTest {
  private static final int WINDOWS = 8;
  private static final int PARTITIONS = 12;
  private static final RoutingTable STOCK = RoutingTable.stock(PARTITIONS);

  @TempDir Path folder;

  @Test
  void separatesKeysThatCollideWithoutWritingTheirText() throws IOException {
    List<String> tenants =
        IntStream.range(0, 200)
            .mapToObj(t -> "tenant-" + t)
            .filter(tenant -> partition(STOCK, tenant) == 0)
            .limit(6)
            .toList();
    RunBuilder run = background();
    tenants.forEach(tenant -> IntStream.range(0, WINDOWS).forEach(w -> run.key(w, tenant, 300)));
    Proposal proposal = Planner.plan(run.build(), null, Plans.DEFAULT);
    Plan plan = proposal.plan();
    PlanFolder.write(proposal, folder.resolve("plan"));
    Path file = folder.resolve("plan").resolve(Plan.ROUTING);
    RoutingTable table = RoutingTable.load(file);

    assertThat(plan.recommendation()).contains("keys with routing.json", "within each key is kept");
    assertThat(tenants.stream().map(tenant -> partition(table, tenant))).doesNotHaveDuplicates();
    assertThat(partition(table, "someone-new")).isEqualTo(partition(STOCK, "someone-new"));
    assertThat(Files.readString(file)).doesNotContain("tenant");
    assertThat(plan.options())
        .extracting(Plan.Option::id)
        .doesNotContain("regions", "split", "finer_1", "coarser");
  }

  @Test
  void rehashesTheKeysThatAreTooLightToList() {
    Plan plan = Planner.plan(hotTenant().build(), null, Plans.DEFAULT).plan();

    assertThat(Arrays.stream(plan.score("double").counts()).sum())
        .isEqualTo(plan.scored().events());
    assertThat(Arrays.stream(plan.score("double").counts()).min().orElseThrow()).isEqualTo(4 * 250);
    assertThat(plan.score("double").trafficMoved()).isIn(0.25, 0.75);
  }

  @Test
  void namesTheHotKeyAndSpreadsItOnlyWhenAllowed() {
    RunFolder run = hotTenant().build();
    Plan kept = Planner.plan(run, null, Plans.DEFAULT).plan();
    Proposal spread = Planner.plan(run, null, Plans.SPREAD);

    assertThat(kept.floor().summary()).contains("The hottest key, \"tenant-7\", carries 50%");
    assertThat(kept.recommended()).isNull();
    assertThat(kept.recommendation()).doesNotContain("No change");
    assertThat(kept.choices()).containsExactly("spread", "key");
    assertThat(kept.option("spread").order()).isEqualTo(Plan.Order.LOST_IN_HOT_CELLS);
    assertThat(kept.option("spread").costs()).anyMatch(cost -> cost.contains("lose their order"));
    assertThat(Plans.steps(kept.option("spread")))
        .contains(
            "hexskew rollout /plans/rides/options/spread.json --topic rides", "--allow-reorder");
    assertThat(Plans.steps(kept.option("key")))
        .contains("hexskew backfill", "--try-key", "hexskew plan");
    assertThat(spread.plan().recommended()).isEqualTo("spread");
    assertThat(
            IntStream.range(0, 500)
                .map(v -> spread.recommendedTable().partition(bytes("tenant-7"), bytes("v" + v)))
                .distinct())
        .hasSize(PARTITIONS);
  }

  @Test
  void scoresOtherFieldsAsTheKeyAndSaysWhatOrderIsLost() {
    RunBuilder run = hotTenant();
    long[] even = new long[PARTITIONS];
    Arrays.fill(even, 100);
    long[] lopsided = even.clone();
    lopsided[0] = 700;
    for (int w = 0; w < WINDOWS; w++) {
      run.tried(w, new TriedKey("device", false, even, even, 1100, 0));
      run.tried(w, new TriedKey("device", true, even, even, 1100, 0));
      run.tried(w, new TriedKey("country", false, lopsided, lopsided, 1000, 0));
      run.tried(w, new TriedKey("typo", false, even, even, 0, 1200));
    }
    Plan plan = Planner.plan(run.build(), null, Plans.SPREAD).plan();

    assertThat(plan.recommended()).isEqualTo("key:+device");
    assertThat(plan.recommendation())
        .contains("Add \"device\" to the key", "only where that field is the same");
    assertThat(plan.routing()).isNull();
    assertThat(plan.option("key:device").order()).isEqualTo(Plan.Order.PER_FIELD);
    assertThat(plan.score("key:device").trafficMoved()).isCloseTo(11.0 / 12, within(0.001));
    assertThat(plan.score("key:country").ratio()).isCloseTo(4.67, within(0.01));
    assertThat(plan.option("key:typo").score()).isNull();
    assertThat(plan.option("key:typo").note()).contains("100% of the records lack that field");
  }

  @Test
  void sendsRecordsWithoutAKeyBackToTheProducer() {
    RunBuilder run = background().because(Cause.UNKEYED);
    IntStream.range(0, WINDOWS)
        .forEach(w -> run.key(w, "tenant-1", 10).add(w, Cells.NONE, 5, 6000));

    assertThat(Planner.plan(run.build(), null, Plans.SPREAD).plan().recommendation())
        .startsWith("Fix the producer's keys");
  }

  private RunBuilder background() {
    RunBuilder run = new RunBuilder(folder.resolve("run"), PARTITIONS);
    IntStream.range(0, WINDOWS).forEach(w -> run.lightKeys(w, 500));
    return run;
  }

  private RunBuilder hotTenant() {
    RunBuilder run = background();
    IntStream.range(0, WINDOWS).forEach(w -> run.key(w, "tenant-7", 6000));
    return run;
  }

  private static int partition(RoutingTable table, String key) {
    return table.partition(bytes(key), null);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}
