package io.hexskew.cli.options;

import static io.hexskew.cli.options.Verb.BACKFILL;
import static io.hexskew.cli.options.Verb.DEMO;
import static io.hexskew.cli.options.Verb.SCAN;
import static io.hexskew.cli.options.Verb.WATCH;

import io.hexskew.flink.SkewJob;
import java.nio.file.Path;

/** The Flink that runs the job. */
public final class HostOptions {
  static final OptionGroup GROUP = new OptionGroup("Flink");

  public static final Option<Integer> PARALLELISM =
      GROUP.add(
          Option.of("parallelism", "N", Parsers.whole(1, SkewJob.MAX_PARALLELISM))
              .takenBy(WATCH, BACKFILL, SCAN)
              .describedAs(
                  "Readers of the job. Without it, the number of cores, or a cluster's own default."));
  public static final Option<Integer> METRICS_PORT =
      GROUP.add(
          Option.of("metrics-port", "PORT", Parsers.whole(1, 65_535))
              .takenBy(WATCH, DEMO)
              .describedAs("Where an embedded run serves Prometheus.")
              .orElse("9249"));
  public static final Option<Path> STATE_DIR =
      GROUP.add(
          Option.of("state-dir", "DIR", Path::of)
              .takenBy(WATCH)
              .describedAs(
                  "Where an embedded run keeps its checkpoints. Without it, `hexskew` in `$XDG_STATE_HOME` or `~/.local/state`."));

  private HostOptions() {}
}
