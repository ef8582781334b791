package io.hexskew.finding;

import static java.util.Objects.requireNonNullElse;

import io.hexskew.model.Alert;
import io.hexskew.skew.PartitionLoads;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A topic's load from one time to another.
 *
 * @param records on each partition
 * @param bytes likewise; empty where no records were read
 * @param ratio fair shares of the records: the hot partition's if records make it hot, and else the
 *     busiest one's. Null where there are none
 * @param bytesRatio likewise of the bytes
 * @param topKey the one that the cause is about; without a hot partition, the busiest of all
 */
public record Figures(
    Instant from,
    Instant to,
    long[] records,
    long[] bytes,
    @Nullable Double ratio,
    @Nullable Double bytesRatio,
    @Nullable KeyShare topKey) {

  public boolean covers(Instant time) {
    return !time.isBefore(from) && time.isBefore(to);
  }

  public long[] loads(Alert.Basis basis) {
    return basis == Alert.Basis.BYTES ? bytes : records;
  }

  /** 0 where it is not known. */
  public double ratio(Alert.Basis basis) {
    return requireNonNullElse(basis == Alert.Basis.BYTES ? bytesRatio : ratio, 0.0);
  }

  public double share(Alert.Basis basis, int partition) {
    return (double) PartitionLoads.at(loads(basis), partition)
        / Math.max(1, PartitionLoads.total(loads(basis)));
  }

  /**
   * The load a second that the hot partition carries above its fair share: in bytes, so that topics
   * compare, or in records where sizes are not known.
   */
  double excess() {
    double worst = Math.max(ratio(Alert.Basis.RECORDS), ratio(Alert.Basis.BYTES));
    long total = Math.max(PartitionLoads.total(bytes), PartitionLoads.total(records));
    double seconds = Math.max(1, Duration.between(from, to).toSeconds());
    return Math.max(0, worst - 1) * total / Math.max(1, records.length) / seconds;
  }
}
