package io.hexskew.report;

import io.hexskew.finding.Finding;
import io.hexskew.model.Alert;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the page's scripts draw for one topic. A part is absent where there is nothing to draw.
 *
 * @param basis what the heat map shows, and what partitions and keys are listed by
 * @param periods the page opens on the first
 */
record Drawings(
    BigDecimal threshold,
    BigDecimal ratioThreshold,
    @Nullable BigDecimal lastingRatio,
    Alert.Basis basis,
    List<Span> incidents,
    @Nullable Timeline timeline,
    List<Periods.Drawing> periods) {

  /** An incident from its first breach until it resolved; {@code to} is absent if it never did. */
  record Span(long from, @Nullable Long to) {
    static Span of(Finding.Incident incident) {
      return new Span(
          incident.worst().since().toEpochMilli(),
          incident.open() ? null : incident.until().toEpochMilli());
    }
  }
}
