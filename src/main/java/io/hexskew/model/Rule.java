package io.hexskew.model;

import static java.util.Objects.requireNonNullElse;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The settings of the alert rule. Limits are decimals so that ties are decided exactly.
 *
 * @param minEvents null to derive it from the partition count
 * @param lastingSpan zero turns off the lasting test, the test on bytes and the allowance for quiet
 *     hours
 */
public record Rule(
    BigDecimal threshold,
    BigDecimal ratioThreshold,
    int consecutive,
    BigDecimal clearFactor,
    @Nullable Long minEvents,
    Duration quietTimeout,
    boolean requireLag,
    Duration lastingSpan,
    BigDecimal lastingRatio,
    PageOn pageOn)
    implements Serializable {
  private static final BigDecimal LASTING_RATIO = BigDecimal.valueOf(2);

  public static final Rule DEFAULT =
      new Rule(
          new BigDecimal("1.0"),
          new BigDecimal("5"),
          3,
          new BigDecimal("0.8"),
          null,
          Duration.ofHours(12),
          false,
          Duration.ofHours(24),
          LASTING_RATIO,
          PageOn.RATIO);

  /** A format 1 run names neither setting of the lasting test, and was judged without it. */
  public Rule {
    lastingSpan = requireNonNullElse(lastingSpan, Duration.ZERO);
    lastingRatio = requireNonNullElse(lastingRatio, LASTING_RATIO);
    pageOn = requireNonNullElse(pageOn, PageOn.RATIO);
  }

  public boolean testsLasting() {
    return !lastingSpan.isZero();
  }

  /** The fair shares at or below which a partition is calm again: 1.5 by default. */
  public double calmRatio() {
    return (1 + lastingRatio.doubleValue()) / 2;
  }

  /** Whether either test can hold on so many partitions, short of all traffic on one of two. */
  public boolean canFireOn(int partitions) {
    return canBreachOn(partitions)
        || (testsLasting() && BigDecimal.valueOf(partitions).compareTo(lastingRatio) > 0);
  }

  /** The same rule with other limits for the k-in-a-row test. */
  public Rule withAcute(BigDecimal threshold, BigDecimal ratioThreshold, int consecutive) {
    return new Rule(
        threshold,
        ratioThreshold,
        consecutive,
        clearFactor,
        minEvents,
        quietTimeout,
        requireLag,
        lastingSpan,
        lastingRatio,
        pageOn);
  }

  public Rule withPaging(PageOn pageOn, boolean requireLag) {
    return new Rule(
        threshold,
        ratioThreshold,
        consecutive,
        clearFactor,
        minEvents,
        quietTimeout,
        requireLag,
        lastingSpan,
        lastingRatio,
        pageOn);
  }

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
