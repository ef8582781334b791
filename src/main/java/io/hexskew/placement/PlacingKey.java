package io.hexskew.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.key.Location;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.key.format.SchemaCache;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.PlacedBy;
import io.hexskew.model.Placing;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Takes from a record what placed it, to be counted as if it were the key. Not thread-safe. */
public final class PlacingKey {
  private final DecodingConfig config;
  private final PlacedBy by;
  private final boolean inValue;
  private final RecordFields fields;
  private Location location = Location.NOWHERE;

  private PlacingKey(DecodingConfig config, SchemaCache schemas, PlacedBy by, Placing placing) {
    this.config = config;
    this.by = by;
    Placing.Position position = placing.position();
    inValue = position != null;
    List<String> paths =
        by.field() != null
            ? List.of(by.field())
            : position == null ? List.of() : FieldTable.paths(position).toList();
    fields = new RecordFields(config, paths, schemas);
  }

  /** Null where the key itself is what counts. */
  public static @Nullable PlacingKey of(
      Placing placing, DecodingConfig config, SchemaCache schemas) {
    PlacedBy by = placing.placedBy();
    return by != null && placing.replacesKey()
        ? new PlacingKey(config, schemas, by, placing)
        : null;
  }

  /**
   * Null where the record lacks it.
   *
   * @throws SchemaCache.Pending while its schema is being looked up
   */
  public @Nullable ByteBuffer read(
      String topic, @Nullable ByteBuffer key, @Nullable ByteBuffer value, Headers headers) {
    Integer resolution = by.resolution();
    if (by.header() != null) {
      return Utils.wrapNullable(RecordFields.header(headers, by.header()));
    }
    if (resolution == null) {
      return text(fields.read(topic, key, value, headers)[0]);
    }
    location =
        inValue
            ? FieldTable.location(fields.read(topic, key, value, headers), config.grid())
            : Location.in(config.keys().cellOf(key));
    long cell = location.counted(config.grid(), resolution);
    return cell == Cells.NONE ? null : text(Cells.text(cell));
  }

  /** The same for a sampled record. Waits for its schema. */
  public byte @Nullable [] of(ConsumerRecord<byte[], byte[]> record) {
    ByteBuffer key = Utils.wrapNullable(record.key());
    ByteBuffer value = Utils.wrapNullable(record.value());
    return SchemaCache.awaiting(
            () -> Optional.ofNullable(read(record.topic(), key, value, record.headers())))
        .map(Utils::toArray)
        .orElse(null);
  }

  /** Where the last record is, if its cell placed it. */
  public Location location() {
    return location;
  }

  private static @Nullable ByteBuffer text(String text) {
    return text.isEmpty() ? null : ByteBuffer.wrap(text.getBytes(UTF_8));
  }
}
