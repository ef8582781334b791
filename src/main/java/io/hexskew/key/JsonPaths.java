package io.hexskew.key;

import static io.hexskew.key.JsonTokens.BAD;
import static io.hexskew.key.JsonTokens.is;
import static io.hexskew.key.JsonTokens.space;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberInput;
import io.hexskew.model.Json;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Picks the scalars at some dotted paths out of a JSON document, and checks that the rest is well
 * formed. A path leads on into what is {@link Embedded} in a string.
 *
 * <p>It works on the bytes in place because it runs for every record: a general parser, set up anew
 * for each small value, costs more than finding the cell does.
 */
public final class JsonPaths implements FieldReader {
  /** The largest document read, well above the megabyte that a broker accepts by default. */
  public static final int MAX_BYTES = 16 << 20;

  public static final int MAX_DEPTH = 200;

  private static final int ABSENT = -1;

  private final PathNode root;
  private final byte[][] sources;
  private final int[] starts;
  private final int[] ends;
  private final char[] digits = new char[1000];
  private byte[] json = new byte[0];
  private int end;

  /** The paths must be distinct. Their places in the list are their numbers. */
  public JsonPaths(List<String> paths) {
    root = PathNode.root(paths);
    sources = new byte[paths.size()][];
    starts = new int[paths.size()];
    ends = new int[paths.size()];
  }

  /** The value may be at most {@link #MAX_DEPTH} deep. */
  @Override
  public boolean read(byte[] bytes, int from, int to) {
    json = bytes;
    end = to;
    clear();
    return value(root, from, 0) == to;
  }

  /** Where the paths start. */
  public PathNode root() {
    return root;
  }

  /** Forgets what was found. */
  public void clear() {
    Arrays.fill(starts, ABSENT);
  }

  @Override
  public String text(int path) {
    int start = starts[path];
    byte[] source = sources[path];
    if (start == ABSENT || source[start] == 'n' || isStructure(path)) {
      return "";
    }
    return source[start] == '"'
        ? unquoted(source, start, ends[path])
        : new String(source, start, ends[path] - start, UTF_8);
  }

  /** The same, but an object or an array too, as JSON without spaces. */
  public String textOrJson(int path) {
    if (starts[path] == ABSENT || !isStructure(path)) {
      return text(path);
    }
    byte[] source = sources[path];
    ByteArrayOutputStream compact = new ByteArrayOutputStream();
    for (int at = starts[path]; at < ends[path]; ) {
      int after = source[at] == '"' ? JsonTokens.string(source, at, ends[path]) : at + 1;
      compact.write(source, at, after - at);
      at = space(source, after, ends[path]);
    }
    return compact.toString(UTF_8);
  }

  private boolean isStructure(int path) {
    byte first = sources[path][starts[path]];
    return first == '{' || first == '[';
  }

  @Override
  public double degrees(int path) {
    int start = starts[path];
    int length = ends[path] - start;
    if (start == ABSENT || length > digits.length) {
      return Double.NaN;
    }
    if (!Character.isDigit(sources[path][ends[path] - 1])) {
      return Degrees.parse(text(path));
    }
    for (int i = 0; i < length; i++) {
      digits[i] = (char) sources[path][start + i];
    }
    return NumberInput.parseDouble(digits, 0, length, true);
  }

  /** Steps over a value and the space around it. A null node leads to no path. */
  private int value(@Nullable PathNode node, int from, int depth) {
    int at = space(json, from, end);
    if (at >= end) {
      return BAD;
    }
    if (json[at] == '{' || json[at] == '[') {
      int after = depth == MAX_DEPTH ? BAD : members(node, at, depth + 1);
      found(node, at, after);
      return space(json, after, end);
    }
    int after = JsonTokens.scalar(json, at, end);
    found(node, at, after);
    if (node != null && node.leadsOn() && json[at] == '"' && after != BAD) {
      readInside(node, unquoted(json, at, after), depth);
    }
    return space(json, after, end);
  }

  private void found(@Nullable PathNode node, int from, int to) {
    if (node != null && node.path() != PathNode.NONE) {
      sources[node.path()] = json;
      starts[node.path()] = from;
      ends[node.path()] = to;
    }
  }

  /**
   * Follows the paths from a node into a string there. One that is not well formed inside is only a
   * string, and spoils nothing around it.
   */
  public void readInside(PathNode node, String text, int depth) {
    String inside = Embedded.any(text);
    if (inside == null) {
      return;
    }
    byte[] outer = json;
    int outerEnd = end;
    json = inside.getBytes(UTF_8);
    end = json.length;
    if (value(node, 0, depth) != end) {
      for (int path = 0; path < starts.length; path++) {
        starts[path] = sources[path] == json ? ABSENT : starts[path];
      }
    }
    json = outer;
    end = outerEnd;
  }

  private int members(@Nullable PathNode node, int open, int depth) {
    boolean named = json[open] == '{';
    char close = named ? '}' : ']';
    int at = space(json, open + 1, end);
    if (is(json, at, end, close)) {
      return at + 1;
    }
    for (int index = 0; ; index++) {
      at = named ? field(node, at, depth) : value(node == null ? null : node.at(index), at, depth);
      if (!is(json, at, end, ',')) {
        return is(json, at, end, close) ? at + 1 : BAD;
      }
      at++;
    }
  }

  private int field(@Nullable PathNode node, int from, int depth) {
    int name = space(json, from, end);
    int after = is(json, name, end, '"') ? JsonTokens.string(json, name, end) : BAD;
    int colon = space(json, after, end);
    if (!is(json, colon, end, ':')) {
      return BAD;
    }
    return value(node == null ? null : child(node, name, after), colon + 1, depth);
  }

  private @Nullable PathNode child(PathNode node, int from, int to) {
    if (!hasEscape(json, from, to)) {
      return node.named(json, from + 1, to - 1);
    }
    byte[] name = unquoted(json, from, to).getBytes(UTF_8);
    return node.named(name, 0, name.length);
  }

  private static String unquoted(byte[] json, int from, int to) {
    return hasEscape(json, from, to)
        ? Json.read(new String(json, from, to - from, UTF_8), String.class)
        : new String(json, from + 1, to - from - 2, UTF_8);
  }

  private static boolean hasEscape(byte[] json, int from, int to) {
    for (int at = from + 1; at < to - 1; at++) {
      if (json[at] == '\\') {
        return true;
      }
    }
    return false;
  }
}
