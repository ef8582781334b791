package io.hexskew.fileimport;

import static java.util.Objects.requireNonNullElse;

import io.hexskew.key.Key;
import io.hexskew.model.InputException;
import io.hexskew.model.Scope;
import io.hexskew.model.Words;
import io.hexskew.routing.KnownPartitioner;
import io.hexskew.routing.Placement;
import io.hexskew.routing.RoutingTable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each row its partition: the one that a dump records, or a simulated producer's. */
final class RowPlacement {
  private static final int SAMPLE = 20_000;

  private final Producing producing;
  private final boolean recorded;
  private final KnownPartitioner partitioner;
  private final List<Placed> sample = new ArrayList<>();
  private byte @Nullable [] example;
  private int partitions;
  private long keyed;
  private long moved;

  private record Placed(byte[] key, int partition) {}

  RowPlacement(Producing producing, boolean dump) {
    this.producing = producing;
    recorded = dump && !producing.placesDumpsAnew();
    partitioner = requireNonNullElse(producing.partitioner(), KnownPartitioner.MURMUR2);
    partitions =
        requireNonNullElse(producing.partitions(), recorded ? 1 : Producing.USUAL_PARTITIONS);
  }

  boolean isRecorded() {
    return recorded;
  }

  /** Takes note of a row that a dump has on this partition. */
  int keep(byte[] key, int partition) {
    if (partition >= partitions && producing.partitions() != null) {
      throw new InputException(
          "The dump has rows on partition "
              + partition
              + ", but --partitions is "
              + partitions
              + ". To place the rows anew, add --partitioner.");
    }
    partitions = Math.max(partitions, partition + 1);
    // Thins out as it goes, since a dump may be in the order of its partitions.
    if (key.length > 0 && keyed++ % (1 + keyed / SAMPLE * (keyed / SAMPLE)) == 0) {
      sample.add(new Placed(key, partition));
      note(key);
    }
    return partition;
  }

  int simulate(byte[] key, long cell, byte[] value) {
    RoutingTable table = producing.table();
    int usual = partitioner.partition(key, cell, partitions);
    int partition = table == null ? usual : table.partition(key, value);
    keyed++;
    moved += partition == usual ? 0 : 1;
    note(key);
    return partition;
  }

  int partitions() {
    return partitions;
  }

  /** Null where no key held a cell. */
  Scope.@Nullable Keying keying() {
    Key key = Key.parse(example);
    if (example == null || key == null) {
      return null;
    }
    if (!recorded) {
      return new Scope.Keying(key.form(), example, partitioner.label(), 1 - (double) moved / keyed);
    }
    Placement placement = new Placement(partitions);
    sample.forEach(
        row -> placement.add(row.key, Key.cellOf(ByteBuffer.wrap(row.key)), row.partition, 1));
    return new Scope.Keying(
        key.form(), example, placement.best().label(), placement.share(placement.best()));
  }

  /** Says where the partitions in the results come from. */
  String sentence() {
    String count = Words.count(partitions, "partition");
    if (recorded) {
      return "The rows are on the dump's own partitions. The topic is taken to have "
          + count
          + (producing.partitions() == null ? "; if it has more, set --partitions." : ".");
    }
    return "The placement is simulated: "
        + (producing.table() == null ? partitioner.label() : "the routing table")
        + " put the rows on "
        + count
        + ", and a real topic may differ.";
  }

  /** The least key, so that the example does not depend on the order of the rows. */
  private void note(byte[] key) {
    if ((example == null || Arrays.compare(key, example) < 0) && Key.parse(key) != null) {
      example = key;
    }
  }
}
