package io.hexskew.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.model.Alert.Basis;
import io.hexskew.model.ClusterView;
import io.hexskew.model.Json;
import io.hexskew.model.Plan;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.run.RunFolder;
import io.hexskew.run.RunLayout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plans from a scan that saw a consumer group. Partition 0 has half of 6,000 records a window. */
class GroupPlanTest {
  @TempDir Path folder;

  @Test
  void showsNoGainForThePresentAssignment() throws IOException {
    Plan plan = plan(Plans.DEFAULT, 2, List.of("a", "b", "b", "b", "b", "b", "b"), null);

    assertThat(plan.option("consumers").score()).isNull();
    assertThat(plan.recommended()).isNotEqualTo("consumers");
    assertThat(plan.consumers().ratio()).isEqualTo(plan.consumers().presentRatio()).isEqualTo(1);
    assertThat(plan.consumers().rangeRatio()).isEqualTo(1.5);
    assertThat(plan.consumers().summary()).contains("2 members of billing", "gains nothing");
  }

  @Test
  void comparesWithTheRealAssignmentAndCountsIdleMembers() throws IOException {
    Plan plan = plan(Plans.DEFAULT, 3, List.of("a", "a", "a", "a", "a", "a", "b"), null);

    assertThat(plan.consumers().assignment()).hasSize(3).contains(List.of(0));
    assertThat(plan.recommendation()).contains("busiest member goes from 2.8× to 1.5×");
  }

  @Test
  void usesTheMeasuredCapacity() throws IOException {
    Plan plan = plan(Plans.DEFAULT, 2, List.of(), 8.0);

    assertThat(plan.capacity().eventsPerSecond()).isEqualTo(8);
    assertThat(plan.capacity().summary()).contains("billing was measured", "125% of capacity");
  }

  @Test
  void whatTheUserSaysComesFirst() throws IOException {
    PlanOptions.Rate rate = new PlanOptions.Rate(100, Basis.RECORDS, null);
    Plan plan = plan(new PlanOptions(false, rate, 4, null, Plans.OUT), 2, List.of(), 8.0);

    assertThat(plan.capacity().eventsPerSecond()).isEqualTo(100);
    assertThat(plan.consumers().summary()).contains("4 consumers", "range assignor");
  }

  private Plan plan(PlanOptions options, int members, List<String> assignment, Double capacity)
      throws IOException {
    RunBuilder run = new RunBuilder(folder, 7);
    for (int k = 0, partition = 0; partition < 7; k++) {
      String key = "k" + k;
      if (RoutingTable.stock(7).partition(key.getBytes(UTF_8), null) == partition) {
        long events = partition++ == 0 ? 3000 : 500;
        IntStream.range(0, 8).forEach(w -> run.key(w, key, events));
      }
    }
    run.build();
    ClusterView.Membership group =
        new ClusterView.Membership("billing", members, assignment, capacity);
    ClusterView cluster =
        new ClusterView(
            Json.SCHEMA,
            Instant.EPOCH,
            new TreeMap<>(),
            Map.of(),
            Map.of(),
            Map.of("rides", List.of(group)),
            List.of());
    Files.writeString(folder.resolve(RunLayout.CLUSTER), Json.write(cluster));
    return Planner.plan(RunFolder.open(folder), null, options).plan();
  }
}
