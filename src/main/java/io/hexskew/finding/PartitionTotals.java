package io.hexskew.finding;

import io.hexskew.model.Rule;
import io.hexskew.skew.PartitionLoads;
import java.util.Arrays;

/** Records or bytes by partition over some windows, beside what a fair share would have been. */
public final class PartitionTotals {
  private final double calmRatio;
  private long[] totals = new long[0];
  private long[] warmWindows = new long[0];
  private double fairShare;
  private long windows;

  PartitionTotals(Rule rule) {
    calmRatio = rule.calmRatio();
  }

  void add(long[] loads) {
    double fair = (double) PartitionLoads.total(loads) / Math.max(1, loads.length);
    totals = PartitionLoads.sum(totals, loads);
    warmWindows =
        PartitionLoads.sum(
            warmWindows, Arrays.stream(loads).map(n -> n > calmRatio * fair ? 1 : 0).toArray());
    fairShare += fair;
    windows++;
  }

  public long[] byPartition() {
    return totals.clone();
  }

  public long total() {
    return PartitionLoads.total(totals);
  }

  public int busiest() {
    return PartitionLoads.busiest(totals);
  }

  public long at(int partition) {
    return PartitionLoads.at(totals, partition);
  }

  public long most() {
    return PartitionLoads.at(totals, busiest());
  }

  /** How many fair shares the busiest partition takes. */
  public double ratio() {
    return multiple(busiest());
  }

  double multiple(int partition) {
    return fairShare == 0 ? 0 : at(partition) / fairShare;
  }

  double fairShare() {
    return fairShare;
  }

  /** Whether the busiest partition was more than calm in most of the windows. */
  boolean isSteady() {
    return 2 * PartitionLoads.at(warmWindows, busiest()) > windows;
  }
}
