package io.hexskew.launch;

import io.hexskew.model.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.function.BiConsumerWithException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The checkpoints that an embedded job's runs have left in its state folder. */
record RetainedCheckpoints(Path stateFolder) {
  private static final Pattern NUMBERED = Pattern.compile("chk-\\d{1,18}");

  Path folder() {
    return stateFolder.resolve("checkpoints");
  }

  /**
   * Each checkpoint's folder. Their numbers carry on across restores. Flink renames the metadata
   * into place last, so a folder without it is one that never was complete.
   */
  List<Path> newestFirst() throws IOException {
    List<Path> found = new ArrayList<>();
    for (Path run : children(folder())) {
      children(run).stream()
          .filter(
              checkpoint ->
                  NUMBERED.matcher(checkpoint.getFileName().toString()).matches()
                      && Files.exists(checkpoint.resolve("_metadata")))
          .forEach(found::add);
    }
    found.sort(Comparator.comparingLong(RetainedCheckpoints::number).reversed());
    return found;
  }

  /** Those of the newest checkpoint that tells. */
  Collection<String> topics() throws IOException {
    for (Path checkpoint : newestFirst()) {
      try {
        return SavedJob.open(checkpoint.toString()).topics();
      } catch (IOException | RuntimeException damagedOrJustReplaced) {
        LoggerFactory.getLogger(RetainedCheckpoints.class)
            .debug("Cannot read {}", checkpoint, damagedOrJustReplaced);
      }
    }
    return List.of();
  }

  /**
   * The newest that can be read whole.
   *
   * @param damaged receives each newer one, with the reason
   */
  @Nullable Path newestWhole(BiConsumerWithException<Path, String, IOException> damaged)
      throws IOException {
    for (Path checkpoint : newestFirst()) {
      try {
        SavedJob.open(checkpoint.toString()).read();
        return checkpoint;
      } catch (InputException newerRelease) {
        throw newerRelease;
      } catch (Exception e) {
        damaged.accept(checkpoint, Restore.reason(e));
      }
    }
    return null;
  }

  /** Removes the runs but the one that holds this checkpoint. */
  void keepOnly(@Nullable Path checkpoint) throws IOException {
    for (Path run : children(folder())) {
      if (checkpoint == null || !checkpoint.startsWith(run)) {
        FileUtils.deleteFileOrDirectory(run.toFile());
      }
    }
  }

  /** None where the folder is missing, as when a running job has just removed it. */
  static List<Path> children(Path folder) throws IOException {
    try (Stream<Path> children = Files.list(folder)) {
      return children.sorted().toList();
    } catch (NoSuchFileException | NotDirectoryException e) {
      return List.of();
    }
  }

  private static long number(Path checkpoint) {
    return Long.parseLong(checkpoint.getFileName().toString().substring("chk-".length()));
  }
}
