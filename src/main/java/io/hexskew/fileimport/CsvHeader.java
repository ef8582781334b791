package io.hexskew.fileimport;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import io.hexskew.key.CellFields;
import io.hexskew.key.Location;
import io.hexskew.key.ParsedTime;
import io.hexskew.key.PlaceFields;
import io.hexskew.key.TimeFields;
import io.hexskew.key.Times;
import io.hexskew.key.ValueSample;
import io.hexskew.key.grid.Cells;
import java.io.IOException;
import java.io.StringReader;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The line that names a CSV file's columns, and the separator that it uses. */
record CsvHeader(int line, char separator, List<String> names) {
  private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
  private static final Pattern CELL_NAME = Pattern.compile(".*(h3|cell|hex).*|key");

  /** Of the first lines under each separator, the one that looks most like column names. */
  static CsvHeader find(List<String> head, FileRequest request) throws IOException {
    CsvHeader best = null;
    long bestScore = 0;
    for (int line = 0; line < head.size(); line++) {
      for (char separator : SEPARATORS) {
        List<String> names = split(head.get(line), separator);
        long score = score(names, request);
        if (score > bestScore) {
          best = new CsvHeader(line + 1, separator, names);
          bestScore = score;
        }
      }
    }
    if (best == null || best.names.stream().anyMatch(CsvHeader::isData)) {
      throw new IOException(
          "no header was found in its first "
              + Table.HEAD_LINES
              + " lines. It needs a line of column names"
              + " such as time,lat,lng, between commas, semicolons, tabs or bars");
    }
    return best;
  }

  /** The column at which a dotted path starts; the path itself where there is none. */
  String columnOf(String path) {
    return names.stream()
        .filter(name -> path.equals(name) || path.startsWith(name + "."))
        .max(Comparator.comparingInt(String::length))
        .orElse(path);
  }

  /** Naming a place counts most, then naming a time, then the number of words. */
  private static long score(List<String> names, FileRequest request) {
    if (names.stream().filter(name -> !name.isEmpty()).count() < 2) {
      return 0;
    }
    List<String> plain = names.stream().map(ValueSample::plain).toList();
    CellFields given = request.fields();
    boolean asked =
        Stream.of(given.cell(), given.lat(), request.decoding().keys().field(), request.timeField())
            .anyMatch(field -> field != null && plain.contains(ValueSample.plain(field)));
    boolean position = !PlaceFields.pairs(names).isEmpty();
    boolean cell = plain.stream().anyMatch(name -> CELL_NAME.matcher(name).matches());
    boolean time = names.stream().anyMatch(TimeFields::isNamedLikeATime);
    long words =
        plain.stream()
            .filter(name -> !name.isEmpty() && Character.isLetter(name.charAt(0)))
            .count();
    long hints = (asked ? 2L : 0) + (position ? 2 : 0) + (cell && time ? 1 : 0);
    // "Exported at,2024-01-31" above the table is no header, whatever it mentions.
    return names.stream().anyMatch(CsvHeader::isData) && !position ? 0 : (hints << 32) + words;
  }

  private static boolean isData(String field) {
    ParsedTime parsed = Times.parse(field);
    boolean time =
        parsed != null
            && (parsed.kind() == ParsedTime.Kind.DATE_AND_TIME
                || parsed.kind() == ParsedTime.Kind.EPOCH);
    return time || Location.in(field).cell() != Cells.NONE;
  }

  private static List<String> split(String line, char separator) throws IOException {
    if (line.indexOf(separator) < 0) {
      return List.of();
    }
    try (CsvParser parser = CsvTable.parser(new StringReader(line), separator)) {
      return CsvTable.next(parser);
    } catch (JsonProcessingException notWithThisSeparator) {
      return List.of();
    }
  }
}
