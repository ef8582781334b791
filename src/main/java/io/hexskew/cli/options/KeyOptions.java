package io.hexskew.cli.options;

import static io.hexskew.cli.options.Verb.BACKFILL;
import static io.hexskew.cli.options.Verb.INSPECT;
import static io.hexskew.cli.options.Verb.MASK;
import static io.hexskew.cli.options.Verb.SCAN;
import static io.hexskew.cli.options.Verb.WATCH;
import static io.hexskew.cli.options.Verb.WHY;

import io.hexskew.key.format.RegistryAccess;
import io.hexskew.key.format.SchemaText;
import io.hexskew.key.grid.Grid;
import java.nio.file.Path;

/** How a record's key and position are read. */
public final class KeyOptions {
  static final OptionGroup GROUP = new OptionGroup("Keys and positions");

  public static final Option<Grid> GRID =
      GROUP.add(
          Option.of("grid", "NAME", Grid::named)
              .orElse("h3")
              .perTopic()
              .takenBy(WHY, WATCH, BACKFILL, INSPECT, SCAN)
              .describedAs(
                  "The grid of the cells in keys and values: `h3`, `s2`, `geohash` or `quadkey`."));
  public static final Option<String> KEY_FIELD =
      GROUP.add(
          Option.of("key-field", "PATH", Parsers::text)
              .perTopic()
              .takenBy(WHY, WATCH, BACKFILL, INSPECT, SCAN)
              .describedAs(
                  "The column of a file to use as the key, or the field of a structured key that holds its cell."));
  public static final Option<Boolean> MASK_KEYS =
      GROUP.add(
          Option.toggle("mask-keys")
              .perTopic()
              .takenBy(WHY, WATCH, BACKFILL, INSPECT, SCAN)
              .describedAs(
                  "Show masks in place of keys. A job that publishes to Kafka does so by default for topics that a pattern finds."));

  public static final Option<Path> MASK_SECRET_FILE =
      GROUP.add(
          Option.of("mask-secret-file", "FILE", Path::of)
              .takenBy(WHY, WATCH, BACKFILL, INSPECT, SCAN, MASK)
              .describedAs(
                  "The secret behind masks. Without it, `hexskew/mask-secret` in `$XDG_STATE_HOME` or `~/.local/state`, created at first use."));
  public static final Option<String> CELL_FIELD =
      GROUP.add(
          Option.of("cell-field", "PATH", Parsers::text)
              .perTopic()
              .takenBy(WATCH, BACKFILL, INSPECT, SCAN)
              .describedAs("The field of the value, or the column, that holds a cell."));
  public static final Option<String> LAT_FIELD =
      GROUP.add(
          Option.of("lat-field", "PATH", Parsers::text)
              .perTopic()
              .takenBy(WATCH, BACKFILL, INSPECT, SCAN)
              .describedAs("The field or column that holds the latitude."));
  public static final Option<String> LNG_FIELD =
      GROUP.add(
          Option.of("lng-field", "PATH", Parsers::text)
              .perTopic()
              .takenBy(WATCH, BACKFILL, INSPECT, SCAN)
              .describedAs("The field or column that holds the longitude."));
  public static final Option<Integer> RESOLUTION =
      GROUP.add(
          Option.of("resolution", "R", Parsers.whole(0, Grid.QUADKEY.maxResolution()))
              .perTopic()
              .takenBy(WATCH, BACKFILL, INSPECT, SCAN)
              .describedAs(
                  "The resolution at which positions are counted: H3's, an S2 level, or the length of a geohash or quadkey."));
  public static final Option<String> SCHEMA_REGISTRY =
      GROUP.add(
          Option.of("schema-registry", "URL", RegistryAccess::checked)
              .perTopic()
              .takenBy(WHY, WATCH, BACKFILL, INSPECT, SCAN)
              .describedAs(
                  "A Confluent-compatible registry, for keys and values. Its login is in `kafka-config`."));
  public static final Option<SchemaText> VALUE_SCHEMA =
      GROUP.add(
          Option.of("value-schema", "FILE", SchemaText::load)
              .perTopic()
              .takenBy(WHY, WATCH, BACKFILL, INSPECT, SCAN)
              .describedAs("An Avro schema, a `.proto` file (`FILE#Message`) or `gtfs-realtime`."));
  public static final Option<String> TRY_KEY =
      GROUP.add(
          Option.of("try-key", "PATH", Parsers::text)
              .repeating()
              .perTopic()
              .takenBy(BACKFILL)
              .describedAs(
                  "A field of the value, or a column, for `plan` to score as the key, alone and joined to today's."));

  private KeyOptions() {}
}
