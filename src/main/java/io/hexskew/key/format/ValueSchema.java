package io.hexskew.key.format;

import io.hexskew.key.FieldReader;
import io.hexskew.key.JsonPaths;
import java.util.List;

/** What is needed to read the values that one schema describes. */
interface ValueSchema {
  /** How deep and how many the {@link #paths} are at most, since a type may contain itself. */
  int LISTED_DEPTH = 6;

  int LISTED_PATHS = 2000;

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
}
