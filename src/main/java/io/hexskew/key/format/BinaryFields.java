package io.hexskew.key.format;

import io.hexskew.key.Degrees;
import io.hexskew.key.FieldReader;
import io.hexskew.key.JsonPaths;
import io.hexskew.key.PathNode;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds what a reader of a binary encoding finds, so that it answers as JSON would. */
abstract class BinaryFields implements FieldReader {
  private final JsonPaths inStrings;
  private final @Nullable Object[] found;

  BinaryFields(List<String> paths) {
    inStrings = new JsonPaths(paths);
    found = new Object[paths.size()];
  }

  /** Walks one value from {@link #root}, and returns whether it ends at {@code to}. */
  abstract boolean walk(byte[] bytes, int from, int to) throws IOException;

  @Override
  public final boolean read(byte[] bytes, int from, int to) {
    Arrays.fill(found, null);
    inStrings.clear();
    try {
      return walk(bytes, from, to);
    } catch (IOException malformed) {
      return false;
    }
  }

  @Override
  public final String text(int path) {
    Object scalar = found[path];
    return scalar == null ? inStrings.text(path) : scalar.toString();
  }

  @Override
  public final double degrees(int path) {
    return found[path] instanceof Number number ? number.doubleValue() : Degrees.parse(text(path));
  }

  /** The number, truth value or string at a path; null where there is none. */
  final @Nullable Object scalar(int path) {
    return found[path];
  }

  final PathNode root() {
    return inStrings.root();
  }

  /** Takes a number, a truth value or a string. Bytes are a string in base64, as in JSON. */
  final void take(PathNode node, Object scalar) {
    if (node.path() != PathNode.NONE) {
      found[node.path()] = scalar;
    }
    if (node.leadsOn() && scalar instanceof String text) {
      inStrings.readInside(node, text, 0);
    }
  }
}
