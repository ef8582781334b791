package io.hexskew.report;

import io.hexskew.model.Alert;
import io.hexskew.model.Scope;
import io.hexskew.model.Words;
import io.hexskew.run.RunFolder;
import java.util.List;

/** The verdict on a topic, with the label and colour that it is shown under. */
record Standing(
    String tone, String label, String headline, List<String> incidents, List<String> caveats) {
  static Standing of(RunFolder run, Scope scope) {
    List<String> incidents = run.alerts(scope.topic()).stream().map(Alert::summary).toList();
    return new Standing(
        "unjudged", "Alerts", Words.count(incidents.size(), "alert"), incidents, scope.notes());
  }
}
