package io.hexskew.fileimport;

import io.hexskew.key.Shown;
import io.hexskew.model.InputException;
import io.hexskew.model.Scope;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Files that have been read, placed and counted, before any job starts. So every mistake in them is
 * told at once, and they need to exist only where the job is submitted.
 */
public final class CountedFiles implements Closeable {
  private static final int FAN_IN = 64;
  private static final long TEXT_WITH_FINER_CELLS = 32 << 20;
  private static final int USUAL_COMPRESSION = 5;
  private static final Pattern ENDINGS =
      Pattern.compile("(?i)(?<=.)(\\.(csv|tsv|txt|jsonl|ndjson|json))?(\\.gz)?$");

  private final WindowSort sort;
  private final Scope scope;

  private CountedFiles(WindowSort sort, Scope scope) {
    this.sort = sort;
    this.scope = scope;
  }

  /** Reads all the files, telling {@code progress} the name of each as it begins. */
  public static CountedFiles read(FileRequest request, Consumer<String> progress)
      throws IOException {
    request.decoding().validate();
    WindowSort sort = new WindowSort(FAN_IN);
    try {
      return new CountedFiles(sort, count(request, sort, progress));
    } catch (RuntimeException e) {
      sort.close();
      throw e;
    }
  }

  public Scope scope() {
    return scope;
  }

  /** Writes the counts as a {@link CountsFile}, oldest window first. */
  public void writeTo(OutputStream out) throws IOException {
    sort.writeTo(out);
  }

  /** Frees the temporary files. */
  @Override
  public void close() throws IOException {
    sort.close();
  }

  private static Scope count(FileRequest request, WindowSort sort, Consumer<String> progress)
      throws IOException {
    List<Path> paths = checked(request.files());
    List<RowFile> files = new ArrayList<>();
    List<String> empty = new ArrayList<>();
    for (Path path : paths) {
      RowFile file = RowFile.open(path, request);
      if (file == null) {
        empty.add(Shown.text(path.toString()));
      } else {
        files.add(file);
      }
    }
    String noRows = String.join(", ", empty) + (empty.size() == 1 ? " has" : " have") + " no rows";
    if (files.isEmpty()) {
      throw new InputException(noRows + ", so there is nothing to count.");
    }
    RowCounts counts = new RowCounts(sort);
    RowPlacement placement = new RowPlacement(request, areDumps(files, request));
    int finerSample = finerSample(paths);
    RowReader reader = new RowReader(request, files, counts, placement, finerSample);
    for (RowFile file : files) {
      progress.accept(file.name());
      reader.read(file);
    }
    if (counts.windows().getCount() == 0) {
      throw nothingPlaced(files.get(0), reader);
    }
    Scope.Keying keying = placement.keying();
    String key = files.get(0).columns().key();
    if (keying == null && key != null && !placement.isRecorded()) {
      throw new InputException(
          "No row has a key in %s. %s has %s."
              .formatted(Shown.text(key), files.get(0).name(), Shown.list(files.get(0).fields())));
    }
    counts.spill();
    List<String> notes = new ArrayList<>(reader.notes());
    if (!empty.isEmpty()) {
      notes.add(noRows + ".");
    }
    Instant from = Instant.ofEpochMilli(reader.from());
    return new Scope(
        request.topic() == null ? name(paths) : request.topic(),
        from,
        Instant.ofEpochMilli(reader.to()),
        request.from() == null,
        request.to() == null,
        List.of(new Scope.Width(from, placement.partitions())),
        counts.windows().getCount(),
        keying,
        FileSplit.find(files.get(0), placement, request.decoding()),
        counts.allHaveFiner() ? finerSample : 0,
        notes);
  }

  /** Finer cells are nearly as many as rows, and a run folder must not grow with those. */
  private static int finerSample(List<Path> files) throws IOException {
    long text = 0;
    for (Path file : files) {
      text += Files.size(file) * (file.toString().endsWith(".gz") ? USUAL_COMPRESSION : 1);
    }
    return (int) (1 + text / TEXT_WITH_FINER_CELLS);
  }

  private static boolean areDumps(List<RowFile> files, FileRequest request) {
    List<RowFile> dumps = files.stream().filter(file -> file.columns().dump() != null).toList();
    if (!dumps.isEmpty() && dumps.size() < files.size() && !request.producer().placesDumpsAnew()) {
      throw new InputException(
          dumps.get(0).name()
              + " records its partitions and other files do not. Read it alone, or place all rows anew with --partitioner.");
    }
    return !dumps.isEmpty();
  }

  /** Sorted, so that the notes do not depend on the order of the flags. */
  private static List<Path> checked(List<Path> files) throws IOException {
    Set<Path> seen = new HashSet<>();
    for (Path file : files) {
      String name = Shown.text(file.toString());
      if (!Files.exists(file)) {
        throw new InputException("There is no file " + name + ".");
      }
      if (Files.isDirectory(file)) {
        throw new InputException(
            name + " is a folder. Name the files in it, as in --file FOLDER/*.csv.");
      }
      if (!Files.isRegularFile(file)) {
        throw new InputException(
            name
                + " is a pipe or a device, which cannot be read twice. Save it to a file first; gzip is fine.");
      }
      if (!seen.add(file.toRealPath())) {
        throw new InputException(name + " is named twice, so its rows would count twice.");
      }
    }
    return files.stream().sorted().toList();
  }

  private static InputException nothingPlaced(RowFile file, RowReader reader) {
    LongSummaryStatistics outside = reader.outside();
    if (outside.getCount() > 0) {
      return new InputException(
          "No row is in a whole window between --from and --to. The rows run from "
              + Instant.ofEpochMilli(outside.getMin())
              + " to "
              + Instant.ofEpochMilli(outside.getMax())
              + ".");
    }
    boolean unseen = !file.fields().containsAll(file.columns().fields());
    return new InputException(
        "No row can be placed with "
            + file.columns()
            + (unseen
                ? ": " + file.name() + " has " + Shown.list(file.fields()) + "."
                : ". " + String.join(" ", reader.issues())));
  }

  /** One file's name without its endings; for several, the name of the first one's folder. */
  public static String name(List<Path> files) {
    Path first = Collections.min(files).toAbsolutePath().normalize();
    Path folder = first.getParent() == null ? null : first.getParent().getFileName();
    return Shown.text(
        files.size() > 1 && folder != null
            ? folder.toString()
            : ENDINGS.matcher(String.valueOf(first.getFileName())).replaceFirst(""));
  }
}
