package io.hexskew.fileimport;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of a file.
 *
 * @param text what a producer would send as the value
 * @param values those of the fields in {@code names}; blank where the row has none
 * @param fault why the row cannot be split into fields; null if it can
 */
record Row(long line, String text, List<String> names, String[] values, @Nullable RowIssue fault) {
  /** The value of a field that was asked for; blank for no field. */
  String get(@Nullable String name) {
    return name == null ? "" : values[names.indexOf(name)];
  }
}
