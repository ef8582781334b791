package io.hexskew.report;

import io.hexskew.model.Alert;
import io.hexskew.model.Alert.Basis;
import io.hexskew.run.WindowDigest;
import io.hexskew.skew.SkewScores;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a topic's charts open on, so that they agree with the verdict above them: the latest
 * incident, at its worst on its own partition. A burst that raised no alert may well score higher.
 *
 * @param window null where none fits
 * @param title what that window is
 */
record Focus(Basis basis, @Nullable WindowDigest window, String title) {
  static Focus of(List<WindowDigest> windows, List<Episode> episodes) {
    List<Episode> alerted = episodes.stream().filter(Episode::alerted).toList();
    if (alerted.isEmpty()) {
      return new Focus(
          Basis.RECORDS,
          windows.stream()
              .filter(window -> window.verdict().judged())
              .max(Comparator.comparingDouble(WindowDigest::ratio))
              .orElse(null),
          "The most uneven window, which raised no alert");
    }
    Episode latest = alerted.get(alerted.size() - 1);
    Alert alert = IncidentView.told(Objects.requireNonNull(latest.incident()));
    Basis basis = alert.basis();
    return new Focus(
        basis,
        latest.judged().stream()
            .filter(window -> scores(window, basis).hottest() == alert.hotPartition())
            .max(Comparator.comparingDouble(window -> scores(window, basis).ratio()))
            .orElse(null),
        "The " + (alerted.size() > 1 ? "latest " : "") + "incident at its worst");
  }

  /** Those of the records, where sizes are not known. */
  static SkewScores scores(WindowDigest window, Basis basis) {
    SkewScores bytes = window.load().bytes();
    return basis == Basis.BYTES && bytes != null ? bytes : window.spread();
  }
}
