package io.hexskew.cli.options;

import io.hexskew.kafka.ClientFile;
import io.hexskew.kafka.KafkaAccess;
import io.hexskew.key.CellFields;
import io.hexskew.launch.FlinkHost;
import io.hexskew.model.InputException;
import io.hexskew.model.Rule;
import io.hexskew.model.Tumbling;
import io.hexskew.routing.RoutingTable;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.kafka.clients.CommonClientConfigs;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;

/** The options in force for a command: flags over the job file over Flink's configuration. */
public final class Settings {
  private final Map<Option<?>, List<String>> given = new HashMap<>();
  private final Configuration flink = new Configuration();

  private Settings() {}

  public static Settings of(CommandSpec command) {
    return of(command, FlinkHost.configuration());
  }

  public static Settings of(CommandSpec command, ReadableConfig cluster) {
    Settings settings = new Settings();
    Map<String, List<String>> texts = new HashMap<>();
    for (String key : cluster.toMap().keySet()) {
      if (key.startsWith(Option.PREFIX)) {
        texts.put(
            known(key, "Flink's configuration"),
            cluster.get(ConfigOptions.key(key).stringType().asList().noDefaultValue()));
      }
    }
    Path file = command.findOption(Flags.CONFIG).getValue();
    if (file != null) {
      JobFile.read(file)
          .forEach(
              (key, values) -> {
                if (key.startsWith(Option.PREFIX) || !key.contains(".")) {
                  texts.put(known(key, file.toString()), values);
                } else {
                  settings.flink.setString(key, String.join(";", values));
                }
              });
    }
    texts.putAll(Flags.given(command));
    // One job file may serve several commands; each takes the options that are its own.
    for (Option<?> option : Flags.optionsOf(command)) {
      if (texts.containsKey(option.name())) {
        settings.given.put(option, texts.get(option.name()));
        settings.check(option);
      }
    }
    return settings;
  }

  /** Whether the user named the option, rather than leaving it at its default. */
  public boolean has(Option<?> option) {
    return given.containsKey(option);
  }

  public <T> List<T> all(Option<T> option) {
    List<String> texts =
        given.getOrDefault(
            option, option.fallback() == null ? List.of() : List.of(option.fallback()));
    return texts.stream().map(text -> parse(option, text)).distinct().toList();
  }

  public <T> @Nullable T find(Option<T> option) {
    List<T> values = all(option);
    return values.isEmpty() ? null : values.get(0);
  }

  /** The value of an option that has a default or is required. */
  public <T> T get(Option<T> option) {
    return required(option).get(0);
  }

  public <T> List<T> required(Option<T> option) {
    List<T> values = all(option);
    if (values.isEmpty()) {
      throw new InputException("Missing " + option.flag() + " " + option.label() + ".");
    }
    return values;
  }

  /** The job file's settings for Flink itself. */
  public Configuration flink() {
    return new Configuration(flink);
  }

  public Tumbling windows() {
    return Tumbling.of(get(Options.WINDOW));
  }

  public Rule rule() {
    return new Rule(
        get(Options.THRESHOLD),
        get(Options.RATIO_THRESHOLD),
        get(Options.CONSECUTIVE),
        get(Options.CLEAR_FACTOR),
        find(Options.MIN_EVENTS),
        get(Options.QUIET_TIMEOUT),
        get(Options.REQUIRE_LAG),
        get(Options.LASTING_SPAN),
        get(Options.LASTING_RATIO));
  }

  public CellFields fields() {
    CellFields fields =
        new CellFields(
            find(Options.CELL_FIELD),
            find(Options.LAT_FIELD),
            find(Options.LNG_FIELD),
            find(Options.RESOLUTION));
    fields.validate();
    return fields;
  }

  public @Nullable RoutingTable routing() {
    return has(Options.ROUTING) ? RoutingTable.load(get(Options.ROUTING)) : null;
  }

  public KafkaAccess kafka() {
    Map<String, String> properties =
        new HashMap<>(
            has(Options.KAFKA_CONFIG) ? ClientFile.read(get(Options.KAFKA_CONFIG)) : Map.of());
    if (has(Options.BOOTSTRAP_SERVERS)
        || !properties.containsKey(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG)) {
      properties.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, get(Options.BOOTSTRAP_SERVERS));
    }
    return new KafkaAccess(properties);
  }

  private void check(Option<?> option) {
    if (all(option).size() > 1 && !option.repeats()) {
      throw new InputException(option.key() + " takes one value, not a list.");
    }
  }

  private static <T> T parse(Option<T> option, String text) {
    try {
      return option.parser().apply(text);
    } catch (InvalidPathException e) {
      throw new InputException(option.flag() + " takes a path: " + e.getReason() + ".");
    } catch (IllegalArgumentException e) {
      throw new InputException(
          option.flag() + " takes " + e.getMessage() + ", not \"" + text + "\".");
    }
  }

  /** The name of the option that a key stands for. */
  private static String known(String key, String where) {
    for (Option<?> option : Options.all()) {
      if (option.key().equals(key)) {
        return option.name();
      }
      if (option.name().equals(key)) {
        throw new InputException("Write " + key + " as " + option.key() + " in " + where + ".");
      }
    }
    throw new InputException(
        "Unknown option " + key + " in " + where + ". docs/options.md lists them all.");
  }
}
