package io.hexskew.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Steps through the values of a key that is a JSON object, in Kafka Connect's envelope or not, or
 * that Connect printed as {@code Struct{name=value}}. It is lenient: the bytes placed the record
 * whether or not they are well formed.
 */
final class KeyStructure {
  private static final ByteBuffer STRUCT = ByteBuffer.wrap("Struct{".getBytes(UTF_8));

  interface Values {
    /** A value stands in bytes [from, to), without its quotes. */
    void at(List<String> path, int from, int to);
  }

  private KeyStructure() {}

  /** The name of the form that starts here; null for a key with no structure. */
  static @Nullable String formAt(ByteBuffer key, int from) {
    if (key.get(from) == '{') {
      return "json-object";
    }
    boolean struct =
        key.get(from) == 'S'
            && key.limit() - from > STRUCT.limit()
            && key.duplicate().limit(from + STRUCT.limit()).position(from).equals(STRUCT);
    return struct ? "connect-struct" : null;
  }

  static List<String> paths(ByteBuffer key, int from) {
    List<String> paths = new ArrayList<>();
    scan(key, from, null, (path, start, stop) -> paths.add(String.join(".", path)));
    return paths;
  }

  /** Visits the values at a dotted path, or with none all but those of the envelope's schema. */
  static void scan(ByteBuffer key, int from, @Nullable String field, Values values) {
    boolean json = key.get(from) == '{';
    char assigns = json ? ':' : '=';
    List<String> path = new ArrayList<>();
    int end = key.limit();
    for (int at = from; at < end; ) {
      byte next = key.get(at);
      if (isPunctuation(next, assigns)) {
        if (next == '{') {
          path.add("");
        } else if (next == '}' && !path.isEmpty()) {
          path.remove(path.size() - 1);
        }
        at++;
        continue;
      }
      int quotes = json && next == '"' ? 1 : 0;
      int start = at + quotes;
      int stop = start;
      while (stop < end
          && !(quotes == 1 ? key.get(stop) == '"' : isPunctuation(key.get(stop), assigns))) {
        stop = Math.min(end, stop + (key.get(stop) == '\\' ? 2 : 1));
      }
      at = stop + quotes;
      while (at < end && key.get(at) == ' ') {
        at++;
      }
      if (path.isEmpty() || (at < end && key.get(at) == '{')) {
        continue;
      }
      if (at < end && key.get(at) == assigns) {
        path.set(path.size() - 1, text(key, start, stop));
      } else if (isWanted(path, field)) {
        values.at(path, start, stop);
      }
    }
  }

  private static boolean isWanted(List<String> path, @Nullable String field) {
    if (field == null) {
      return !path.get(0).equals("schema");
    }
    String dotted = String.join(".", path);
    return dotted.equals(field) || dotted.equals("payload." + field);
  }

  private static String text(ByteBuffer key, int from, int to) {
    byte[] name = new byte[to - from];
    key.duplicate().position(from).get(name);
    return new String(name, UTF_8);
  }

  private static boolean isPunctuation(byte b, char assigns) {
    return b == assigns
        || b == ','
        || b == '{'
        || b == '}'
        || b == '['
        || b == ']'
        || (b >= 0 && b <= ' ');
  }
}
