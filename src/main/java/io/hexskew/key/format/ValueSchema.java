package io.hexskew.key.format;

import io.hexskew.key.FieldReader;
import io.hexskew.key.JsonPaths;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What is needed to read the values that one schema describes. */
interface ValueSchema {
  /** JSON describes itself, so a JSON Schema adds nothing. */
  ValueSchema JSON =
      new ValueSchema() {
        @Override
        public String encoding() {
          return "json";
        }

        @Override
        public FieldReader reader(List<String> paths) {
          return new JsonPaths(paths);
        }

        @Override
        public List<String> paths() {
          return List.of();
        }
      };

  String encoding();

  FieldReader reader(List<String> paths);

  /** The dotted paths of its scalars, with the first two items of each list. */
  List<String> paths();

  static String below(String path, String step) {
    return path.isEmpty() ? step : path + "." + step;
  }

  /** Collects {@link #paths} within bounds, since a type may contain itself. */
  final class PathList {
    private static final int DEEPEST = 6;
    private static final int MOST_PATHS = 2000;

    private final Set<String> paths = new LinkedHashSet<>();
    private int steps = 10 * MOST_PATHS;

    /** Whether to go on into a type at this depth. */
    boolean enter(int depth) {
      return depth <= DEEPEST && paths.size() < MOST_PATHS && steps-- > 0;
    }

    void add(String path) {
      paths.add(path);
    }

    List<String> toList() {
      return List.copyOf(paths);
    }
  }
}
