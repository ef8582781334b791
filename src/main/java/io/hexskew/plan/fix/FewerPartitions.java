package io.hexskew.plan.fix;

import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Words;
import io.hexskew.plan.traffic.RecordsAndBytes;
import java.util.Arrays;
import java.util.List;

/** Where many partitions are idle: the fewest that each carry no more than today's busiest. */
final class FewerPartitions implements Fix {
  /** A partition under this share of its fair load is idle. */
  private static final double IDLE = 0.1;

  /** From this share of idle partitions on, fewer are offered. */
  private static final double MANY_IDLE = 0.25;

  /** Room for the busiest of fewer partitions to stay under the busiest of today's. */
  private static final double HEADROOM = 1.2;

  @Override
  public List<Candidate> propose(PlanInput input) {
    Basis basis = input.traffic().basis();
    int today = input.partitions();
    RecordsAndBytes loads = input.census().fittedLoads();
    double idleBelow = IDLE * loads.total(basis) / today;
    long idle = Arrays.stream(loads.of(basis)).filter(load -> load < idleBelow).count();
    int count = (int) Math.ceil(HEADROOM * today / loads.ratio(basis));
    if (idle < MANY_IDLE * today || count >= today || !input.producer().canHash()) {
      return List.of();
    }
    String change = "Shrink to " + Words.count(count, "partition");
    return List.of(
        input
            .tabled("fewer", fitter -> fitter.isolateOn(count), table -> change)
            .as(Candidate.Role.LISTED, "its ratio falls without any partition carrying less")
            .noting(Words.number(idle) + " of today's are idle. This needs a new topic"));
  }
}
