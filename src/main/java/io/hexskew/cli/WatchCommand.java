package io.hexskew.cli;

import io.hexskew.cli.options.Flags;
import io.hexskew.cli.options.HostOptions;
import io.hexskew.cli.options.JobSpecs;
import io.hexskew.cli.options.Settings;
import io.hexskew.launch.FlinkHost;
import io.hexskew.launch.LiveJob;
import io.hexskew.launch.spec.KafkaInput;
import java.time.Instant;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "watch",
    description = "The live job: alerts to a topic, gauges to Prometheus.",
    modelTransformer = Flags.class)
public final class WatchCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Override
  public Integer call() throws Exception {
    Settings settings = Settings.of(spec);
    JobSpecs specs = JobSpecs.live(settings, Instant.now());
    KafkaInput input = specs.input();
    LiveJob job =
        new LiveJob(
            input, specs.outputs(), new WatchIntroduction(input, spec.commandLine().getErr()));
    if (FlinkHost.isEmbedded()) {
      job.runEmbedded(
          settings.host(),
          settings.find(HostOptions.STATE_DIR),
          settings.get(HostOptions.METRICS_PORT));
    } else {
      job.runOnCluster(settings.host());
    }
    return 0;
  }
}
