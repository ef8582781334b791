package io.hexskew.fileimport;

import io.hexskew.key.DateOrder;
import io.hexskew.key.ParsedTime;
import io.hexskew.key.Shown;
import io.hexskew.key.Times;
import io.hexskew.model.InputException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Settles whether dates such as 01/02/2024 have the day or the month first, by finding one that can
 * be read only one way. That takes a pass over the file, made only once such a date turns up.
 */
final class DateOrders {
  private final List<RowFile> files;
  private final @Nullable DateOrder given;

  /** For each file scanned, the first date that proves each order. */
  private final Map<String, Map<DateOrder, String>> proofs = new HashMap<>();

  private final Map<String, DateOrder> settled = new HashMap<>();

  DateOrders(List<RowFile> files, @Nullable DateOrder given) {
    this.files = files;
    this.given = given;
  }

  /** The order in a file, in which {@code row} has a date that needs one. */
  DateOrder in(RowFile file, Row row) {
    return given != null
        ? given
        : settled.computeIfAbsent(file.name(), unused -> settle(file, row));
  }

  /** What was concluded, for the run's notes. */
  List<String> sentences() {
    return settled.values().stream()
        .distinct()
        .sorted()
        .map(
            order ->
                "Dates were read with the "
                    + (order == DateOrder.DMY ? "day" : "month")
                    + " first, since some can be read no other way.")
        .toList();
  }

  private DateOrder settle(RowFile file, Row row) {
    Map<DateOrder, String> own = proofs(file);
    if (own.size() > 1) {
      throw new InputException(
          file.name()
              + " has dates with the day first, as "
              + own.get(DateOrder.DMY)
              + ", and with the month first, as "
              + own.get(DateOrder.MDY)
              + ". Choose with --date-order dmy or mdy; rows that do not fit are then left out.");
    }
    Set<DateOrder> proven = new HashSet<>(own.keySet());
    if (proven.isEmpty()) {
      // One file a day: those after the 12th settle the order for the rest.
      files.forEach(other -> proven.addAll(proofs(other).keySet()));
    }
    if (proven.size() != 1) {
      throw new InputException(
          "In "
              + file.name()
              + ", "
              + quote(file, row)
              + " may have the day or the month first. Say which with --date-order dmy or mdy.");
    }
    return proven.iterator().next();
  }

  private Map<DateOrder, String> proofs(RowFile file) {
    return proofs.computeIfAbsent(file.name(), unused -> scan(file));
  }

  private static Map<DateOrder, String> scan(RowFile file) {
    Map<DateOrder, String> found = new EnumMap<>(DateOrder.class);
    file.forEach(
        row -> {
          ParsedTime parsed = row.fault() == null ? Times.parse(file.columns().time(row)) : null;
          DateOrder order = parsed == null ? null : parsed.provenOrder();
          if (order != null) {
            found.computeIfAbsent(order, unused -> quote(file, row));
          }
        });
    return found;
  }

  private static String quote(RowFile file, Row row) {
    return Shown.excerpt(file.columns().time(row)) + " on line " + row.line();
  }
}
