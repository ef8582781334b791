package io.hexskew.fileimport;

import io.hexskew.key.CellFields;
import io.hexskew.key.Degrees;
import io.hexskew.key.PlaceFields;
import io.hexskew.key.PlaceFields.Pair;
import io.hexskew.key.Shown;
import io.hexskew.key.Spot;
import io.hexskew.key.TimeFields;
import io.hexskew.key.TimeFields.When;
import io.hexskew.key.ValueSample;
import io.hexskew.model.InputException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which fields of one file give a row's time and place. Either the cell or the position is set. */
record FileColumns(When when, @Nullable String cell, @Nullable Pair position) {

  /** Follows the flags, and finds what they leave out. Doubt is an error, never a guess. */
  static FileColumns of(String file, ValueSample sample, boolean allKnown, FileRequest request) {
    Finder finder = new Finder(file, sample, allKnown);
    CellFields given = request.fields();
    String cell = null;
    Pair position = null;
    if (given.cell() != null) {
      cell = finder.named(given.cell(), "--cell-field");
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
      } else {
        position = finder.position(positions);
      }
    }
    if (position != null && given.resolution() == null) {
      throw CellFields.noResolution();
    }
    return new FileColumns(
        request.timeField() == null ? finder.time() : finder.time(request.timeField()),
        cell,
        position);
  }

  /** The fields to read, each once. */
  List<String> fields() {
    Stream<String> place =
        position == null ? Stream.of(cell) : Stream.of(position.lat(), position.lng());
    return Stream.concat(Stream.of(when.field(), when.timeOfDay()), place)
        .filter(Objects::nonNull)
        .distinct()
        .toList();
  }

  /** Where the place's fields start among {@link #fields}. */
  private int placeAt() {
    return when.timeOfDay() == null ? 1 : 2;
  }

  /** Whether no field was given two jobs. */
  boolean areDistinct() {
    return fields().size() == placeAt() + (position == null ? 1 : 2);
  }

  String time(Row row) {
    return when.timeOfDay() == null ? row.fields()[0] : row.fields()[0] + " " + row.fields()[1];
  }

  Spot spot(Row row) {
    String first = row.fields()[placeAt()];
    return position == null
        ? Spot.in(first)
        : Spot.at(Degrees.parse(first), Degrees.parse(row.fields()[placeAt() + 1]));
  }

  /** The place as it was written. */
  String place(Row row) {
    return String.join(" ", List.of(row.fields()).subList(placeAt(), row.fields().length)).strip();
  }

  @Override
  public String toString() {
    return "times from "
        + when
        + " and "
        + (cell == null ? "positions from " + position : "cells from " + Shown.text(cell));
  }

  private record Finder(String file, ValueSample sample, boolean allKnown) {
    String named(String name, String flag) {
      List<String> alike = alike(name);
      if (alike.size() == 1) {
        return alike.get(0);
      }
      if (allKnown) {
        throw new InputException(
            file
                + " has no column "
                + Shown.excerpt(name)
                + " for "
                + flag
                + ". It has "
                + Shown.list(sample.names())
                + ".");
      }
      return name;
    }

    private List<String> alike(String name) {
      return sample.names().contains(name)
          ? List.of(name)
          : sample.names().stream()
              .filter(other -> ValueSample.plain(other).equals(ValueSample.plain(name)))
              .toList();
    }

    Pair position(List<Pair> positions) {
      if (positions.isEmpty()) {
        throw new InputException(
            "Found no cell, and no latitude and longitude, in "
                + file
                + ", which has "
                + Shown.list(sample.names())
                + ". Name them with --cell-field, or with --lat-field and --lng-field.");
      }
      if (positions.size() > 1 && TimeFields.find(sample).size() > 1) {
        return only(
            positions,
            "position",
            "--lat-field and --lng-field, and its time with --time-field ("
                + listed(TimeFields.find(sample))
                + ")");
      }
      return only(positions, "position", "--lat-field and --lng-field");
    }

    When time(String flag) {
      int plus = flag.indexOf('+');
      return plus < 0 || sample.names().contains(flag)
          ? new When(named(flag, "--time-field"), null)
          : new When(
              named(flag.substring(0, plus), "--time-field"),
              named(flag.substring(plus + 1), "--time-field"));
    }

    When time() {
      List<When> found = TimeFields.find(sample);
      if (!found.isEmpty()) {
        return only(found, "time", "--time-field");
      }
      for (String name : sample.names()) {
        if (TimeFields.isNamedLikeATime(name) && !sample.values(name).isEmpty()) {
          throw new InputException(
              "Found no times in "
                  + file
                  + ": "
                  + Shown.text(name)
                  + " holds values such as "
                  + Shown.excerpt(sample.values(name).get(0))
                  + ". Write them like 2024-01-31T14:05:00Z, or name a field of such times or of epoch seconds with --time-field.");
        }
      }
      throw new InputException(
          "Found no times in "
              + file
              + ", which has "
              + Shown.list(sample.names())
              + ". Name their field with --time-field.");
    }

    <T> T only(List<T> found, String what, String flags) {
      if (found.size() > 1) {
        throw new InputException(
            file
                + " has more than one "
                + what
                + " in a row: "
                + listed(found)
                + ". Choose one with "
                + flags
                + ".");
      }
      return found.get(0);
    }

    private static String listed(List<?> found) {
      return found.stream()
          .limit(6)
          .map(each -> Shown.text(each.toString()))
          .collect(Collectors.joining(", or "));
    }
  }
}
