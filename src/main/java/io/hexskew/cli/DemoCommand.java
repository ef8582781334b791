package io.hexskew.cli;

import io.hexskew.cli.options.Options;
import io.hexskew.launch.FlinkHost;
import io.hexskew.model.InputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Names no class of the demo itself, because the job jar leaves those out. */
@Command(
    name = "demo",
    description = "Embedded Kafka and Flink, a day of city traffic, real alerts. Needs no set-up.")
final class DemoCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @CommandLine.Option(
      names = "--live",
      description = "Then keep traffic, gauges and Flink's web UI up until Ctrl-C.")
  private boolean live;

  @CommandLine.Option(
      names = "--out",
      paramLabel = "RUN",
      description =
          "Where to leave the day's run and report. Default: a new hexskew-demo folder here.")
  private @Nullable Path out;

  @CommandLine.Option(
      names = "--metrics-port",
      paramLabel = "PORT",
      description = "Where --live serves Prometheus. Default: that of watch.")
  private @Nullable String metricsPort;

  @Override
  public Integer call() throws Exception {
    if (!FlinkHost.isEmbedded()) {
      throw new InputException(
          "The demo brings its own Flink. Run it with bin/hexskew, not on a cluster.");
    }
    String port = Objects.requireNonNullElse(metricsPort, Options.METRICS_PORT.fallback());
    return new Demo(spec.commandLine().getOut(), spec.commandLine().getErr(), port)
        .run(out == null ? unusedFolder() : out, live);
  }

  private static Path unusedFolder() {
    Path folder = Path.of("hexskew-demo");
    for (int attempt = 2; Files.exists(folder); attempt++) {
      folder = Path.of("hexskew-demo-" + attempt);
    }
    return folder;
  }
}
