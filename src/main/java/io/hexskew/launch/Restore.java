package io.hexskew.launch;

import com.fasterxml.jackson.core.JacksonException;
import io.hexskew.flink.format1.Format1;
import io.hexskew.flink.savepoint.Savepoint;
import io.hexskew.flink.source.EnumeratorState;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import io.hexskew.model.Manifest;
import io.hexskew.model.Scope;
import io.hexskew.model.Words;
import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Readies the savepoint that a job starts from. Flink knows only operators, and topics are data in
 * their state, so it is checked here which topics would be lost. A savepoint of an earlier format
 * is rewritten into a new folder; the original is only read.
 *
 * @param defaults those that the job will be given in {@link FlinkHost#environment}
 * @param say receives the sentences for the user
 */
public record Restore(FlinkHost host, Configuration defaults, Consumer<String> say) {

  /** The host to run a live job on. */
  public FlinkHost ofWatch(KafkaInput input) throws Exception {
    Savepoint savepoint = open();
    if (savepoint == null) {
      return unchecked();
    }
    Map<String, EnumeratorState.Counting> saved = new TreeMap<>();
    try {
      saved.putAll(new SavedJob(savepoint).read());
    } catch (InputException e) {
      throw e;
    } catch (Exception e) {
      throw unreadable(savepoint.path(), e);
    }
    List<String> dropped =
        saved.keySet().stream().filter(topic -> !input.topics().includes(topic)).toList();
    saved.keySet().removeAll(Set.copyOf(dropped));
    saved.forEach(
        (topic, counting) -> counting.requireFits(topic, input.options().of(topic).scoring()));
    if (!dropped.isEmpty()) {
      String loss =
          Words.count(dropped.size(), "topic")
              + " that the job no longer names, with any open incidents: "
              + String.join(", ", dropped)
              + ".";
      if (!Boolean.TRUE.equals(
          host.setting(StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE, defaults))) {
        throw new InputException(
            "This would drop the state of "
                + loss
                + " Name every topic to keep. To drop these, pass --drop-topics to scripts/upgrade, or --allowNonRestoredState to Flink.");
      }
      say.accept("Dropping the state of " + loss);
    }
    return inTodaysFormat(savepoint, input.topics()::includes, Map.of());
  }

  /** The host to run a backfill on. */
  FlinkHost ofBackfill(Manifest run) throws Exception {
    Savepoint savepoint = open();
    if (savepoint == null) {
      return unchecked();
    }
    Map<String, Scope> scopes =
        run.topics().stream().collect(Collectors.toMap(Scope::topic, scope -> scope));
    Format1 old = Format1.of(savepoint);
    if (old != null && !scopes.keySet().equals(Set.copyOf(old.topics()))) {
      throw new InputException(
          "The savepoint "
              + savepoint.path()
              + " is of another run: it holds "
              + String.join(", ", old.topics())
              + ".");
    }
    return inTodaysFormat(savepoint, scopes::containsKey, scopes);
  }

  /** Null where there is none, or only the cluster may be able to read it. */
  private @Nullable Savepoint open() {
    String path = host.setting(StateRecoveryOptions.SAVEPOINT_PATH, defaults);
    try {
      return path == null ? null : Savepoint.open(path);
    } catch (IOException | RuntimeException e) {
      if (FlinkHost.isEmbedded()) {
        throw unreadable(path, e);
      }
      say.accept(
          "The savepoint cannot be read from here, so its topics are not checked, and one of format 1 will not restore. "
              + reason(e));
      return null;
    }
  }

  /** Told to skip what no operator claims, Flink would take nothing at all from format 1. */
  private FlinkHost unchecked() {
    return host.with(StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE, false);
  }

  private FlinkHost inTodaysFormat(
      Savepoint savepoint, Predicate<String> kept, Map<String, Scope> scopes) {
    Format1 old = Format1.of(savepoint);
    if (old == null) {
      return host;
    }
    // Whatever holds checkpoints is seen by every task manager.
    String checkpoints = host.setting(CheckpointingOptions.CHECKPOINTS_DIRECTORY, defaults);
    Path folder =
        new Path(
            checkpoints == null ? new Path(savepoint.path()).getParent() : new Path(checkpoints),
            "rewritten-" + UUID.randomUUID());
    try {
      old.rewrite(folder, kept, scopes);
    } catch (Exception e) {
      throw new FailureException(
          "Cannot rewrite the state in "
              + savepoint.path()
              + ", which is of format 1, into "
              + folder
              + ". "
              + reason(e));
    }
    say.accept(
        "The state in "
            + savepoint.path()
            + " is of format 1. It stays as it is, and the job starts from a copy in today's format: "
            + folder
            + ".");
    return host.with(StateRecoveryOptions.SAVEPOINT_PATH, folder.toString());
  }

  private static InputException unreadable(@Nullable String path, Exception cause) {
    return new InputException("Cannot restore from " + path + ". " + reason(cause));
  }

  /** A JSON parser's message would quote the state, which may hold keys. */
  static String reason(Exception failure) {
    Throwable cause = ExceptionUtils.getRootCause(failure);
    String message =
        cause instanceof EOFException
            ? "It is cut short"
            : cause instanceof IOException
                    && !(cause instanceof JacksonException)
                    && cause.getMessage() != null
                ? cause.getMessage()
                : "It is corrupt";
    return StringUtils.stripEnd(message.lines().findFirst().orElse(""), ".") + ".";
  }
}
