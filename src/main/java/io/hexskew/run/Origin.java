package io.hexskew.run;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A run's {@code origin.json}: how its records were read, so that a page can give whole commands.
 *
 * @param flags by name without the dashes, as the user typed them; a switch has no value
 */
public record Origin(SortedMap<String, List<String>> flags) {
  /** Of a run that an earlier release wrote. */
  public static final Origin UNKNOWN = new Origin(new TreeMap<>());

  private static final List<String> SOURCES =
      List.of("bootstrap-servers", "kafka-config", "config", "file");

  /** Refuses a file that lacks its flags. */
  public Origin {
    requireNonNull(flags);
  }

  public boolean isFiles() {
    return flags.containsKey("file");
  }

  /** The words that name the brokers or the files; none where that is not known. */
  public List<String> arguments() {
    return SOURCES.stream().flatMap(this::words).toList();
  }

  /** The words of all other flags. */
  public List<String> options() {
    return flags.keySet().stream()
        .filter(name -> !SOURCES.contains(name))
        .flatMap(this::words)
        .toList();
  }

  public Origin with(String flag, String value) {
    SortedMap<String, List<String>> changed = new TreeMap<>(flags);
    changed.put(flag, List.of(value));
    return new Origin(changed);
  }

  private Stream<String> words(String name) {
    List<String> values = flags.get(name);
    if (values == null) {
      return Stream.of();
    }
    return values.isEmpty()
        ? Stream.of("--" + name)
        : values.stream().flatMap(value -> Stream.of("--" + name, value));
  }
}
