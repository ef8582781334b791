package io.hexskew.launch;

import io.hexskew.model.InputException;
import io.hexskew.model.Manifest;
import io.hexskew.model.RunEnd;
import io.hexskew.model.Scope;
import io.hexskew.run.RunFiles;
import io.hexskew.run.RunLayout;
import io.hexskew.run.RunStore;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/** The folder that a backfill writes, on any file system that Flink knows. */
public final class OutFolder implements RunFiles {
  private final String name;
  private final Path path;
  private final FileSystem files;
  private final boolean keepsCells;

  public OutFolder(String name) {
    this(name, true);
  }

  /** For a run that nobody will see again, of which only windows and alerts are read. */
  public static OutFolder withoutCells(String name) {
    return new OutFolder(name, false);
  }

  private OutFolder(String name, boolean keepsCells) {
    this.keepsCells = keepsCells;
    this.name = name;
    try {
      Path given = name.contains(":/") ? new Path(name) : Path.fromLocalFile(new File(name));
      files = given.getFileSystem();
      path = given.makeQualified(files);
    } catch (IOException | IllegalArgumentException e) {
      throw new InputException(
          "--out " + name + " is not a folder on a file system that this Flink knows.");
    }
  }

  boolean keepsCells() {
    return keepsCells;
  }

  public Path path() {
    return path;
  }

  /** Holds the job's checkpoints unless the cluster has a place for them. */
  public Path checkpoints() {
    return new Path(path, ".checkpoints");
  }

  /** Null where the folder is not on this machine's disk. */
  public java.nio.file.@Nullable Path local() {
    return files.isDistributedFS()
        ? null
        : name.contains(":/") ? java.nio.file.Path.of(path.toUri()) : java.nio.file.Path.of(name);
  }

  /** Refuses a folder that holds anything, or to which a job's file sink could not write. */
  public void requireUnused() throws IOException {
    try {
      files.createRecoverableWriter();
    } catch (UnsupportedOperationException e) {
      throw new InputException(
          "Flink's file sink cannot write to --out "
              + name
              + ". For s3://, the cluster needs the plug-in flink-s3-fs-hadoop in place of flink-s3-fs-presto.");
    }
    if (!files.exists(path)) {
      return;
    }
    FileStatus[] held = files.getFileStatus(path).isDir() ? files.listStatus(path) : null;
    if (held == null || held.length > 0) {
      throw used();
    }
  }

  public InputException used() {
    return new InputException(
        "--out "
            + name
            + " is not an empty folder, and hexskew overwrites nothing. Name a new one.");
  }

  /** Whether a run has begun here. */
  public boolean holdsRun() throws IOException {
    return files.exists(new Path(path, RunLayout.MANIFEST));
  }

  /** Takes back what was written for a job that never started, so that the next one can. */
  void clear() throws IOException {
    for (FileStatus written : files.listStatus(path)) {
      files.delete(written.getPath(), true);
    }
  }

  /** The manifest of the run that a savepoint is to continue. */
  public Manifest unfinished() throws IOException {
    if (!holdsRun()) {
      throw new InputException(
          "A restored backfill continues its own run, and --out "
              + name
              + " holds none. Name the folder that it was writing.");
    }
    return new RunStore(this).manifest();
  }

  public void begin(Manifest manifest) {
    try {
      new RunStore(this).begin(manifest);
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  /** Ends the topics that no job will read. */
  public void endUnread(List<RunEnd> ends) {
    try {
      new RunStore(this).endUnread(ends);
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  /**
   * A job that is stopped with a savepoint ends as a finished one does, but leaves no closing line.
   */
  public boolean isFinished(Manifest manifest) throws IOException {
    Set<String> closed = new RunStore(this).ends().keySet();
    return manifest.topics().stream().map(Scope::topic).allMatch(closed::contains);
  }

  public void removeCheckpoints() throws IOException {
    files.delete(checkpoints(), true);
  }

  @Override
  public String describe(String file) {
    return new Path(path, file).toString();
  }

  @Override
  public List<String> list(String subfolder) throws IOException {
    Path folder = new Path(path, subfolder);
    return files.exists(folder)
        ? Stream.of(files.listStatus(folder)).map(file -> file.getPath().getName()).toList()
        : List.of();
  }

  @Override
  public InputStream open(String file) throws IOException {
    return files.open(new Path(path, file));
  }

  @Override
  public OutputStream create(String file) throws IOException {
    return files.create(new Path(path, file), FileSystem.WriteMode.NO_OVERWRITE);
  }

  private InputException unwritable(IOException cause) {
    return new InputException("Cannot write into --out " + name + ": " + cause.getMessage() + ".");
  }
}
