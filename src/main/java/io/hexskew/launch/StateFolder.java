package io.hexskew.launch;

import static java.util.Objects.requireNonNull;

import io.hexskew.launch.spec.TopicSubscription;
import io.hexskew.model.InputException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * An embedded watch's checkpoints, in a locked folder that follows the job. A job is known by its
 * Kafka cluster and by the topics that it shares with its former self, so topics may come and go,
 * and jobs on other topics get folders of their own.
 */
public final class StateFolder implements AutoCloseable {
  /** The older ones are for when the newest is damaged. */
  private static final int RETAINED = 3;

  private final Path folder;
  private final @Nullable Path format1;
  private final List<FileChannel> locks = new ArrayList<>();
  private final Consumer<String> say;

  private StateFolder(Path folder, @Nullable Path format1, Consumer<String> say) {
    this.folder = folder;
    this.format1 = format1;
    this.say = say;
  }

  /** {@code say} receives a sentence for whatever is lost or starts afresh. */
  public static StateFolder lock(
      @Nullable Path stateDir, String clusterId, TopicSubscription topics, Consumer<String> say) {
    Path root = (stateDir == null ? perUser() : stateDir).toAbsolutePath();
    try {
      StateOwner job = new StateOwner(clusterId, topics, null);
      List<StateOwner.Match> matches = job.matches(root);
      StateOwner.Match best = matches.isEmpty() ? null : matches.get(0);
      StateOwner former = best == null ? null : best.owner();
      String replaces =
          best == null
              ? null
              : former == null ? best.folder().getFileName().toString() : former.replaces();
      Path folder = best == null || former == null ? job.unusedFolder(root) : best.folder();
      StateFolder state =
          new StateFolder(folder, replaces == null ? null : root.resolve(replaces), say);
      try {
        if (best != null && former == null) {
          state.hold(best.folder());
        }
        state.hold(folder);
        new StateOwner(clusterId, topics, replaces).write(folder);
      } catch (IOException | RuntimeException e) {
        state.close();
        throw e;
      }
      state.mentionOthers(matches);
      return state;
    } catch (IOException e) {
      throw new InputException(
          "Cannot keep state in "
              + root
              + ". Choose a folder that can be written with --state-dir.");
    }
  }

  public Path path() {
    return folder;
  }

  /**
   * Flink's settings for resuming from the newest whole checkpoint here. Removes what earlier runs
   * left.
   */
  public Configuration prepare() throws IOException {
    RetainedCheckpoints own = new RetainedCheckpoints(folder);
    List<Path> damaged = new ArrayList<>();
    Path newest =
        own.newestWhole(
            (checkpoint, reason) ->
                reportDamaged(checkpoint, reason, setAside(checkpoint), damaged));
    if (newest == null && damaged.isEmpty() && format1 != null) {
      newest =
          new RetainedCheckpoints(format1)
              .newestWhole(
                  (checkpoint, reason) -> reportDamaged(checkpoint, reason, checkpoint, damaged));
    }
    if (!damaged.isEmpty()) {
      say.accept(
          newest == null
              ? "No whole checkpoint is left. Open incidents are forgotten, and will fire again under new ids."
              : "Using the older checkpoint "
                  + newest
                  + ". Alerts and windows since then are sent again.");
    }
    own.keepOnly(newest);
    Path scratch = folder.resolve("tmp");
    FileUtils.deleteDirectory(scratch.toFile());
    Files.createDirectories(scratch);
    Configuration config =
        new Configuration()
            .set(CoreOptions.TMP_DIRS, scratch.toString())
            .set(CheckpointingOptions.MAX_RETAINED_CHECKPOINTS, RETAINED)
            .set(
                CheckpointingOptions.CHECKPOINTS_DIRECTORY,
                new org.apache.flink.core.fs.Path(own.folder().toUri()).toString());
    return newest == null
        ? config
        : config.set(StateRecoveryOptions.SAVEPOINT_PATH, newest.toString());
  }

  @Override
  public void close() throws IOException {
    for (FileChannel lock : locks) {
      lock.close();
    }
  }

  private void hold(Path locked) throws IOException {
    Files.createDirectories(locked);
    FileChannel lock =
        FileChannel.open(
            locked.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    locks.add(lock);
    try {
      if (lock.tryLock() == null) {
        throw new OverlappingFileLockException();
      }
    } catch (OverlappingFileLockException e) {
      throw new InputException(
          "Another hexskew already watches these topics, or some of them, with the state in "
              + locked
              + ". Stop it, or use another --state-dir.");
    }
  }

  private void mentionOthers(List<StateOwner.Match> matches) {
    for (StateOwner.Match other : matches) {
      Set<String> left = new TreeSet<>(other.shared());
      left.removeAll(matches.get(0).shared());
      if (!left.isEmpty()) {
        say.accept(
            "The state of "
                + String.join(", ", left)
                + " in "
                + other.folder()
                + " is another job's. This one starts afresh on them.");
      }
    }
  }

  private void reportDamaged(Path checkpoint, String reason, Path kept, List<Path> damaged) {
    damaged.add(checkpoint);
    say.accept(
        "The checkpoint " + checkpoint + " is damaged. " + reason + " It is kept in " + kept + ".");
  }

  /** Otherwise its number would outrank those of the checkpoints to come. */
  private Path setAside(Path checkpoint) throws IOException {
    String name =
        requireNonNull(checkpoint.getParent()).getFileName() + "-" + checkpoint.getFileName();
    return Files.move(checkpoint, Files.createDirectories(folder.resolve("damaged")).resolve(name));
  }

  /** Where hexskew keeps what must outlast a process, unless it is told another place. */
  public static Path perUser() {
    String xdg = System.getenv("XDG_STATE_HOME");
    Path home =
        xdg == null || xdg.isEmpty()
            ? Path.of(System.getProperty("user.home"), ".local", "state")
            : Path.of(xdg);
    return home.resolve("hexskew");
  }
}
