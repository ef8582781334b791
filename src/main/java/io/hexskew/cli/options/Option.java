package io.hexskew.cli.options;

import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One option: {@code --name} on the command line, {@code hexskew.name} in a job file or in Flink's
 * configuration.
 *
 * @param label stands for its value in help; empty for a switch
 * @param fallback the default, as a user would type it
 * @param parser throws {@link IllegalArgumentException} saying what it expects
 */
public record Option<T>(
    String name,
    String label,
    Function<String, T> parser,
    @Nullable String fallback,
    boolean repeats,
    Set<Verb> verbs,
    String description) {

  static final String PREFIX = "hexskew.";

  /** The commands that take their options from this table. */
  enum Verb {
    WATCH,
    BACKFILL,
    INSPECT
  }

  public String flag() {
    return "--" + name;
  }

  String key() {
    return PREFIX + name;
  }

  Option<T> orElse(String text) {
    return new Option<>(name, label, parser, text, repeats, verbs, description);
  }

  Option<T> repeating() {
    return new Option<>(name, label, parser, fallback, true, verbs, description);
  }
}
