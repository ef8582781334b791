package io.hexskew.plan.fix;

import io.hexskew.plan.traffic.WindowTraffic;
import java.util.List;
import java.util.stream.Stream;

/** Every {@link Fix}, cheapest first. */
public final class Fixes {
  private static final List<Fix> ALL =
      List.of(
          new RestartProducers(),
          new RepairProducers(),
          new AssignByLoad(),
          new AnotherHash(),
          new MoveKeys(),
          new RouteByRegion(),
          new MorePartitions(),
          new FewerPartitions(),
          new SplitHotCells(),
          new AnotherResolution(),
          new AnotherKey(),
          new SpreadHotKeys());

  private Fixes() {}

  /** The options for a topic. The first is to change nothing. */
  public static List<Candidate> propose(PlanInput input) {
    Candidate none =
        new Candidate("none", "No change", input.partitions())
            .placing(Scenario.keepingKeys(input.census(), WindowTraffic::found));
    return Stream.concat(Stream.of(none), ALL.stream().flatMap(fix -> fix.propose(input).stream()))
        .toList();
  }
}
