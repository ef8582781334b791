package io.hexskew.inspect;

import io.hexskew.key.CellFields;
import io.hexskew.key.PlaceFields;
import io.hexskew.key.PlaceFields.Pair;
import io.hexskew.key.Shown;
import io.hexskew.key.ValueSample;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.key.format.SchemaCache;
import io.hexskew.key.format.SchemaText;
import io.hexskew.key.format.ValueDecoder;
import io.hexskew.key.format.ValueReader;
import io.hexskew.key.grid.Cells;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** How the values are encoded, whether they hold a place, and which options would read it. */
final class ValueSurvey {
  private static final int KEPT = 100;

  /** The messages in which feeds put a vehicle on a topic. */
  private static final List<String> GTFS =
      Stream.of("", "#FeedEntity", "#FeedMessage").map(SchemaText.GTFS_REALTIME::concat).toList();

  private final List<Value> kept = new ArrayList<>();
  private final SchemaCache schemas = new SchemaCache(Clock.systemUTC());
  private final Random random = new Random(0);
  private int offered;
  private @Nullable String problem;

  private record Value(ByteBuffer bytes, Headers headers) {}

  /** Keeps a few values, each as likely as any other, since partitions arrive one after another. */
  void add(ConsumerRecord<?, byte[]> record) {
    Value value =
        new Value(
            ByteBuffer.wrap(record.value() == null ? new byte[0] : record.value()),
            record.headers());
    int at = random.nextInt(++offered);
    if (kept.size() < KEPT) {
      kept.add(value);
    } else if (at < KEPT) {
      kept.set(at, value);
    }
  }

  Inspection.Values values(DecodingConfig given) {
    Inspection.Values found = values(given, null);
    if (found.readable() > 0
        || given.valueSchema() != null
        || !found.encodings().containsKey(Inspection.Values.UNKNOWN)) {
      return found;
    }
    return GTFS.stream()
        .map(name -> values(given.with(SchemaText.load(name)), name))
        .filter(other -> other.readable() > 0.5)
        .findFirst()
        .orElse(found);
  }

  private Inspection.Values values(DecodingConfig config, @Nullable String schema) {
    SortedMap<String, Long> encodings = new TreeMap<>();
    ValueSample sample = sample(config, encodings);
    CellFields given = config.fields();
    if (given.cell() != null || given.lat() != null) {
      return new Inspection.Values(
          encodings, schema, given, readable(config), false, List.of(), problem);
    }
    List<DecodingConfig> found =
        candidates(sample, config).map(config::with).filter(each -> readable(each) > 0).toList();
    if (found.isEmpty()) {
      return new Inspection.Values(encodings, schema, null, 0, false, List.of(), problem);
    }
    DecodingConfig best =
        found.stream().max(Comparator.comparingDouble(this::readable)).orElseThrow();
    return new Inspection.Values(
        encodings,
        schema,
        best.fields(),
        readable(best),
        given.resolution() == null && best.fields().cell() == null,
        found.stream()
            .filter(other -> !other.equals(best))
            .map(other -> name(other.fields()))
            .toList(),
        problem);
  }

  private ValueSample sample(DecodingConfig config, SortedMap<String, Long> encodings) {
    ValueSample sample = new ValueSample(List.of());
    ValueDecoder decoder = new ValueDecoder(config, List.of(), schemas);
    for (Value value : kept) {
      boolean read = SchemaCache.awaiting(() -> decoder.read(value.bytes, value.headers) != null);
      problem = problem != null ? problem : decoder.problem();
      if (read && !sample.isFull()) {
        decoder.sampleInto(sample);
      }
      String unread =
          ValueDecoder.namesASchema(value.bytes, value.headers)
              ? Inspection.Values.REGISTERED
              : Inspection.Values.UNKNOWN;
      encodings.merge(
          !value.bytes.hasRemaining() ? "empty" : read ? decoder.encoding() : unread,
          1L,
          Long::sum);
    }
    return sample;
  }

  private static Stream<CellFields> candidates(ValueSample sample, DecodingConfig config) {
    Integer given = config.fields().resolution();
    int resolution = given != null ? given : usualResolution(config);
    Stream<CellFields> cells =
        PlaceFields.cells(sample).stream().map(field -> new CellFields(field, null, null, given));
    Stream<CellFields> positions =
        PlaceFields.positions(sample).stream()
            .map(
                pair ->
                    PlaceFields.isGeoJson(pair)
                        ? new CellFields(null, null, null, resolution)
                        : new CellFields(null, pair.lat(), pair.lng(), resolution));
    return Stream.concat(cells, positions).distinct().limit(10);
  }

  /** Some square kilometres a cell: a city has some hundreds. */
  private static int usualResolution(DecodingConfig config) {
    return switch (config.grid()) {
      case H3 -> 7;
      case S2 -> 12;
      case GEOHASH -> 5;
      case QUADKEY -> 14;
    };
  }

  private double readable(DecodingConfig config) {
    ValueReader reader = new ValueReader(config, schemas);
    long placed =
        kept.stream()
            .map(value -> SchemaCache.awaiting(() -> reader.read(value.bytes, value.headers)))
            .filter(spot -> spot.counted(config.grid(), config.fields().resolution()) != Cells.NONE)
            .count();
    return (double) placed / kept.size();
  }

  private static String name(CellFields fields) {
    if (fields.lat() != null && fields.lng() != null) {
      return new Pair(fields.lat(), fields.lng()).toString();
    }
    return fields.cell() == null ? "a GeoJSON point" : Shown.text(fields.cell());
  }
}
