package io.hexskew.fileimport;

import io.hexskew.key.CellFields;
import io.hexskew.key.Degrees;
import io.hexskew.key.PlaceFields;
import io.hexskew.key.PlaceFields.Pair;
import io.hexskew.key.Shown;
import io.hexskew.key.Spot;
import io.hexskew.key.TimeFields.When;
import io.hexskew.key.ValueSample;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which fields of one file give a row's time and place. At most one of cell and position is set.
 *
 * @param dump null unless the file is a dump of a topic
 */
record FileColumns(
    When when, @Nullable String cell, @Nullable Pair position, @Nullable DumpColumns dump) {

  /** Follows the flags, and finds what they leave out. */
  static FileColumns of(String file, ValueSample sample, boolean allKnown, FileRequest request) {
    ColumnFinder finder = new ColumnFinder(file, sample, allKnown);
    DumpColumns dump = DumpColumns.find(sample);
    CellFields given = request.fields();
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
        cell = finder.only(cells, "cell", "--cell-field");
      } else if (dump == null || (!positions.isEmpty() && given.resolution() != null)) {
        position = finder.position(positions);
      }
    }
    if (position != null && given.resolution() == null) {
      throw CellFields.noResolution();
    }
    return new FileColumns(
        request.timeField() == null ? finder.time(dump != null) : finder.time(request.timeField()),
        cell,
        position,
        dump);
  }

  /** The fields to read, each once. */
  List<String> fields() {
    return Stream.concat(timeAndPlace().stream(), dump == null ? Stream.empty() : dump.fields())
        .distinct()
        .toList();
  }

  /** Whether no field was given two jobs. */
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

  Spot spot(Row row) {
    return position == null
        ? Spot.in(row.get(cell))
        : Spot.at(Degrees.parse(row.get(position.lat())), Degrees.parse(row.get(position.lng())));
  }

  /** The place as it was written. */
  String place(Row row) {
    return place().map(row::get).collect(Collectors.joining(" ")).strip();
  }

  @Override
  public String toString() {
    return "times from "
        + when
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
