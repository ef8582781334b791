package io.hexskew.testing;

import io.hexskew.model.Rule;
import java.math.BigDecimal;
import java.time.Duration;

/** The default alert rule with other settings for the lasting test. */
public final class Rules {
  private Rules() {}

  public static Rule lasting(Duration span) {
    return lasting(span, Rule.DEFAULT.lastingRatio());
  }

  public static Rule lasting(Duration span, BigDecimal ratio) {
    Rule rule = Rule.DEFAULT;
    return new Rule(
        rule.threshold(),
        rule.ratioThreshold(),
        rule.consecutive(),
        rule.clearFactor(),
        rule.minEvents(),
        rule.quietTimeout(),
        rule.requireLag(),
        span,
        ratio,
        rule.pageOn());
  }
}
