package io.hexskew.run;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.Alert;
import io.hexskew.model.CellCounts;
import io.hexskew.model.InputException;
import io.hexskew.model.Json;
import io.hexskew.model.Manifest;
import io.hexskew.model.Rule;
import io.hexskew.model.Scope;
import io.hexskew.model.TopicOptions;
import io.hexskew.model.Window;
import io.hexskew.skew.PartitionLoads;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a run's records must hold to be used, and how one that does not is refused. */
final class RunFormat {
  private static final String REMEDY = ". Run the backfill again.";

  private RunFormat() {}

  static Manifest readManifest(InputStream in, String file) throws IOException {
    try {
      JsonNode tree = Json.MAPPER.readTree(in);
      JsonNode schema = tree.path("schema");
      if (schema.isInt() && schema.asInt() != Json.SCHEMA) {
        throw new InputException(
            "%s has schema %s, and this release of hexskew reads schema %s."
                .formatted(file, schema, Json.SCHEMA));
      }
      Manifest manifest = schema.isInt() ? Json.MAPPER.treeToValue(tree, Manifest.class) : null;
      if (manifest == null || !isSound(manifest)) {
        throw new InputException(file + " is damaged: it lacks options or topics" + REMEDY);
      }
      return manifest;
    } catch (JsonProcessingException e) {
      throw damaged(file, e);
    }
  }

  static boolean isSound(Window window) {
    return present(window.start(), window.end(), window.counts(), window.verdict())
        && window.counts().length > 0
        && PartitionLoads.total(window.counts()) == window.events();
  }

  static boolean isSound(Alert alert) {
    return present(alert.id(), alert.status(), alert.severity(), alert.since(), alert.at())
        && present(alert.cause(), alert.impact(), alert.summary(), alert.window());
  }

  static boolean isSound(CellCounts line) {
    return present(line.start(), line.cells(), line.partitions(), line.events())
        && present(line.finerCells(), line.finerEvents())
        && line.partitions().length == line.cells().size()
        && line.events().length == line.cells().size()
        && line.finerEvents().length == line.finerCells().size()
        && Arrays.stream(line.partitions()).allMatch(partition -> partition >= 0)
        && areIds(line.cells())
        && areIds(line.finerCells());
  }

  static InputException damaged(Object file, int line) {
    return new InputException(file + " is damaged" + (line > 0 ? " at line " + line : "") + REMEDY);
  }

  static InputException damaged(Object file, JsonProcessingException cause) {
    return damaged(file, cause.getLocation() == null ? 0 : cause.getLocation().getLineNr());
  }

  static InputException unreadable(Object file) {
    return new InputException("Cannot read " + file + ". Check its permissions.");
  }

  private static boolean isSound(Manifest manifest) {
    return present(manifest.topics())
        && manifest.topics().stream()
            .allMatch(scope -> isSound(scope) && isSound(manifest.optionsOf(scope.topic())));
  }

  private static boolean isSound(Scope scope) {
    return present(scope)
        && present(scope.topic(), scope.from(), scope.widths(), scope.notes())
        && !scope.widths().isEmpty()
        && scope.widths().stream().allMatch(width -> present(width) && present(width.since()));
  }

  private static boolean isSound(TopicOptions options) {
    Rule rule = options.rule();
    return present(options.window(), options.grace(), rule, options.count())
        && options.window().compareTo(Duration.ZERO) > 0
        && present(rule.threshold(), rule.ratioThreshold(), rule.clearFactor(), rule.quietTimeout())
        && rule.threshold().signum() > 0
        && rule.consecutive() > 0;
  }

  private static boolean areIds(List<String> cells) {
    return cells.stream().allMatch(RunFormat::isId);
  }

  private static boolean isId(@Nullable String hex) {
    try {
      long id = hex == null ? 0 : HexFormat.fromHexDigitsToLong(hex);
      return id > 0 && Grid.of(id).holds(id);
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  /** Jackson leaves null in a field that a line lacks, whatever its type promises. */
  private static boolean present(@Nullable Object... values) {
    return !Arrays.asList(values).contains(null);
  }
}
