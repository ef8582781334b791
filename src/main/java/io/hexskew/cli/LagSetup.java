package io.hexskew.cli;

import io.hexskew.cli.options.LagOptions;
import io.hexskew.cli.options.Settings;
import io.hexskew.kafka.lag.LagReader;
import io.hexskew.kafka.lag.LagSpec;
import io.hexskew.lag.LagRule;
import io.hexskew.model.InputException;
import java.io.PrintWriter;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.jspecify.annotations.Nullable;

/** Turns the options about consumer groups into what the job samples, and checks them. */
final class LagSetup {
  private LagSetup() {}

  /** Null where no group is watched. */
  static @Nullable LagRule rule(Settings settings) {
    List<String> groups = settings.all(LagOptions.CONSUMER_GROUP);
    if (groups.isEmpty() && settings.get(LagOptions.REQUIRE_LAG)) {
      throw new InputException(
          "--require-lag needs a group whose lag is judged. Name one with --consumer-group.");
    }
    return groups.isEmpty()
        ? null
        : new LagRule(
            groups, settings.get(LagOptions.LAG_THRESHOLD).toMillis(), settings.windows());
  }

  /** Says which groups cannot be judged yet. That is no reason not to watch for skew. */
  static void introduce(LagSpec spec, int partitions, PrintWriter err) {
    Admin admin = spec.access().admin();
    try {
      Consumer<String> warn =
          problem -> err.println(spec.topic() + ": " + problem + " Its lag is unknown for now.");
      new LagReader(admin, spec, Clock.systemUTC(), warn)
          .commits(partitions)
          .forEach(
              (group, commits) -> {
                if (commits.isEmpty()) {
                  warn.accept("group " + group + " has no commit on this topic; check its name.");
                }
              });
    } finally {
      admin.close(Duration.ZERO);
    }
  }
}
