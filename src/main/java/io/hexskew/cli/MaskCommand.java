package io.hexskew.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.cli.options.Flags;
import io.hexskew.cli.options.Settings;
import io.hexskew.key.KeyMask;
import io.hexskew.key.OpaqueKey;
import io.hexskew.key.Shown;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "mask",
    description = "Prints the masks of keys, to check a suspected key against an alert.",
    modelTransformer = Flags.class)
final class MaskCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "KEY", arity = "1..*", description = "A key, exactly as it is produced.")
  private List<String> keys;

  @Override
  public Integer call() {
    KeyMask mask = Settings.of(spec).existingMask();
    for (String key : keys) {
      String masked = mask.of(OpaqueKey.idOf(key.getBytes(UTF_8)));
      spec.commandLine().getOut().println(masked + "  " + Shown.text(key));
    }
    return 0;
  }
}
