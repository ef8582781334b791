package io.hexskew.fileimport;

import io.hexskew.key.Shown;
import io.hexskew.key.ValueSample;
import io.hexskew.model.InputException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** A file whose format and columns are settled. */
record RowFile(String name, Table table, FileColumns columns, List<String> fields) {

  /** Null for a file with no rows. */
  static @Nullable RowFile open(Path file, FileRequest request) {
    String name = Shown.text(file.toString());
    try {
      Table table = Table.open(file, request);
      ValueSample sample = table == null ? new ValueSample(List.of()) : table.sample();
      if (table == null || sample.isEmpty()) {
        return null;
      }
      FileColumns columns = FileColumns.of(name, sample, table.hasHeader(), request);
      if (!columns.areDistinct()) {
        throw new InputException(
            "One field cannot serve twice, but " + name + " would give " + columns + ".");
      }
      return new RowFile(name, table, columns, sample.names());
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  /** Reads its first rows again, with all their fields. */
  ValueSample sample() {
    try {
      return table.sample();
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  void forEach(Consumer<Row> action) {
    try {
      table.read(columns.fields(), action);
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  private static InputException unreadable(String name, IOException cause) {
    String why = cause.getMessage();
    if (cause instanceof EOFException || cause instanceof ZipException) {
      why = "its gzip data is damaged or cut short";
    } else if (cause instanceof AccessDeniedException) {
      why = "permission is denied";
    }
    return new InputException("Cannot read " + name + ": " + why + ".");
  }
}
