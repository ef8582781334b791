package io.hexskew.key;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Some rows or values by field, from which to tell what each field holds. */
public final class ValueSample {
  private static final int MOST_ROWS = 1000;
  private static final int MOST_CHARACTERS = 4 << 20;
  private static final int MOST_JSON_FIELDS = 2000;
  private static final int LONGEST_JSON_PATH = 300;

  /** Array items past these are a list of things, not a position. */
  private static final int JSON_ITEMS = 3;

  private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{N}]+");

  /** As lenient and as deep as {@link JsonPaths}. */
  public static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNestingDepth(JsonPaths.MAX_DEPTH).build())
          .build();

  private final Map<String, List<String>> filled = new LinkedHashMap<>();
  private final List<Map<String, String>> rows = new ArrayList<>();
  private long characters;

  /** Starts with the names that a header gave. */
  public ValueSample(List<String> names) {
    names.forEach(name -> filled.put(name, new ArrayList<>()));
  }

  /** A name without letter case, spaces and punctuation. */
  public static String plain(String name) {
    return PUNCTUATION.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
  }

  /** The last step of a dotted path, {@link #plain}. */
  public static String plainEnd(String name) {
    return plain(name.substring(name.lastIndexOf('.') + 1));
  }

  /** A whole number without the ".0" that pandas gives it in a column with gaps. */
  public static String whole(String number) {
    return number.endsWith(".0") && number.indexOf(':') < 0
        ? number.substring(0, number.length() - ".0".length())
        : number;
  }

  public void add(Map<String, String> row) {
    rows.add(row);
    row.forEach(
        (name, value) -> {
          characters += name.length() + value.length();
          List<String> values = filled.computeIfAbsent(name, unused -> new ArrayList<>());
          if (!value.isBlank()) {
            values.add(value);
          }
        });
  }

  /** Adds a row of columns, with the scalars of any that holds JSON or a PostGIS point. */
  public void addColumns(Map<String, String> columns) {
    Map<String, String> row = new LinkedHashMap<>(columns);
    columns.forEach(
        (name, text) -> {
          inside(text, name).forEach(row::putIfAbsent);
        });
    add(row);
  }

  /** Adds a document's scalars under their dotted paths, or nothing if it is malformed. */
  public void addJson(String json) {
    Map<String, String> row = scalars(json, "");
    if (!row.isEmpty()) {
      add(row);
    }
  }

  private Map<String, String> inside(String text, String path) {
    String json = Embedded.named(text);
    return json == null ? Map.of() : scalars(json, path);
  }

  private Map<String, String> scalars(String json, String prefix) {
    Map<String, String> row = new LinkedHashMap<>();
    try (JsonParser parser = JSON.createParser(json)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        String steps = token.isScalarValue() ? path(parser.getParsingContext()) : null;
        if (steps == null) {
          continue;
        }
        String path = prefix.isEmpty() || steps.isEmpty() ? prefix + steps : prefix + "." + steps;
        String text = token == JsonToken.VALUE_NULL ? "" : parser.getText();
        if (!path.isEmpty()
            && (filled.containsKey(path) || filled.size() + row.size() < MOST_JSON_FIELDS)) {
          row.put(path, text);
        }
        row.putAll(inside(text, path));
      }
    } catch (IOException malformed) {
      return Map.of();
    }
    return row;
  }

  public boolean isEmpty() {
    return rows.isEmpty();
  }

  public boolean isFull() {
    return rows.size() >= MOST_ROWS || characters >= MOST_CHARACTERS;
  }

  /** The fields, as they first appeared. */
  public List<String> names() {
    return List.copyOf(filled.keySet());
  }

  /** A field's values that are not blank. */
  public List<String> values(String name) {
    return filled.getOrDefault(name, List.of());
  }

  /** Whether over half of those pass a test. */
  public boolean mostly(String name, Predicate<String> test) {
    return 2 * values(name).stream().filter(test).count() > values(name).size();
  }

  /** A field's value in every row, blank where it has none. */
  public List<String> column(String name) {
    return rows.stream().map(row -> row.getOrDefault(name, "")).toList();
  }

  /** Null for a scalar that is of no interest. */
  private static @Nullable String path(JsonStreamContext leaf) {
    Deque<String> steps = new ArrayDeque<>();
    int length = 0;
    for (JsonStreamContext at = leaf; !at.inRoot(); at = at.getParent()) {
      steps.addFirst(at.inArray() ? String.valueOf(at.getCurrentIndex()) : at.getCurrentName());
      length += steps.getFirst().length() + 1;
      if (length > LONGEST_JSON_PATH || (at.inArray() && at.getCurrentIndex() >= JSON_ITEMS)) {
        return null;
      }
    }
    return String.join(".", steps);
  }
}
