package io.hexskew.testing;

import io.hexskew.cli.Main;
import io.hexskew.cli.options.JobSpecs;
import io.hexskew.cli.options.Settings;
import io.hexskew.launch.spec.KafkaInput;
import java.time.Instant;
import org.apache.flink.configuration.Configuration;
import picocli.CommandLine;

/** A job's typed settings, from the flags that a user would give. */
public final class Inputs {
  private Inputs() {}

  public static KafkaInput watch(Instant launch, Object... flags) {
    return JobSpecs.live(settings("watch", flags), launch).input();
  }

  public static KafkaInput backfill(Object... flags) {
    return JobSpecs.backfill(settings("backfill", flags)).input();
  }

  public static Settings settings(String command, Object... flags) {
    CommandLine.ParseResult parsed =
        new CommandLine(Main.class)
            .parseArgs(Cli.words(command, Cli.words(flags)).toArray(String[]::new));
    return Settings.of(parsed.subcommand().commandSpec(), new Configuration());
  }
}
