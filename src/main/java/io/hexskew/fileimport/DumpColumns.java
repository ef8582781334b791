package io.hexskew.fileimport;

import io.hexskew.key.ValueSample;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The fields in which a dump of a topic, from kcat or a web console, describes each record. */
record DumpColumns(
    String partition, @Nullable String key, @Nullable String value, @Nullable String topic) {
  /** Below 100,000, the most that {@code --partitions} takes. */
  static final Pattern PARTITION = Pattern.compile("\\d{1,5}");

  /** Null unless there is a partition, and an offset or a key that shows it to be Kafka's. */
  static @Nullable DumpColumns find(ValueSample sample) {
    String partition = named(sample, "partition", "partitionid");
    String key = content(sample, "key");
    if (partition == null
        || !sample.mostly(partition, value -> PARTITION.matcher(ValueSample.whole(value)).matches())
        || (key == null && named(sample, "offset") == null)) {
      return null;
    }
    return new DumpColumns(
        partition, key, content(sample, "payload", "value"), named(sample, "topic"));
  }

  Stream<String> fields() {
    return Stream.of(partition, key, value, topic).filter(Objects::nonNull);
  }

  /** A key or a value may be an object, and Redpanda Console wraps each in one of its own. */
  private static @Nullable String content(ValueSample sample, String... plain) {
    String whole = named(sample, plain);
    if (whole != null && !sample.values(whole).isEmpty()) {
      return whole;
    }
    return sample.names().stream()
        .map(name -> StringUtils.substringBefore(name, '.'))
        .filter(name -> List.of(plain).contains(ValueSample.plain(name)))
        .map(name -> isWrapper(sample, name) ? name + ".payload" : name)
        .findFirst()
        .orElse(null);
  }

  private static boolean isWrapper(ValueSample sample, String name) {
    return sample.names().contains(name + ".encoding") && has(sample, name + ".payload");
  }

  /** Whether a path leads to a field, or to an object that has some. */
  static boolean has(ValueSample sample, String path) {
    return sample.names().stream().anyMatch(name -> (name + ".").startsWith(path + "."));
  }

  private static @Nullable String named(ValueSample sample, String... plain) {
    return sample.names().stream()
        .filter(name -> List.of(plain).contains(ValueSample.plain(name)))
        .findFirst()
        .orElse(null);
  }
}
