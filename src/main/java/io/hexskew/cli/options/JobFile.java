package io.hexskew.cli.options;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import io.hexskew.model.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads a YAML job file into dotted keys. Like Flink's own, it may be flat or nested. */
final class JobFile {
  private JobFile() {}

  /** Each key's values as they were typed; a list has several. */
  static Map<String, List<String>> read(Path file) {
    Map<String, List<String>> entries = new LinkedHashMap<>();
    try (JsonParser yaml =
        new YAMLFactory()
            .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
            .createParser(Files.newInputStream(file))) {
      for (JsonToken token = yaml.nextToken(); token != null; token = yaml.nextToken()) {
        if (token.isScalarValue() && token != JsonToken.VALUE_NULL) {
          entries
              .computeIfAbsent(key(yaml.getParsingContext()), unused -> new ArrayList<>())
              .add(yaml.getText());
        }
      }
    } catch (JsonProcessingException e) {
      // The parser's own message quotes the line, which may hold a secret.
      int line = e.getLocation() == null ? 1 : e.getLocation().getLineNr();
      throw new InputException(
          file + " is not valid YAML, or repeats a key, near line " + line + ".");
    } catch (IOException e) {
      throw new InputException(
          "Cannot read the job file " + file + ": it is missing or not readable.");
    }
    if (entries.containsKey("")) {
      throw new InputException(file + " must hold lines such as \"hexskew.window: 10m\".");
    }
    return entries;
  }

  private static String key(JsonStreamContext place) {
    Deque<String> names = new ArrayDeque<>();
    for (JsonStreamContext at = place; at != null; at = at.getParent()) {
      if (at.inObject()) {
        names.addFirst(at.getCurrentName());
      }
    }
    return String.join(".", names);
  }
}
