package io.hexskew.fileimport;

import static java.util.Objects.requireNonNullElse;

import io.hexskew.count.KeyTrials;
import io.hexskew.key.KeySpace;
import io.hexskew.key.Location;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.InputException;
import io.hexskew.model.Scope;
import io.hexskew.model.Words;
import io.hexskew.placement.KeySample;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.routing.internal.RoutingTable;
import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each row its partition: the one that a dump records, or a simulated producer's. */
final class RowPlacement {
  private static final int SAMPLE = 5_000;

  private final SimulatedProducer producer;
  private final boolean recorded;
  private final boolean masked;
  private final KeySpace keys;
  private final KnownPartitioner partitioner;
  private final List<KeySample.Sampled> sample = new ArrayList<>();

  /** The least key with a cell, so that the example does not depend on the order of the rows. */
  private KeySample.@Nullable Sampled example;

  private final Int2LongOpenHashMap loads = new Int2LongOpenHashMap();
  private int partitions;
  private long keyed;
  private long keyless;
  private long moved;

  RowPlacement(FileRequest request, boolean dump) {
    producer = request.producer();
    recorded = dump && !producer.placesDumpsAnew();
    masked = request.decoding().maskKeys();
    // Elsewhere --key-field names the column, which is then the whole key.
    keys = recorded ? request.decoding().keys() : new KeySpace(request.decoding().grid(), null);
    partitioner = requireNonNullElse(producer.partitioner(), KnownPartitioner.MURMUR2);
    partitions =
        requireNonNullElse(
            producer.partitions(), recorded ? 1 : SimulatedProducer.USUAL_PARTITIONS);
  }

  KeySpace keys() {
    return keys;
  }

  KeyTrials trials(List<String> fields) {
    if (recorded && producer.partitions() == null) {
      throw new InputException("--try-key on a dump needs the topic's count in --partitions.");
    }
    return new KeyTrials(fields, partitioner, partitions);
  }

  boolean isRecorded() {
    return recorded;
  }

  /** Takes note of a row that a dump has on this partition. */
  int keep(byte[] key, long cell, int partition) {
    if (partition >= partitions && producer.partitions() != null) {
      throw new InputException(
          "The dump has rows on partition "
              + partition
              + ", but --partitions is "
              + partitions
              + ". To place the rows anew, add --partitioner.");
    }
    partitions = Math.max(partitions, partition + 1);
    note(key, cell, partition);
    return partition;
  }

  int simulate(byte[] key, long cell, Location location, byte[] value) {
    if (key.length == 0) {
      return (int) (keyless++ % partitions);
    }
    RoutingTable table = producer.table();
    int usual = partitioner.partition(key, cell, partitions);
    int partition =
        table == null
            ? usual
            : table.partition(location.refine(keys, key, table.keyResolution()), value);
    moved += partition == usual ? 0 : 1;
    note(key, cell, partition);
    return partition;
  }

  /** Where the partitioner alone would put a key. */
  int hashed(byte[] key) {
    return partitioner.partition(key, keys.cellOf(ByteBuffer.wrap(key)), partitions);
  }

  /** The rows on each partition. */
  long[] loads() {
    return IntStream.range(0, partitions).mapToLong(loads::get).toArray();
  }

  int partitions() {
    return partitions;
  }

  /** Null where no row had a key. */
  Scope.@Nullable Keying keying() {
    Scope.Keying found =
        new KeySample(keys, Stream.concat(sample.stream(), Stream.ofNullable(example)).toList())
            .keying(partitions, masked);
    return found == null || recorded
        ? found
        : new Scope.Keying(
            found.form(),
            found.example(),
            partitioner.label(),
            1 - (double) moved / keyed,
            found.grid(),
            found.field());
  }

  /** Says where the partitions in the results come from. */
  String sentence() {
    String count = Words.count(partitions, "partition");
    if (recorded) {
      return "The rows are on the dump's own partitions. The topic is taken to have "
          + count
          + (producer.partitions() == null ? "; if it has more, set --partitions." : ".");
    }
    return "The placement is simulated: "
        + (producer.table() == null ? partitioner.label() : "the routing table")
        + " put the rows on "
        + count
        + ", and a real topic may differ.";
  }

  private void note(byte[] key, long cell, int partition) {
    loads.addTo(partition, 1);
    // Samples ever more sparsely, since a dump may be in the order of its partitions.
    if (key.length > 0 && keyed++ % (1 + keyed / SAMPLE * (keyed / SAMPLE)) == 0) {
      sample.add(new KeySample.Sampled(key, partition, 0));
    }
    if (cell != Cells.NONE && (example == null || Arrays.compare(key, example.key()) < 0)) {
      example = new KeySample.Sampled(key, partition, 0);
    }
  }
}
