package io.hexskew.report;

import io.hexskew.model.Alert;
import io.hexskew.model.Scope;
import io.hexskew.run.RunFolder;
import io.hexskew.run.RunLayout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Writes a run's report. */
public final class Report {
  private Report() {}

  /**
   * Writes {@code report.html} into the run's folder, over any earlier one, and returns its path.
   */
  public static Path write(RunFolder run) {
    List<TopicView> topics = new ArrayList<>();
    for (Scope scope : run.manifest().topics()) {
      String topic = scope.topic();
      topics.add(
          new TopicView(
              topic,
              run.alerts(topic).stream().map(Alert::summary).toList(),
              EpisodeTable.of(run.windows(topic), run.manifest().rule())));
    }
    Path file = run.path().resolve(RunLayout.REPORT);
    try {
      return Files.writeString(file, Page.render("hexskew", topics, List.of()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
