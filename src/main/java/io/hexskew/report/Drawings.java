package io.hexskew.report;

import io.hexskew.run.Findings;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the page's scripts draw for one topic. A part is absent where there is nothing to draw.
 *
 * @param wholeRun the map of all windows
 * @param breaches the map of the breaching ones, unless that is all or none of the records
 */
record Drawings(
    BigDecimal threshold,
    BigDecimal ratioThreshold,
    List<Span> incidents,
    @Nullable Timeline timeline,
    @Nullable Atlas wholeRun,
    @Nullable Atlas breaches) {

  /** An incident from its first breach until it resolved; {@code to} is absent if it never did. */
  record Span(long from, @Nullable Long to) {
    static Span of(Findings.Incident incident) {
      return new Span(
          incident.worst().since().toEpochMilli(),
          incident.open() ? null : incident.until().toEpochMilli());
    }
  }
}
