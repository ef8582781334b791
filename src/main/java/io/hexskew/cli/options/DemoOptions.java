package io.hexskew.cli.options;

import static io.hexskew.cli.options.Verb.DEMO;

import java.nio.file.Path;

/** What the demo does after its day of traffic, and where it leaves the run. */
public final class DemoOptions {
  static final OptionGroup GROUP = new OptionGroup("The demo");

  public static final Option<Boolean> LIVE =
      GROUP.add(
          Option.toggle("live")
              .takenBy(DEMO)
              .describedAs("Then keep traffic, gauges and Flink's web UI up until Ctrl-C."));
  public static final Option<Path> OUT =
      GROUP.add(
          Option.of("out", "RUN", Path::of)
              .takenBy(DEMO)
              .describedAs(
                  "Where to leave the day's run and report. Without it, a new `hexskew-demo` folder here."));

  private DemoOptions() {}
}
