package io.hexskew.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.MappingIterator;
import io.hexskew.model.InputException;
import io.hexskew.model.Json;
import io.hexskew.model.Manifest;
import io.hexskew.model.RunEnd;
import io.hexskew.model.Scope;
import io.hexskew.run.RunLayout;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/** The folder that a backfill writes, on any file system that Flink knows. */
public final class OutFolder {
  private final String name;
  private final Path path;
  private final FileSystem files;

  public OutFolder(String name) {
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

  public void requireUnused() throws IOException {
    if (!files.exists(path)) {
      return;
    }
    FileStatus[] held = files.getFileStatus(path).isDir() ? files.listStatus(path) : null;
    if (held == null || held.length > 0) {
      throw new InputException(
          "--out "
              + name
              + " is not an empty folder, and hexskew overwrites nothing. Name a new one.");
    }
  }

  /** The manifest of the run that a savepoint is to continue. */
  public Manifest unfinished() throws IOException {
    Path file = new Path(path, RunLayout.MANIFEST);
    if (!files.exists(file)) {
      throw new InputException(
          "A restored backfill continues its own run, and --out "
              + name
              + " holds none. Name the folder that it was writing.");
    }
    try (InputStream in = files.open(file)) {
      return Json.MAPPER.readValue(in, Manifest.class);
    }
  }

  public void begin(Manifest manifest) {
    write(RunLayout.MANIFEST, Json.pretty(manifest));
  }

  /** Ends the topics that no job will read. */
  public void endUnread(List<RunEnd> ends) {
    if (!ends.isEmpty()) {
      write(
          RunLayout.DONE + "/unread" + RunLayout.PART_SUFFIX,
          ends.stream().map(end -> Json.write(end) + "\n").collect(Collectors.joining()));
    }
  }

  /**
   * A job that is stopped with a savepoint ends as a finished one does, but leaves no closing line.
   */
  public boolean isFinished(Manifest manifest) throws IOException {
    Path done = new Path(path, RunLayout.DONE);
    Set<String> closed = new HashSet<>();
    for (FileStatus part : files.exists(done) ? files.listStatus(done) : new FileStatus[0]) {
      if (part.getPath().getName().endsWith(RunLayout.PART_SUFFIX)) {
        try (MappingIterator<RunEnd> ends =
            Json.MAPPER
                .readerFor(RunEnd.class)
                .readValues((InputStream) files.open(part.getPath()))) {
          ends.forEachRemaining(end -> closed.add(end.topic()));
        }
      }
    }
    return manifest.topics().stream().map(Scope::topic).allMatch(closed::contains);
  }

  public void removeCheckpoints() throws IOException {
    files.delete(checkpoints(), true);
  }

  private void write(String file, String text) {
    try (OutputStream out = files.create(new Path(path, file), FileSystem.WriteMode.NO_OVERWRITE)) {
      out.write(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new InputException("Cannot write into --out " + name + ": " + e.getMessage() + ".");
    }
  }
}
