package io.hexskew.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.key.CellFields;
import io.hexskew.key.Degrees;
import io.hexskew.key.Location;
import io.hexskew.key.PlaceFields;
import io.hexskew.key.ValueSample;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.key.format.SchemaCache;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.PlacedBy;
import io.hexskew.model.Placing.Position;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** The fields, headers and positions of sampled records, by column. */
record FieldTable(Map<PlacedBy, Column> columns, Map<Position, Location[]> positions) {
  static final FieldTable EMPTY = new FieldTable(Map.of(), Map.of());

  /** A field that so many records all lack is too rare to place or split them. */
  private static final int LISTED_RECORDS = 24;

  private static final int MOST_FIELDS = 200;
  private static final int MOST_HEADERS = 30;
  private static final int MOST_POSITIONS = 4;

  /** Throws {@link SchemaCache.Pending} while a schema is being looked up. */
  static FieldTable read(
      List<ConsumerRecord<byte[], byte[]>> records, DecodingConfig config, SchemaCache schemas) {
    ValueSample ofKeys = new ValueSample(List.of());
    ValueSample ofValues = new ValueSample(List.of());
    Set<String> headers = new LinkedHashSet<>();
    RecordFields lister = new RecordFields(config, List.of(), schemas);
    for (int i = 0; i < records.size(); i += 1 + records.size() / LISTED_RECORDS) {
      ConsumerRecord<byte[], byte[]> r = records.get(i);
      lister.list(r.topic(), wrap(r.key()), wrap(r.value()), r.headers(), ofKeys, ofValues);
      r.headers().forEach(header -> headers.add(header.key()));
    }
    List<Position> found = positionsIn(ofValues, config.fields());
    List<String> paths =
        Stream.concat(
                found.stream().flatMap(FieldTable::paths),
                Stream.concat(ofKeys.names().stream(), ofValues.names().stream())
                    // Connect's envelope repeats its schema in every record.
                    .filter(path -> !path.startsWith("schema.fields."))
                    .limit(MOST_FIELDS))
            .distinct()
            .toList();
    RecordFields reader = new RecordFields(config, paths, schemas);
    List<String[]> texts =
        records.stream()
            .map(r -> reader.read(r.topic(), wrap(r.key()), wrap(r.value()), r.headers()))
            .toList();

    Map<PlacedBy, Column> columns = new LinkedHashMap<>();
    for (String path : paths) {
      int at = paths.indexOf(path);
      columns.put(
          PlacedBy.ofField(path),
          new Column(texts.size(), row -> texts.get(row)[at].getBytes(UTF_8)));
    }
    for (String name : headers.stream().limit(MOST_HEADERS).toList()) {
      columns.put(
          PlacedBy.ofHeader(name),
          new Column(records.size(), row -> RecordFields.header(records.get(row).headers(), name)));
    }
    Map<Position, Location[]> positions = new LinkedHashMap<>();
    for (Position position : found) {
      int[] at = paths(position).mapToInt(paths::indexOf).toArray();
      positions.put(
          position,
          texts.stream()
              .map(row -> Arrays.stream(at).mapToObj(i -> row[i]).toArray(String[]::new))
              .map(row -> location(row, config.grid()))
              .toArray(Location[]::new));
    }
    return new FieldTable(columns, positions);
  }

  static Stream<String> paths(Position position) {
    return Stream.of(position.cell(), position.lat(), position.lng()).filter(Objects::nonNull);
  }

  /** From the texts at a position's {@link #paths}. */
  static Location location(String[] texts, Grid grid) {
    return texts.length == 1
        ? Location.in(grid, texts[0])
        : Location.at(Degrees.parse(texts[0]), Degrees.parse(texts[1]));
  }

  private static List<Position> positionsIn(ValueSample values, CellFields given) {
    List<Position> found = new ArrayList<>();
    if (given.cell() != null || given.lat() != null) {
      found.add(new Position(given.cell(), given.lat(), given.lng()));
    }
    PlaceFields.pairs(values.names())
        .forEach(pair -> found.add(new Position(null, pair.lat(), pair.lng())));
    PlaceFields.cells(values).forEach(path -> found.add(new Position(path, null, null)));
    return found.stream().distinct().limit(MOST_POSITIONS).toList();
  }

  private static @Nullable ByteBuffer wrap(byte @Nullable [] bytes) {
    return Utils.wrapNullable(bytes);
  }
}
