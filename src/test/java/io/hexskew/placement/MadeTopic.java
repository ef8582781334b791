package io.hexskew.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.key.CellFields;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.key.format.SchemaCache;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/** A topic in memory, with a record every 150 ms. */
final class MadeTopic {
  static final DecodingConfig NO_OPTIONS =
      DecodingConfig.of(new CellFields(null, null, null, null));
  private static final long START = 1_700_000_000_000L;

  private final String name;
  private final List<List<ConsumerRecord<byte[], byte[]>>> logs;
  private int written;

  MadeTopic(int partitions) {
    this("made", partitions);
  }

  MadeTopic(String name, int partitions) {
    this.name = name;
    logs =
        Stream.<List<ConsumerRecord<byte[], byte[]>>>generate(ArrayList::new)
            .limit(partitions)
            .toList();
  }

  /** The timestamp of the next record. */
  long now() {
    return START + 150L * written;
  }

  void add(int partition, @Nullable String key, String value) {
    add(partition, key == null ? null : key.getBytes(UTF_8), value.getBytes(UTF_8), Map.of());
  }

  void add(int partition, byte @Nullable [] key, byte[] value, Map<String, String> headers) {
    RecordHeaders all = new RecordHeaders();
    headers.forEach((header, text) -> all.add(header, text.getBytes(UTF_8)));
    List<ConsumerRecord<byte[], byte[]>> log = logs.get(partition);
    log.add(
        new ConsumerRecord<>(
            name,
            partition,
            log.size(),
            now(),
            TimestampType.CREATE_TIME,
            key == null ? -1 : key.length,
            value.length,
            key,
            value,
            all,
            Optional.empty()));
    written++;
  }

  long[] loads() {
    return logs.stream().mapToLong(List::size).toArray();
  }

  /** The last records of each partition. */
  List<ConsumerRecord<byte[], byte[]>> tail(int each) {
    return logs.stream().flatMap(log -> log.stream().skip(Math.max(0, log.size() - each))).toList();
  }

  PlacementSearch.Result search() {
    return search(NO_OPTIONS);
  }

  PlacementSearch.Result search(DecodingConfig config) {
    return searcher(config).find(tail(200), loads());
  }

  static PlacementSearch searcher(DecodingConfig config) {
    return new PlacementSearch(config, new SchemaCache(Clock.systemUTC()));
  }
}
