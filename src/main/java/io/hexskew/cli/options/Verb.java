package io.hexskew.cli.options;

import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Model.CommandSpec;

/** The commands that take options. */
enum Verb {
  WHY,
  WATCH,
  BACKFILL,
  SCAN,
  INSPECT,
  PLAN,
  DIFF,
  /** Runs a watch, so it takes every option of that too. */
  ROLLOUT,
  MASK,
  DEMO;

  static Verb of(CommandSpec command) {
    return valueOf(command.name().toUpperCase(Locale.ROOT));
  }

  /** A job file's {@code out} and {@code topic} would mean something else to the others. */
  boolean takesJobFile() {
    return this != PLAN && this != DIFF && this != DEMO;
  }

  List<Option<?>> options() {
    return OptionGroup.everyOption().stream().filter(this::takes).toList();
  }

  private boolean takes(Option<?> option) {
    return option.verbs().contains(this) || (this == ROLLOUT && WATCH.takes(option));
  }
}
