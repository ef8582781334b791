package io.hexskew.routing;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.jspecify.annotations.Nullable;

/** The {@code hexskew.routing.*} settings of a producer or consumer. */
record PluginConfig(
    @Nullable String file, @Nullable String follow, Set<String> topics, Duration timeout) {

  private static final ConfigDef SETTINGS =
      new ConfigDef()
          .define(
              CellPartitioner.FILE, ConfigDef.Type.STRING, null, Importance.HIGH, "A routing.json.")
          .define(
              CellPartitioner.FOLLOW,
              ConfigDef.Type.STRING,
              null,
              new ConfigDef.NonEmptyString(),
              Importance.HIGH,
              "The routing topic.")
          .define(
              CellPartitioner.TOPICS,
              ConfigDef.Type.LIST,
              "",
              Importance.MEDIUM,
              "The topics that tables apply to; all if empty.")
          .define(
              CellPartitioner.TIMEOUT,
              ConfigDef.Type.INT,
              30_000,
              ConfigDef.Range.atLeast(1),
              Importance.LOW,
              "How long reading the routing topic may take at the start.");

  static PluginConfig of(Map<String, ?> configs) {
    Map<String, Object> settings = SETTINGS.parse(configs);
    return new PluginConfig(
        (String) settings.get(CellPartitioner.FILE),
        (String) settings.get(CellPartitioner.FOLLOW),
        ((List<?>) requireNonNull(settings.get(CellPartitioner.TOPICS)))
            .stream().map(String::valueOf).collect(Collectors.toUnmodifiableSet()),
        Duration.ofMillis((int) requireNonNull(settings.get(CellPartitioner.TIMEOUT))));
  }
}
