package io.hexskew.report;

import io.hexskew.model.Alert;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
  record Span(long from, @Nullable Long to) {}

  static List<Span> spans(List<Alert> alerts) {
    Map<String, Span> byId = new LinkedHashMap<>();
    for (Alert alert : alerts) {
      Long to = alert.status() == Alert.Status.RESOLVED ? alert.at().toEpochMilli() : null;
      byId.put(alert.id(), new Span(alert.since().toEpochMilli(), to));
    }
    return List.copyOf(byId.values());
  }
}
