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
final class PluginConfig {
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

  final @Nullable String file;
  final @Nullable String follow;
  final Set<String> topics;
  final Duration timeout;

  PluginConfig(Map<String, ?> configs) {
    Map<String, Object> settings = SETTINGS.parse(configs);
    file = (String) settings.get(CellPartitioner.FILE);
    follow = (String) settings.get(CellPartitioner.FOLLOW);
    topics =
        ((List<?>) requireNonNull(settings.get(CellPartitioner.TOPICS)))
            .stream().map(String::valueOf).collect(Collectors.toUnmodifiableSet());
    timeout = Duration.ofMillis((int) requireNonNull(settings.get(CellPartitioner.TIMEOUT)));
  }
}
