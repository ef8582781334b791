package io.hexskew.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.hexskew.model.InputException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;

/** An embedded watch's checkpoints: one locked folder for each cluster and set of topics. */
public final class StateFolder implements AutoCloseable {
  private static final String METADATA = "_metadata";

  private final Path folder;
  private final FileChannel lock;

  private StateFolder(Path folder, FileChannel lock) {
    this.folder = folder;
    this.lock = lock;
  }

  public static StateFolder lock(@Nullable Path root, String clusterId, List<String> topics) {
    List<String> sorted = topics.stream().sorted().toList();
    UUID identity =
        UUID.nameUUIDFromBytes((clusterId + " " + String.join(" ", sorted)).getBytes(UTF_8));
    String name = sorted.get(0).substring(0, Math.min(40, sorted.get(0).length())) + "-" + identity;
    Path folder = (root == null ? perUser() : root).resolve(name).toAbsolutePath();
    try {
      Files.createDirectories(folder.resolve("checkpoints"));
      FileChannel lock =
          FileChannel.open(
              folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (lock.tryLock() == null) {
        lock.close();
        throw new OverlappingFileLockException();
      }
      return new StateFolder(folder, lock);
    } catch (OverlappingFileLockException e) {
      throw new InputException(
          "Another hexskew already watches these topics with the state in "
              + folder
              + ". Stop it, or use another --state-dir.");
    } catch (IOException e) {
      throw new InputException(
          "Cannot keep state in "
              + folder
              + ". Choose a folder that can be written with --state-dir.");
    }
  }

  public Path path() {
    return folder;
  }

  /**
   * Flink's settings for resuming from the newest checkpoint here. Removes what earlier runs left.
   */
  public Configuration prepare() throws IOException {
    Path checkpoints = folder.resolve("checkpoints");
    Path scratch = folder.resolve("tmp");
    Optional<Path> newest = newestCheckpoint(checkpoints);
    FileUtils.deleteDirectory(scratch.toFile());
    Files.createDirectories(scratch);
    try (DirectoryStream<Path> runs =
        Files.newDirectoryStream(
            checkpoints, run -> newest.filter(n -> n.startsWith(run)).isEmpty())) {
      for (Path run : runs) {
        FileUtils.deleteDirectory(run.toFile());
      }
    }
    Configuration config =
        new Configuration()
            .set(CoreOptions.TMP_DIRS, scratch.toString())
            .set(
                CheckpointingOptions.CHECKPOINTS_DIRECTORY,
                new org.apache.flink.core.fs.Path(checkpoints.toUri()).toString());
    newest.ifPresent(
        checkpoint -> config.set(StateRecoveryOptions.SAVEPOINT_PATH, checkpoint.toString()));
    return config;
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }

  /** Flink renames the metadata file into place last, so a checkpoint that has one is whole. */
  private static Optional<Path> newestCheckpoint(Path checkpoints) throws IOException {
    try (Stream<Path> found =
        Files.find(checkpoints, 3, (file, attributes) -> file.endsWith(METADATA))) {
      // Checkpoint numbers carry on across restores.
      return found.max(
          Comparator.comparingLong(
              file ->
                  Long.parseLong(
                      requireNonNull(file.getParent())
                          .getFileName()
                          .toString()
                          .substring("chk-".length()))));
    }
  }

  private static Path perUser() {
    String xdg = System.getenv("XDG_STATE_HOME");
    Path home =
        xdg == null || xdg.isEmpty()
            ? Path.of(System.getProperty("user.home"), ".local", "state")
            : Path.of(xdg);
    return home.resolve("hexskew");
  }
}
