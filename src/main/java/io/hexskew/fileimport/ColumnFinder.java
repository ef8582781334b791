package io.hexskew.fileimport;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.key.KeySpace;
import io.hexskew.key.Location;
import io.hexskew.key.PlaceFields;
import io.hexskew.key.PlaceFields.Pair;
import io.hexskew.key.Shown;
import io.hexskew.key.TimeFields;
import io.hexskew.key.TimeFields.TimeColumns;
import io.hexskew.key.ValueSample;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.InputException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds fields in a sample of one file. An ambiguous file is an error, never a guess.
 *
 * @param allKnown the sample shows every field that the file has
 * @param masked no message may quote a row
 */
record ColumnFinder(String file, ValueSample sample, boolean allKnown, boolean masked) {
  String named(String name, String flag) {
    List<String> alike = alike(name);
    if (alike.size() == 1) {
      return alike.get(0);
    }
    boolean half = PlaceFields.joined(sample).contains(name.replaceFirst("\\.[01]$", ""));
    if (allKnown && !half) {
      throw noColumn(name, flag);
    }
    return name;
  }

  /**
   * What {@code --key-field} names in a dump: a column or a field of the key, to count as the key.
   * Null where it picks one of the key's cells, as it does on a topic.
   */
  @Nullable String keyInDump(DumpColumns dump, KeySpace keys, String name) {
    String key = dump.key();
    if (key != null
        && (sample.mostly(
                key,
                text ->
                    keys.parse(text.getBytes(UTF_8)) != null
                        && !KeySpace.fields(text.getBytes(UTF_8)).isEmpty())
            || sample.mostly(
                key + "." + name, text -> Location.in(keys.grid(), text).cell() != Cells.NONE))) {
      return null;
    }
    return Stream.concat(
            alike(name).stream(), Stream.of(name, key + "." + name, key + ".payload." + name))
        .filter(path -> DumpColumns.has(sample, path))
        .findFirst()
        .orElseThrow(() -> noColumn(name, "--key-field"));
  }

  private InputException noColumn(String name, String flag) {
    return new InputException(
        "%s has no column %s for %s. It has %s."
            .formatted(file, Shown.excerpt(name), flag, Shown.list(sample.names())));
  }

  private String example(String name) {
    return masked ? "(masked)" : Shown.excerpt(sample.values(name).get(0));
  }

  private List<String> alike(String name) {
    return sample.names().contains(name)
        ? List.of(name)
        : sample.names().stream()
            .filter(other -> ValueSample.plain(other).equals(ValueSample.plain(name)))
            .toList();
  }

  Pair position(List<Pair> positions) {
    List<String> joined = positions.isEmpty() ? PlaceFields.joined(sample) : List.of();
    if (!joined.isEmpty()) {
      return halves(only(joined, "position", "--lat-field NAME.0 and --lng-field NAME.1"));
    }
    if (positions.isEmpty()) {
      sample.names().forEach(this::unrounded);
      throw new InputException(
          "Found no cell, and no latitude and longitude, in "
              + file
              + ", which has "
              + Shown.list(sample.names())
              + ". Name them with --cell-field, or with --lat-field and --lng-field; or name a key that is no place with --key-field.");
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

  private Pair halves(String joined) {
    Pair proven = PlaceFields.ordered(sample, joined);
    if (proven == null) {
      throw new InputException(
          "In %s, %s holds pairs such as %s, in which either number may be the latitude. If it is the first, add --lat-field %s --lng-field %s; if not, swap the two."
              .formatted(
                  file,
                  Shown.text(joined),
                  example(joined),
                  Shown.shellWord(joined + ".0"),
                  Shown.shellWord(joined + ".1")));
    }
    return proven;
  }

  /** The name, unless its field holds cells that floating point has rounded. */
  String unrounded(String name) {
    if (PlaceFields.holdsRoundedCells(sample, name)) {
      throw new InputException(
          "In %s, %s holds numbers such as %s: cells that went through floating point and lost their last digits. Export the column again as text."
              .formatted(file, Shown.text(name), example(name)));
    }
    return name;
  }

  TimeColumns time(String flag) {
    int plus = flag.indexOf('+');
    return plus < 0 || sample.names().contains(flag)
        ? new TimeColumns(named(flag, "--time-field"), null)
        : new TimeColumns(
            named(flag.substring(0, plus), "--time-field"),
            named(flag.substring(plus + 1), "--time-field"));
  }

  /** In a dump, the record's own timestamp wins over any inside its value. */
  TimeColumns time(boolean dump) {
    List<TimeColumns> found =
        dump ? TimeFields.find(sample, name -> !name.contains(".")) : List.of();
    found = found.isEmpty() ? TimeFields.find(sample) : found;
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
                + example(name)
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
