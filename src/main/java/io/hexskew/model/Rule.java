package io.hexskew.model;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The settings of the alert rule. Limits are decimals so that ties are decided exactly.
 *
 * @param minEvents null to derive it from the partition count
 */
public record Rule(
    BigDecimal threshold,
    BigDecimal ratioThreshold,
    int consecutive,
    BigDecimal clearFactor,
    @Nullable Long minEvents,
    Duration quietTimeout,
    boolean requireLag)
    implements Serializable {

  public static final Rule DEFAULT =
      new Rule(
          new BigDecimal("1.0"),
          new BigDecimal("5"),
          3,
          new BigDecimal("0.8"),
          null,
          Duration.ofHours(12),
          false);

  /** With fewer events than this on so many partitions, chance alone can breach. */
  public long minEventsOn(int partitions) {
    if (minEvents != null) {
      return minEvents;
    }
    return BigDecimal.valueOf(5L * partitions)
        .divide(threshold.min(BigDecimal.ONE).pow(2), 0, RoundingMode.CEILING)
        .longValue();
  }

  /** Whether even all traffic on one partition would breach: cov is then √(n − 1). */
  public boolean canBreachOn(int partitions) {
    return BigDecimal.valueOf(partitions - 1L).compareTo(threshold.pow(2)) > 0
        || canBeSevereOn(partitions);
  }

  /** Whether {@code ratio}, which is at most n, can be above its threshold. */
  public boolean canBeSevereOn(int partitions) {
    return BigDecimal.valueOf(partitions).compareTo(ratioThreshold) > 0;
  }
}
