package io.hexskew.fileimport;

import io.hexskew.key.ValueSample;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields in which a dump of a topic, from kcat or a web console, describes each record. */
record DumpColumns(
    String partition, @Nullable String key, @Nullable String value, @Nullable String topic) {
  /** Below 100,000, the most that {@code --partitions} takes. */
  static final Pattern PARTITION = Pattern.compile("\\d{1,5}");

  /** Null unless there is a partition, and an offset or a key that shows it to be Kafka's. */
  static @Nullable DumpColumns find(ValueSample sample) {
    String partition = named(sample, "partition", "partitionid");
    String key = named(sample, "key");
    if (partition == null
        || !sample.mostly(partition, value -> PARTITION.matcher(ValueSample.whole(value)).matches())
        || (key == null && named(sample, "offset") == null)) {
      return null;
    }
    return new DumpColumns(
        partition, key, named(sample, "payload", "value"), named(sample, "topic"));
  }

  Stream<String> fields() {
    return Stream.of(partition, key, value, topic).filter(Objects::nonNull);
  }

  private static @Nullable String named(ValueSample sample, String... plain) {
    return sample.names().stream()
        .filter(name -> List.of(plain).contains(ValueSample.plain(name)))
        .findFirst()
        .orElse(null);
  }
}
