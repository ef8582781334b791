package io.hexskew.key.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.hexskew.key.JsonPaths;
import io.hexskew.key.Shown;
import io.hexskew.model.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A schema as its owner wrote it, with all that it refers to, so that it can travel with a job.
 *
 * @param type {@code AVRO}, {@code PROTOBUF} or {@code JSON}, as a registry names them
 * @param references each after those that it needs itself
 * @param message the Protobuf message that values hold; null for the file's first
 */
public record SchemaText(
    String type, String text, List<String> references, @Nullable String message)
    implements Serializable {
  /** The name of the built-in schema, accepted in place of a file. */
  public static final String GTFS_REALTIME = "gtfs-realtime";

  /** Reads {@code FILE} or {@code FILE#Message}, and refuses what does not parse. */
  public static SchemaText load(String option) {
    int mark = option.lastIndexOf('#');
    String name = mark < 0 ? option : option.substring(0, mark);
    String message = mark < 0 ? null : option.substring(mark + 1);
    String cannot = "Cannot use --value-schema " + Shown.text(option) + ": ";
    try {
      SchemaText schema =
          name.equals(GTFS_REALTIME) ? gtfsRealtime(message) : read(Path.of(name), message);
      ValueSchema unused = schema.parse();
      return schema;
    } catch (IOException e) {
      throw new InputException(cannot + "it is missing, not readable or not UTF-8 text.");
    } catch (RuntimeException e) {
      throw new InputException(cannot + reason(e) + ". It takes an Avro schema or a .proto file.");
    }
  }

  /** What a parser says, on one line. Each throws its own kinds of exception. */
  static String reason(RuntimeException failure) {
    return Shown.text(String.valueOf(failure.getMessage()).lines().findFirst().orElse(""));
  }

  /** Throws whatever its parser does. */
  ValueSchema parse() {
    if (type.equals("JSON")) {
      return ValueSchema.JSON;
    }
    references.forEach(SchemaText::checkDepth);
    checkDepth(text);
    return withinTheStack(this::parseByType);
  }

  /** The parsers recurse. */
  private static void checkDepth(String text) {
    int depth = 0;
    for (int at = 0; at < text.length(); at++) {
      depth += text.charAt(at) == '{' ? 1 : text.charAt(at) == '}' ? -1 : 0;
      if (depth > JsonPaths.MAX_DEPTH) {
        throw tooDeep();
      }
    }
  }

  /** Types can also nest without braces, by naming one another. */
  private static <T> T withinTheStack(Supplier<T> parser) {
    try {
      return parser.get();
    } catch (StackOverflowError e) {
      throw tooDeep();
    }
  }

  private static IllegalArgumentException tooDeep() {
    return new IllegalArgumentException(
        "it nests more than " + JsonPaths.MAX_DEPTH + " levels deep");
  }

  private ValueSchema parseByType() {
    return switch (type) {
      case "AVRO" -> AvroSchema.parse(text, references);
      case "PROTOBUF" -> {
        ProtoFiles files = new ProtoFiles(text, references);
        yield message == null ? files : files.named(message);
      }
      default -> ValueSchema.JSON;
    };
  }

  private static SchemaText gtfsRealtime(@Nullable String message) throws IOException {
    try (InputStream in =
        requireNonNull(SchemaText.class.getResourceAsStream(GTFS_REALTIME + ".proto"))) {
      return new SchemaText("PROTOBUF", new String(in.readAllBytes(), UTF_8), List.of(), message);
    }
  }

  private static SchemaText read(Path file, @Nullable String message) throws IOException {
    String text = text(file);
    if (!file.toString().endsWith(".proto")) {
      return new SchemaText("AVRO", text, List.of(), null);
    }
    Map<Path, String> imported = new LinkedHashMap<>();
    follow(file.toAbsolutePath(), text, imported);
    return new SchemaText("PROTOBUF", text, List.copyOf(imported.values()), message);
  }

  /** An import is relative to a root that the file does not name, so each folder above is tried. */
  private static void follow(Path file, String text, Map<Path, String> imported)
      throws IOException {
    checkDepth(text);
    for (String name : withinTheStack(() -> ProtoFiles.imports(text))) {
      Path root = file.getParent();
      while (root != null && !Files.isRegularFile(root.resolve(name))) {
        root = root.getParent();
      }
      Path other = root == null ? null : root.resolve(name).normalize();
      if (other != null && !imported.containsKey(other)) {
        String otherText = text(other);
        imported.put(other, otherText);
        follow(other, otherText, imported);
      }
    }
  }

  private static String text(Path file) throws IOException {
    return Files.readString(file).replaceFirst("^\uFEFF", "");
  }
}
