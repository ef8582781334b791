package io.hexskew.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.model.FailureException;
import io.hexskew.run.RunFolder;
import io.hexskew.run.RunLayout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Writes a run's report. */
public final class Report {
  private Report() {}

  /**
   * Writes {@code report.html} into the run's folder, over any earlier one, and returns its path.
   */
  public static Path write(RunFolder run) {
    List<TopicView> topics =
        IntStream.range(0, run.manifest().topics().size())
            .mapToObj(index -> TopicView.of(run, index))
            .toList();
    Path name = run.path().toAbsolutePath().normalize().getFileName();
    String page = Page.render(Objects.toString(name, "run"), topics);
    Path file = run.path().resolve(RunLayout.REPORT);
    try {
      return Files.write(file, page.getBytes(UTF_8));
    } catch (IOException e) {
      throw new FailureException(
          "Cannot write " + file + ". Check that its folder is writable and the disk has room.");
    }
  }
}
