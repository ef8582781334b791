package io.hexskew.fileimport;

import io.hexskew.key.CellFields;
import io.hexskew.key.Degrees;
import io.hexskew.key.KeySpace;
import io.hexskew.key.Location;
import io.hexskew.key.PlaceFields;
import io.hexskew.key.PlaceFields.Pair;
import io.hexskew.key.Shown;
import io.hexskew.key.TimeFields.TimeColumns;
import io.hexskew.key.ValueSample;
import io.hexskew.key.grid.Grid;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which fields of one file give a row's time and place. At most one of cell and position is set.
 *
 * @param key null where a row's cell is taken to be its key
 * @param tried the fields to try as the key
 * @param dump null unless the file is a dump of a topic
 */
record FileColumns(
    TimeColumns when,
    @Nullable String key,
    List<String> tried,
    @Nullable String cell,
    @Nullable Pair position,
    @Nullable DumpColumns dump) {

  /** Follows the flags, and finds what they leave out. */
  static FileColumns of(String file, ValueSample sample, boolean allKnown, FileRequest request) {
    ColumnFinder finder = new ColumnFinder(file, sample, allKnown, request.decoding().maskKeys());
    DumpColumns dump = DumpColumns.find(sample);
    CellFields given = request.fields();
    boolean recorded = dump != null && !request.producer().placesDumpsAnew();
    KeySpace keys = request.decoding().keys();
    String named = keys.field();
    String key = null;
    if (named != null) {
      key =
          dump != null && recorded
              ? finder.keyInDump(dump, keys, named)
              : finder.named(named, "--key-field");
    }
    String cell = null;
    Pair position = null;
    if (given.cell() != null) {
      cell = finder.unrounded(finder.named(given.cell(), "--cell-field"));
    } else if (given.lat() != null && given.lng() != null) {
      position =
          new Pair(
              finder.named(given.lat(), "--lat-field"), finder.named(given.lng(), "--lng-field"));
    } else {
      List<Pair> positions = PlaceFields.positions(sample);
      List<String> cells = PlaceFields.cells(sample);
      // A resolution asks for positions: a cell's ancestor is not always the position's cell.
      if (!cells.isEmpty() && (positions.isEmpty() || given.resolution() == null)) {
        boolean keyed = key != null || (dump != null && recorded && dump.key() != null);
        cell = keyed && cells.size() > 1 ? null : finder.only(cells, "cell", "--cell-field");
      } else if ((dump == null && key == null)
          || (!positions.isEmpty() && given.resolution() != null)) {
        position = finder.position(positions);
      }
    }
    if (position != null && given.resolution() == null) {
      throw CellFields.noResolution();
    }
    if (dump != null && key == null && (recorded || (cell == null && position == null))) {
      key = dump.key();
    }
    return new FileColumns(
        request.timeField() == null ? finder.time(dump != null) : finder.time(request.timeField()),
        key,
        request.decoding().tryKeys().stream().map(path -> finder.named(path, "--try-key")).toList(),
        cell,
        position,
        dump);
  }

  /** The fields to read, each once. */
  List<String> fields() {
    return Stream.of(
            timeAndPlace().stream(),
            Stream.ofNullable(key),
            tried.stream(),
            dump == null ? Stream.<String>empty() : dump.fields())
        .flatMap(Function.identity())
        .distinct()
        .toList();
  }

  /** Whether no field is used for two purposes. */
  boolean areDistinct() {
    return timeAndPlace().stream().distinct().count() == timeAndPlace().size();
  }

  String time(Row row) {
    if (when.timeOfDay() == null) {
      return row.get(when.field());
    }
    // As a number, 00:05 has lost its zeros.
    String clock = ValueSample.whole(row.get(when.timeOfDay()));
    String zeros = clock.isEmpty() ? "" : "0".repeat(Math.max(0, "HHMM".length() - clock.length()));
    return row.get(when.field()) + " " + zeros + clock;
  }

  Location location(Row row, Grid grid) {
    return position == null
        ? Location.in(grid, row.get(cell))
        : Location.at(
            Degrees.parse(row.get(position.lat())), Degrees.parse(row.get(position.lng())));
  }

  /** Whether some field besides the key gives a place. */
  boolean locates() {
    return position != null || (cell != null && !cell.equals(key));
  }

  /** The place as it was written. */
  String place(Row row) {
    return place().map(row::get).collect(Collectors.joining(" ")).strip();
  }

  @Override
  public String toString() {
    return "times from "
        + when
        + (key == null || key.equals(cell) ? "" : " and keys from " + Shown.text(key))
        + (cell == null ? "" : " and cells from " + Shown.text(cell))
        + (position == null ? "" : " and positions from " + position);
  }

  private Stream<String> place() {
    return position == null ? Stream.ofNullable(cell) : Stream.of(position.lat(), position.lng());
  }

  private List<String> timeAndPlace() {
    return Stream.concat(Stream.of(when.field(), when.timeOfDay()), place())
        .filter(Objects::nonNull)
        .toList();
  }
}
