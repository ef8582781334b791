package io.hexskew.cli.options;

import static io.hexskew.cli.options.Verb.BACKFILL;
import static io.hexskew.cli.options.Verb.INSPECT;
import static io.hexskew.cli.options.Verb.WATCH;

import io.hexskew.key.grid.Cells;

/** How a record's key and position are read. */
public final class KeyOptions {
  static final OptionGroup GROUP = new OptionGroup("Keys and positions");

  public static final Option<String> CELL_FIELD =
      GROUP.add(
          Option.of("cell-field", "PATH", Parsers::text)
              .perTopic()
              .takenBy(WATCH, BACKFILL, INSPECT)
              .describedAs(
                  "Take the cell from this field of the JSON value, or this column, instead of the key."));
  public static final Option<String> LAT_FIELD =
      GROUP.add(
          Option.of("lat-field", "PATH", Parsers::text)
              .perTopic()
              .takenBy(WATCH, BACKFILL, INSPECT)
              .describedAs("The field or column that holds the latitude."));
  public static final Option<String> LNG_FIELD =
      GROUP.add(
          Option.of("lng-field", "PATH", Parsers::text)
              .perTopic()
              .takenBy(WATCH, BACKFILL, INSPECT)
              .describedAs("The field or column that holds the longitude."));
  public static final Option<Integer> RESOLUTION =
      GROUP.add(
          Option.of("resolution", "R", Parsers.whole(0, Cells.MAX_RESOLUTION))
              .perTopic()
              .takenBy(WATCH, BACKFILL, INSPECT)
              .describedAs("The H3 resolution at which positions are counted."));

  private KeyOptions() {}
}
