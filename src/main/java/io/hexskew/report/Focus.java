package io.hexskew.report;

import io.hexskew.finding.Finding;
import io.hexskew.finding.WindowDigest;
import io.hexskew.model.Alert;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a topic's charts open on, so that they agree with the verdict above them: the finding's
 * skew, at its worst on its own partition. A burst that raised no alert may well score higher.
 *
 * @param window null where none fits
 * @param title what that window is
 */
record Focus(Alert.Basis basis, @Nullable WindowDigest window, String title) {

  static Focus of(List<WindowDigest> windows, Finding finding) {
    Alert.Basis basis = finding.basis();
    Finding.Hot hot = finding.hot();
    return new Focus(
        basis,
        windows.stream()
            .filter(window -> window.verdict().judged() && finding.figures().covers(window.start()))
            .filter(window -> hot == null || window.scores(basis).hottest() == hot.partition())
            .max(Comparator.comparingDouble(window -> window.scores(basis).ratio()))
            .orElse(null),
        finding.incident() == null
            ? "The most uneven window, which raised no alert"
            : "The " + (finding.incidents().size() > 1 ? "latest " : "") + "incident at its worst");
  }
}
