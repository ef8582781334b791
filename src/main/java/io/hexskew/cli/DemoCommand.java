package io.hexskew.cli;

import io.hexskew.cli.options.DemoOptions;
import io.hexskew.cli.options.Flags;
import io.hexskew.cli.options.HostOptions;
import io.hexskew.cli.options.Settings;
import io.hexskew.launch.FlinkHost;
import io.hexskew.model.InputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Names no class of the demo itself, because the job jar leaves those out. */
@Command(
    name = "demo",
    description =
        "Embedded Kafka and Flink: why, scan, alert, plan, rollout, resolved. Needs no set-up.",
    modelTransformer = Flags.class)
final class DemoCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Override
  public Integer call() throws Exception {
    if (!FlinkHost.isEmbedded()) {
      throw new InputException(
          "The demo brings its own Flink. Run it with bin/hexskew, not on a cluster.");
    }
    Settings settings = Settings.of(spec);
    Path out = settings.find(DemoOptions.OUT);
    String port = settings.get(HostOptions.METRICS_PORT).toString();
    return new Demo(spec.commandLine().getOut(), spec.commandLine().getErr(), port)
        .run(out == null ? unusedFolder() : out, settings.get(DemoOptions.LIVE));
  }

  private static Path unusedFolder() {
    Path folder = Path.of("hexskew-demo");
    for (int attempt = 2; Files.exists(folder); attempt++) {
      folder = Path.of("hexskew-demo-" + attempt);
    }
    return folder;
  }
}
