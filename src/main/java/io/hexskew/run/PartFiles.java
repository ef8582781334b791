package io.hexskew.run;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.ObjectReader;
import io.hexskew.model.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One subfolder of a run. A first pass notes where each topic's lines are, so that reading a topic
 * takes neither the time of all topics nor memory for its lines.
 */
final class PartFiles<T> {
  private final Path folder;
  private final ObjectReader reader;
  private final Predicate<T> isSound;
  private @Nullable Map<String, List<LineRange>> byTopic;

  /** Neighbouring lines of one topic. Where they are windows, each begins as the last one ends. */
  private record LineRange(Path file, long offset, int line, int lines, long start) {
    LineRange longer() {
      return new LineRange(file, offset, line, lines + 1, start);
    }
  }

  PartFiles(Path folder, Class<T> type, Predicate<T> isSound) {
    this.folder = folder;
    this.reader = Json.MAPPER.readerFor(type);
    this.isSound = isSound;
  }

  /** Streams a topic's lines, windows oldest first, and returns how many there were. */
  long forEach(String topic, Consumer<T> action) {
    long found = 0;
    for (LineRange range : index().getOrDefault(topic, List.of())) {
      int line = range.line();
      try (InputStream in = Files.newInputStream(range.file())) {
        in.skipNBytes(range.offset());
        try (JsonParser parser = reader.createParser(in)) {
          for (; line < range.line() + range.lines(); line++, found++) {
            T value = reader.readValue(parser);
            if (!isSound.test(value)) {
              throw RunFormat.damaged(range.file(), line);
            }
            action.accept(value);
          }
        }
      } catch (JsonProcessingException e) {
        throw RunFormat.damaged(range.file(), line);
      } catch (IOException e) {
        throw RunFormat.unreadable(range.file());
      }
    }
    return found;
  }

  private synchronized Map<String, List<LineRange>> index() {
    if (byTopic == null) {
      Map<String, List<LineRange>> found = new HashMap<>();
      files().forEach(file -> scan(file, found));
      found.values().forEach(ranges -> ranges.sort(Comparator.comparingLong(LineRange::start)));
      byTopic = found;
    }
    return byTopic;
  }

  private List<Path> files() {
    List<Path> files = new ArrayList<>();
    if (Files.isDirectory(folder)) {
      try (DirectoryStream<Path> listed =
          Files.newDirectoryStream(
              folder, file -> RunLayout.isPart(file.getFileName().toString()))) {
        listed.forEach(files::add);
      } catch (IOException e) {
        throw RunFormat.unreadable(folder);
      }
    }
    return files.stream().sorted().toList();
  }

  private static void scan(Path file, Map<String, List<LineRange>> found) {
    int line = 1;
    try (JsonParser parser = Json.MAPPER.createParser(file.toFile())) {
      Map<String, String> before = Map.of();
      for (; parser.nextToken() != null; line++) {
        JsonLocation at = parser.currentTokenLocation();
        Map<String, String> fields = textFields(parser);
        String topic = fields.get("topic");
        if (topic == null) {
          throw RunFormat.damaged(file, line);
        }
        List<LineRange> ranges = found.computeIfAbsent(topic, unused -> new ArrayList<>());
        String start = fields.get("start");
        String lastEnd = before.get("end");
        if (topic.equals(before.get("topic")) && (lastEnd == null || lastEnd.equals(start))) {
          ranges.set(ranges.size() - 1, ranges.get(ranges.size() - 1).longer());
        } else {
          long time = start == null ? 0 : Instant.parse(start).toEpochMilli();
          ranges.add(new LineRange(file, at.getByteOffset(), line, 1, time));
        }
        before = fields;
      }
    } catch (JsonProcessingException | DateTimeException e) {
      throw RunFormat.damaged(file, line);
    } catch (IOException e) {
      throw RunFormat.unreadable(file);
    }
  }

  /** The top-level text fields of the object at which the parser stands; none of another value. */
  private static Map<String, String> textFields(JsonParser parser) throws IOException {
    Map<String, String> fields = new HashMap<>();
    if (parser.isExpectedStartObjectToken()) {
      for (String name; (name = parser.nextFieldName()) != null; parser.skipChildren()) {
        if (parser.nextToken() == JsonToken.VALUE_STRING) {
          fields.put(name, parser.getText());
        }
      }
    }
    return fields;
  }
}
