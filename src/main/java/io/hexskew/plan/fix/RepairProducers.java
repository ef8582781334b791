package io.hexskew.plan.fix;

import io.hexskew.finding.Finding;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.Cause;
import io.hexskew.model.Placing;
import io.hexskew.model.Words;
import io.hexskew.plan.traffic.KeyRows;
import io.hexskew.plan.traffic.RecordsAndBytes;
import io.hexskew.plan.traffic.WindowTraffic;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;

/** Where the records themselves are at fault, no layout of keys is the answer. */
final class RepairProducers implements Fix {
  @Override
  public List<Candidate> propose(PlanInput input) {
    Finding.Hot hot = input.finding().hot();
    if (hot == null) {
      return List.of();
    }
    Candidate repair;
    if (input.traffic().scope().placing().kind() == Placing.Kind.GROUP) {
      repair = input.option("repair", "Commit less often").noting("Kafka places these records");
    } else if (hot.cause() == Cause.NULL_ISLAND) {
      repair = option(input, "Drop failed position fixes", RepairProducers::withoutNullIsland);
    } else if (!input.producer().knowsKeys() && input.traffic().hasBytes()) {
      repair =
          option(
              input,
              "Send records to all " + Words.count(input.partitions(), "partition") + " alike",
              window -> window.found().evenlyOn(input.partitions(), window.position()));
    } else if (hot.cause() == Cause.UNKEYED) {
      repair = option(input, "Fix the producer's keys", RepairProducers::withKeys);
    } else {
      return List.of();
    }
    String step = StringUtils.capitalize(hot.remedy().step()) + ".";
    return List.of(repair.as(Candidate.Role.REPAIR, null).step(step, null));
  }

  private static Candidate option(
      PlanInput input, String change, Function<WindowTraffic, RecordsAndBytes> repaired) {
    return input.option("repair", change).placing(Scenario.keepingKeys(input.census(), repaired));
  }

  private static RecordsAndBytes withKeys(WindowTraffic window) {
    RecordsAndBytes unkeyed = window.fixed();
    return window
        .found()
        .minus(unkeyed)
        .add(unkeyed.evenlyOn(unkeyed.partitions(), window.position()));
  }

  private static RecordsAndBytes withoutNullIsland(WindowTraffic window) {
    KeyRows rows = window.rows();
    KeyRows failed = rows.only(i -> rows.ids()[i] > 0 && Geo.isNullIsland(rows.ids()[i]));
    return window.found().minus(RecordsAndBytes.sum(failed, window.found().partitions()));
  }
}
