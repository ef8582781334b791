package io.hexskew.cli;

import io.hexskew.job.Feed;
import io.hexskew.model.InputException;
import io.hexskew.model.Scope;
import java.io.IOException;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;

/** The input of {@code backfill --file}. */
final class FileFeed {
  private FileFeed() {}

  /**
   * Reads the files and stages them in {@code out}. {@code resuming}: they were staged by the run
   * that a savepoint continues, whose scope this is.
   */
  @SuppressWarnings("DoNotCallSuggester")
  static Feed stage(Settings settings, OutFolder out, @Nullable Scope resuming, PrintWriter err)
      throws IOException {
    throw new InputException("--file is not available yet.");
  }

  /** Called once the run has finished. */
  static void cleanUp(OutFolder out) throws IOException {}
}
