package io.hexskew.flink.source;

import io.hexskew.count.RecordBuffer;
import io.hexskew.count.Timestamps;
import io.hexskew.key.Spot;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.key.format.SchemaCache;
import io.hexskew.key.format.ValueReader;
import io.hexskew.key.grid.Cells;
import io.hexskew.routing.RoutingTable;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Takes from one topic's records what counting needs. This is the hot path: it copies nothing. */
final class RecordDecoder {
  private final @Nullable ValueReader values;
  private final DecodingConfig config;
  private final @Nullable RoutingTable routing;
  private final int finerSample;

  RecordDecoder(
      DecodingConfig config, SchemaCache schemas, @Nullable RoutingTable routing, int finerSample) {
    this.routing = routing;
    this.finerSample = finerSample;
    this.config = config;
    values = config.readsValues() ? new ValueReader(config, schemas) : null;
  }

  void decode(ConsumerRecord<ByteBuffer, ByteBuffer> record, RecordBuffer into) {
    int partition = routing == null ? record.partition() : shadowPartition(record, routing);
    Spot spot = values == null ? Spot.NOWHERE : values.read(record.value(), record.headers());
    long cell =
        values == null
            ? config.keys().cellOf(record.key())
            : spot.counted(config.grid(), config.fields().resolution());
    int bytes = Math.max(0, record.serializedKeySize()) + Math.max(0, record.serializedValueSize());
    into.add(record.offset(), Timestamps.millis(record.timestamp()), cell, bytes, partition);
    if (values != null && cell != Cells.NONE && isSampled(record.offset())) {
      into.addFiner(
          IntStream.of(1, 2)
              .mapToLong(steps -> spot.finer(config.fields().resolution(), steps))
              .filter(finer -> finer != Cells.NONE)
              .toArray());
    }
  }

  /** A table leaves records without a key to the producer, which spreads them as it did. */
  private static int shadowPartition(
      ConsumerRecord<ByteBuffer, ByteBuffer> record, RoutingTable table) {
    return record.key() == null
        ? record.partition() % table.partitions()
        : table.partition(
            Utils.toNullableArray(record.key()), Utils.toNullableArray(record.value()));
  }

  /** Chosen by a hash of the offset, so that every run picks the same records. */
  private boolean isSampled(long offset) {
    return finerSample > 0 && (((offset * 0x9E3779B97F4A7C15L) >>> 32) * finerSample) >>> 32 == 0;
  }
}
