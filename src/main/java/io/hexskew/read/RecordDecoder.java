package io.hexskew.read;

import io.hexskew.count.KeyTrials;
import io.hexskew.count.RecordBuffer;
import io.hexskew.count.Timestamps;
import io.hexskew.count.ValueFacts;
import io.hexskew.count.WindowSample;
import io.hexskew.key.CellFields;
import io.hexskew.key.CountedKey;
import io.hexskew.key.KeySpace;
import io.hexskew.key.Location;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.key.format.KeyDecoder;
import io.hexskew.key.format.SchemaCache;
import io.hexskew.key.format.ValueReader;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.Placing;
import io.hexskew.model.Scope;
import io.hexskew.placement.PlacingKey;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.routing.internal.RoutingTable;
import java.nio.ByteBuffer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Takes from one topic's records what counting needs. This is the hot path. */
public final class RecordDecoder {
  private final DecodingConfig config;
  private final KeySpace keys;
  private final KeyDecoder keyDecoder;
  private final @Nullable ValueReader values;
  private final @Nullable RoutingTable routing;
  private final KeyTrials trials;

  /** Present where something else than the key placed the records, and counts in its place. */
  private final @Nullable PlacingKey placer;

  private final int finerSample;

  /** On a topic of cells a position never stands in for a broken key. */
  private final boolean ofCells;

  /** Otherwise the value of a record on a topic of cells is read only for the finer sample. */
  private final boolean needsEveryValue;

  /** Otherwise nothing is needed of a key that holds a cell but that cell. */
  private final boolean needsEveryKey;

  public RecordDecoder(
      DecodingConfig config, SchemaCache schemas, @Nullable RoutingTable routing, Scope scope) {
    this(config, schemas, routing, scope, scope.finerSample());
  }

  private RecordDecoder(
      DecodingConfig config,
      SchemaCache schemas,
      @Nullable RoutingTable routing,
      Scope scope,
      int finerSample) {
    this.config = config;
    this.routing = routing;
    keys = config.keys();
    keyDecoder = new KeyDecoder(config, schemas);
    Placing placing = scope.placing();
    placer = PlacingKey.of(placing, config, schemas);
    DecodingConfig reading = placer == null ? located(config, placing) : config;
    values = reading.readsValues() ? new ValueReader(reading, schemas) : null;
    Scope.Keying keying = scope.keys();
    KnownPartitioner partitioner =
        keying != null && keying.explained() >= Scope.Keying.CONVINCING
            ? KnownPartitioner.named(keying.partitioner())
            : KnownPartitioner.MURMUR2;
    trials = new KeyTrials(config.tryKeys(), partitioner, scope.partitions());
    this.finerSample = finerSample;
    ofCells = keying != null && !keying.form().equals(Scope.Keying.OPAQUE);
    needsEveryValue =
        !config.tryKeys().isEmpty()
            || (routing != null && routing.keyResolution() > routing.resolution());
    needsEveryKey = routing != null || !config.tryKeys().isEmpty();
  }

  /** For a sample, which has about as many records counted in finer cells as a whole read has. */
  public static RecordDecoder ofSample(DecodingConfig config, SchemaCache schemas, Scope scope) {
    int oneIn = (int) Math.ceil(WindowSample.USUAL_SHARE * scope.finerSample());
    return new RecordDecoder(config, schemas, null, scope, oneIn);
  }

  /** Adds nothing where it throws, as it does while a schema is looked up. */
  public void decode(ConsumerRecord<ByteBuffer, ByteBuffer> record, RecordBuffer into) {
    decode(record, ownCell(record.key()), record.key(), into);
  }

  DecodedKey key(ByteBuffer bytes) {
    long cell = ownCell(bytes);
    return new DecodedKey(cell, cell == Cells.NONE || needsEveryKey ? bytes : null);
  }

  /** The same as {@link #decode}, for a record whose key has been through {@link #key}. */
  void decodeRest(ConsumerRecord<DecodedKey, ByteBuffer> record, RecordBuffer into) {
    DecodedKey key = record.key();
    if (key == null) {
      decode(record, Cells.NONE, null, into);
    } else if (key.bytes() != null || ValueFacts.weight(record.offset(), finerSample) > 0) {
      decode(record, key.cell(), key.bytes(), into);
    } else {
      add(record, key.cell(), record.partition(), into);
    }
  }

  private void decode(
      ConsumerRecord<?, ByteBuffer> record,
      long ownCell,
      @Nullable ByteBuffer ownKey,
      RecordBuffer into) {
    ByteBuffer key =
        placer == null
            ? ownKey
            : placer.read(record.topic(), ownKey, record.value(), record.headers());
    long cell = placer == null ? ownCell : keys.cellOf(key);
    Location location = Location.NOWHERE;
    ValueFacts facts = null;
    if (values != null) {
      // By the offset, so that every run picks the same records.
      int weight = ValueFacts.weight(record.offset(), finerSample);
      boolean locates = cell == Cells.NONE && !ofCells;
      if (locates || weight > 0 || needsEveryValue) {
        location = values.read(record.value(), record.headers());
        KeyTrials.Outcome tried =
            trials.isEmpty() ? null : trials.place(Utils.toNullableArray(key), values.tryKeys());
        long place =
            locates ? location.counted(keys.grid(), config.fields().resolution()) : Cells.NONE;
        facts = ValueFacts.of(cell, place, location, weight, tried);
      }
    }
    CountedKey opaque =
        cell == Cells.NONE && key != null && key.hasRemaining()
            ? placer == null
                ? keyDecoder.key(Utils.toArray(key), record.headers())
                : keyDecoder.key(Utils.toArray(key))
            : null;
    if (facts == null && placer != null && cell != Cells.NONE) {
      int weight = ValueFacts.weight(record.offset(), finerSample);
      facts = weight == 0 ? null : ValueFacts.of(cell, Cells.NONE, placer.location(), weight, null);
    }
    int partition =
        routing == null ? record.partition() : shadowPartition(record, ownKey, location, routing);
    add(record, cell, partition, into);
    if (opaque != null) {
      into.keyLast(opaque);
    }
    if (facts != null) {
      into.describeLast(facts);
    }
  }

  /** None where something else counts in the key's place. */
  private long ownCell(@Nullable ByteBuffer key) {
    return placer == null ? keys.cellOf(key) : Cells.NONE;
  }

  private static void add(
      ConsumerRecord<?, ?> record, long cell, int partition, RecordBuffer into) {
    into.add(
        record.offset(), Timestamps.millis(record.timestamp()), cell, bytes(record), partition);
  }

  static int bytes(ConsumerRecord<?, ?> record) {
    return Math.max(0, record.serializedKeySize()) + Math.max(0, record.serializedValueSize());
  }

  /** With the position that was found in the values, unless the user named one. */
  private static DecodingConfig located(DecodingConfig config, Placing placing) {
    Placing.Position found = placing.position();
    return found == null || !config.fields().isEmpty()
        ? config
        : config.with(
            new CellFields(found.cell(), found.lat(), found.lng(), config.grid().maxResolution()));
  }

  /** A table leaves records without a key to the producer, which spreads them as it did. */
  private int shadowPartition(
      ConsumerRecord<?, ByteBuffer> record,
      @Nullable ByteBuffer ownKey,
      Location location,
      RoutingTable table) {
    if (ownKey == null) {
      return record.partition() % table.partitions();
    }
    byte[] key = location.refine(keys, Utils.toArray(ownKey), table.keyResolution());
    return table.partition(key, Utils.toNullableArray(record.value()));
  }
}
