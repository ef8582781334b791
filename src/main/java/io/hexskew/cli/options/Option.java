package io.hexskew.cli.options;

import io.hexskew.model.InputException;
import java.nio.file.InvalidPathException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One option: {@code --name} on the command line, {@code hexskew.name} in a job file or in Flink's
 * configuration. Two may share a name where no command takes both.
 *
 * @param label stands for its value in help; empty for a switch
 * @param parser throws {@link IllegalArgumentException} saying what it expects
 * @param fallback the default, as a user would type it
 * @param exceptions the commands whose default is another
 * @param overridable whether an entry of {@code hexskew.overrides} may name it
 */
public record Option<T>(
    String name,
    String label,
    Function<String, T> parser,
    @Nullable String fallback,
    Map<Verb, String> exceptions,
    boolean repeats,
    boolean overridable,
    Set<Verb> verbs,
    String description) {

  static final String PREFIX = "hexskew.";

  static <T> Option<T> of(String name, String label, Function<String, T> parser) {
    return new Option<>(name, label, parser, null, Map.of(), false, false, Set.of(), "");
  }

  /** A switch, which is off unless it is named. */
  static Option<Boolean> toggle(String name) {
    return of(name, "", Parsers::truth).orElse("false");
  }

  public String flag() {
    return "--" + name;
  }

  String key() {
    return PREFIX + name;
  }

  Option<T> orElse(String text) {
    return new Option<>(
        name, label, parser, text, exceptions, repeats, overridable, verbs, description);
  }

  Option<T> orElseIn(Verb command, String text) {
    Map<Verb, String> all = new EnumMap<>(Map.of(command, text));
    all.putAll(exceptions);
    return new Option<>(
        name, label, parser, fallback, all, repeats, overridable, verbs, description);
  }

  @Nullable String fallbackIn(Verb command) {
    return exceptions.getOrDefault(command, fallback);
  }

  Option<T> repeating() {
    return new Option<>(
        name, label, parser, fallback, exceptions, true, overridable, verbs, description);
  }

  Option<T> perTopic() {
    return new Option<>(
        name, label, parser, fallback, exceptions, repeats, true, verbs, description);
  }

  Option<T> takenBy(Verb... commands) {
    return new Option<>(
        name,
        label,
        parser,
        fallback,
        exceptions,
        repeats,
        overridable,
        Set.of(commands),
        description);
  }

  Option<T> describedAs(String text) {
    return new Option<>(
        name, label, parser, fallback, exceptions, repeats, overridable, verbs, text);
  }

  List<T> defaults() {
    return fallback == null ? List.of() : List.of(parse(fallback));
  }

  List<T> parse(List<String> texts) {
    List<T> values = texts.stream().distinct().map(this::parse).distinct().toList();
    if (values.size() > 1 && !repeats) {
      throw new InputException(key() + " takes one value, not a list.");
    }
    return values;
  }

  private T parse(String text) {
    try {
      return parser.apply(text);
    } catch (InvalidPathException e) {
      throw new InputException(flag() + " takes a path: " + e.getReason() + ".");
    } catch (IllegalArgumentException e) {
      throw new InputException(flag() + " takes " + e.getMessage() + ", not \"" + text + "\".");
    }
  }
}
