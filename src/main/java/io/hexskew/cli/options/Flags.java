package io.hexskew.cli.options;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Gives a command its flags from the declared options, and reads them back as text. */
public final class Flags implements IModelTransformer {
  public static final String CONFIG = "--config";

  @Override
  public CommandSpec transform(CommandSpec command) {
    if (Verb.of(command).takesJobFile()) {
      command.addOption(
          OptionSpec.builder(CONFIG)
              .paramLabel("FILE")
              .type(Path.class)
              .description(
                  "A YAML job file of hexskew.* options and Flink settings. Flags win over it.")
              .build());
    }
    Verb.of(command).options().forEach(option -> command.addOption(flag(option, Verb.of(command))));
    return command;
  }

  /** The values of the flags that were given, by option name. */
  static Map<String, List<String>> given(CommandSpec command) {
    Map<String, List<String>> given = new HashMap<>();
    for (Option<?> option : Verb.of(command).options()) {
      List<String> values = command.findOption(option.flag()).stringValues();
      if (!values.isEmpty()) {
        given.put(
            option.name(),
            option.label().isEmpty()
                ? List.of(String.valueOf(command.findOption(option.flag()).<Boolean>getValue()))
                : values);
      }
    }
    return given;
  }

  private static OptionSpec flag(Option<?> option, Verb command) {
    String fallback = option.fallbackIn(command);
    boolean isSwitch = option.label().isEmpty();
    String help =
        option.description().replace("`", "")
            + (option.repeats() ? " Repeats." : "")
            + (fallback == null || isSwitch ? "" : " Default: " + fallback + ".");
    OptionSpec.Builder flag =
        OptionSpec.builder(option.flag()).description(help.replace("%", "%%"));
    if (isSwitch) {
      return flag.type(boolean.class).build();
    }
    return flag.paramLabel(option.label())
        // A shell expands *.csv to several words.
        .arity(option.repeats() && option.label().equals("FILE") ? "1..*" : "1")
        .type(option.repeats() ? String[].class : String.class)
        .build();
  }
}
