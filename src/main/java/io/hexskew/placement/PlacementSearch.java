package io.hexskew.placement;

import io.hexskew.key.Location;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.key.format.KeyDecoder;
import io.hexskew.key.format.SchemaCache;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import io.hexskew.model.PlacedBy;
import io.hexskew.model.Placing;
import io.hexskew.model.Placing.Kind;
import io.hexskew.model.Placing.Position;
import io.hexskew.model.SplitBy;
import io.hexskew.place.Places;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.routing.internal.RoutingTable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Says what placed a topic's sampled records, and what would split its hot key. Values are decoded
 * only where the keys do not explain the partitions, one is hot, or they are cells.
 */
public record PlacementSearch(DecodingConfig config, SchemaCache schemas) {
  /** Keys place nothing where this share of the records is off their key's main partition. */
  private static final double SCATTERED = 0.4;

  /**
   * @param top null where nothing is known to place the records
   * @param secondPartitioner that of the other clients, where they are mixed
   * @param maySplit a partition is hot, and a field looks as if more records could show it to split
   *     the key
   */
  public record Result(
      Placing placing, @Nullable Top top, @Nullable String secondPartitioner, boolean maySplit) {
    static Result of(Placing placing, @Nullable Top top) {
      return new Result(placing, top, null, false);
    }

    public Result with(Placing other) {
      return new Result(other, top, secondPartitioner, maySplit);
    }
  }

  /**
   * The busiest key, or the busiest value of what takes its role.
   *
   * @param key masked if keys are
   * @param share of the topic's records
   * @param cell {@link Cells#NONE} unless it is one
   */
  public record Top(String key, double share, double shareOfPartition, int partition, long cell) {
    /** Where the cell is, in words. This searches the gazetteer. */
    public @Nullable String place() {
      return cell == Cells.NONE ? null : Places.of(cell);
    }
  }

  /** The same where no routing table can be read. */
  public Result find(List<ConsumerRecord<byte[], byte[]>> records, long[] loads) {
    return find(records, loads, Optional::empty);
  }

  /**
   * @param records each partition's in the order of their offsets
   * @param loads the records of every partition, sampled or not, over one span of time
   * @param published the topic's routing table, asked for only if no hash explains every record
   */
  public Result find(
      List<ConsumerRecord<byte[], byte[]>> records,
      long[] loads,
      Supplier<Optional<RoutingTable>> published) {
    Rows rows = new Rows(records, loads);
    return rows.size() == 0
        ? Result.of(Placing.UNKNOWN, null)
        : new Search(this, rows).run(published);
  }

  /** A registry that fails leaves the fields unknown, and the rest as it is. */
  private FieldTable fieldsOf(Rows rows) {
    try {
      return SchemaCache.awaiting(() -> FieldTable.read(rows.records(), config, schemas));
    } catch (InputException | FailureException noSchemas) {
      return FieldTable.EMPTY;
    }
  }

  private static final class Search {
    private final PlacementSearch owner;
    private final Rows rows;
    private final Column keys;
    private @Nullable FieldTable fields;

    Search(PlacementSearch owner, Rows rows) {
      this.owner = owner;
      this.rows = rows;
      keys =
          new Column(
              rows.size(),
              row -> rows.records().get(row).key(),
              key -> owner.config.keys().cellOf(ByteBuffer.wrap(key)));
    }

    Result run(Supplier<Optional<RoutingTable>> published) {
      if (rows.records().get(0).topic().equals(RecordFields.OFFSETS_TOPIC)) {
        PlacedBy group = PlacedBy.ofField(RecordFields.GROUP);
        Column groups = fields().columns().get(group);
        return Result.of(Placing.byGroup(group), groups == null ? null : top(groups));
      }
      KeyPlacement byKey = new KeyPlacement(rows, keys);
      KeyPlacement.Found known = byKey.find(published).orElse(null);
      boolean mostlyKeyed = 2 * rows.weightOf(keys::has) >= rows.weightOf(row -> true);
      if (known != null && mostlyKeyed) {
        return described(known.placing().withPosition(positionOfKeys()), keys, known.second());
      }
      double scattered = byKey.scattered();
      PlacingField.Found field =
          PlacingField.find(rows, keys, scattered < SCATTERED, fields(), owner.config.grid())
              .orElse(null);
      if (field != null) {
        return described(field.placing(), field.column(), null);
      }
      if (known != null) {
        return described(known.placing(), keys, known.second());
      }
      if (!mostlyKeyed || scattered >= SCATTERED) {
        return Result.of(Placing.of(mostlyKeyed ? Kind.NOTHING : Kind.NO_KEYS), null);
      }
      // Keys of one record each are on one partition however they were placed.
      return 2 * keys.filled() >= 3 * keys.distinct()
          ? described(Placing.byKey(null, null).withPosition(positionOfKeys()), keys, null)
          : Result.of(Placing.UNKNOWN, null);
    }

    /** The position in the values that lies in the key's cell, and is finer than it. */
    private @Nullable Position positionOfKeys() {
      int[] inCells =
          rows.all().filter(row -> keys.has(row) && cellOfKey(row) != Cells.NONE).toArray();
      if (2 * inCells.length <= rows.size()) {
        return null;
      }
      return fields().positions().entrySet().stream()
          .filter(
              position ->
                  2 * IntStream.of(inCells).filter(row -> refines(position.getValue(), row)).count()
                      > inCells.length)
          .map(Map.Entry::getKey)
          .findFirst()
          .orElse(null);
    }

    private long cellOfKey(int row) {
      return keys.cell(keys.at(row));
    }

    private boolean refines(Location[] locations, int row) {
      long cell = cellOfKey(row);
      return locations[row].counted(owner.config.grid(), Cells.resolution(cell)) == cell
          && locations[row].finest(cell) != Cells.NONE;
    }

    private Result described(Placing placing, Column placer, @Nullable String second) {
      Top top = top(placer);
      SplitBy split = isHot(top.share()) ? split(placing, placer) : null;
      boolean maySplit =
          split == null
              && IntStream.range(0, rows.partitions()).anyMatch(p -> isHot(rows.share(p)))
              && SplittingField.isPromising(fields());
      return new Result(placing.withSplit(split, top.partition()), top, second, maySplit);
    }

    private boolean isHot(double share) {
      return share * rows.partitions() > SplittingField.EVEN_ENOUGH;
    }

    private @Nullable SplitBy split(Placing placing, Column placer) {
      KnownPartitioner hash =
          placing.partitioner() == null
              ? KnownPartitioner.MURMUR2
              : KnownPartitioner.named(placing.partitioner());
      return new SplittingField(rows, placer, busiest(placer), hash).find(fields()).orElse(null);
    }

    private int busiest(Column column) {
      double[] shares = rows.shares(column);
      return IntStream.range(0, shares.length)
          .boxed()
          .max(Comparator.comparingDouble(value -> shares[value]))
          .orElseThrow();
    }

    private String text(Column column, int value) {
      KeyDecoder decoder = new KeyDecoder(owner.config, owner.schemas);
      if (column != keys) {
        return decoder.key(column.value(value)).text();
      }
      int row = rows.all().filter(each -> keys.at(each) == value).findFirst().orElseThrow();
      return decoder.text(keys.value(value), rows.records().get(row).headers());
    }

    private Top top(Column column) {
      int value = busiest(column);
      double[] on = new double[rows.partitions()];
      rows.all()
          .filter(row -> column.at(row) == value)
          .forEach(row -> on[rows.partition(row)] += rows.weight(row));
      int partition =
          IntStream.range(0, on.length).reduce(0, (best, p) -> on[p] > on[best] ? p : best);
      long cell = column.cell(value);
      return new Top(
          cell == Cells.NONE ? text(column, value) : Cells.text(cell),
          Arrays.stream(on).sum(),
          on[partition] / rows.share(partition),
          partition,
          cell);
    }

    private FieldTable fields() {
      if (fields == null) {
        fields = owner.fieldsOf(rows);
      }
      return fields;
    }
  }
}
