package io.hexskew.flink.state;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Where each field of an earlier format is today, as {@code forms/changed-since-N} says. */
public final class StoredFields {
  private static final String GONE = "gone";

  private final List<String[]> changes = new ArrayList<>();
  private final Map<String, String> paths = new HashMap<>();

  public StoredFields(int format) throws IOException {
    for (int since = format; since < JsonSerializer.FORMAT; since++) {
      try (Stream<Path> files =
          Files.list(Path.of("src/test/resources/forms/changed-since-" + since))) {
        for (Path file : files.sorted().toList()) {
          Files.readAllLines(file).stream()
              .filter(line -> !line.isBlank() && !line.startsWith("#"))
              .forEach(line -> changes.add(line.split("\\s+")));
        }
      }
    }
  }

  /** The values of an old document, by their paths of today. */
  public Map<String, String> moved(JsonNode old) {
    Map<String, String> moved = new TreeMap<>();
    of(old).forEach((path, value) -> moved.put(paths.computeIfAbsent(path, this::moved), value));
    moved.remove(GONE);
    return moved;
  }

  /** Each number, text and flag, by its path, such as {@code /loads/3/events}. */
  public static Map<String, String> of(JsonNode json) {
    Map<String, String> fields = new HashMap<>();
    collect("", json, fields);
    return fields;
  }

  private String moved(String path) {
    for (String[] change : changes) {
      String next = path.replaceFirst(change[0], change[1]);
      if (change[1].equals(GONE) && !next.equals(path)) {
        return GONE;
      }
      path = next;
    }
    return path;
  }

  private static void collect(String path, JsonNode json, Map<String, String> fields) {
    if (json.isObject()) {
      json.properties()
          .forEach(field -> collect(path + "/" + field.getKey(), field.getValue(), fields));
    } else if (json.isArray()) {
      for (int i = 0; i < json.size(); i++) {
        collect(path + "/" + i, json.get(i), fields);
      }
    } else if (!json.isNull()) {
      fields.put(path, json.asText());
    }
  }
}
