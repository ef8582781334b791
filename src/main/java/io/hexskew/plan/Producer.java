package io.hexskew.plan;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.hexskew.key.Key;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.Scope;
import io.hexskew.model.Words;
import io.hexskew.routing.KnownPartitioner;
import io.hexskew.routing.Placement;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a run shows of today's producers: how they spell keys, and how they place them. */
final class Producer {
  /** From this share on a partitioner is taken to be the one in use. */
  static final double REPRODUCED = 0.99;

  /** Under this share the best partitioner is only the luckiest. */
  private static final double MAJORITY = 0.5;

  /** How a record's key follows from its cell. */
  enum Keys {
    /** A cell has one key, which can be spelled. */
    ONE_PER_CELL,
    /** Keys hold a salt or a prefix that the run did not keep, so they cannot be hashed again. */
    VARYING,
    /** Keys are not the run's cells. Any change starts with making them so. */
    NOT_CELLS
  }

  private final CellTraffic traffic;
  private final Key example;
  private final byte[][] spelled;
  private final Placement placement;
  private final Keys keys;
  private final KnownPartitioner partitioner;
  private final double explained;

  Producer(CellTraffic traffic, Scope.@Nullable Keying sample) {
    this.traffic = traffic;
    Key sampled = sample == null ? null : Key.parse(sample.example());
    example =
        sampled != null
            ? sampled
            : requireNonNull(Key.parse(Cells.hex(traffic.cell(0)).getBytes(US_ASCII)));
    spelled = new byte[traffic.size()][];
    Arrays.setAll(spelled, c -> example.respell(traffic.cell(c)));
    placement = new Placement(traffic.partitions());
    traffic.forEachPlaced((c, p, events) -> placement.add(spelled[c], traffic.cell(c), p, events));

    keys = sampled == null ? Keys.NOT_CELLS : classify();
    if (keys == Keys.VARYING && sample != null) {
      partitioner = KnownPartitioner.named(sample.partitioner());
      explained = sample.explained();
    } else {
      boolean majority = placement.share(placement.best()) >= MAJORITY;
      partitioner = majority ? placement.best() : KnownPartitioner.MURMUR2;
      explained = placement.share(partitioner);
    }
  }

  Keys keys() {
    return keys;
  }

  String form() {
    return example.form();
  }

  /** Whether a spread cell would be dealt by its keys' suffixes, which the run did not keep. */
  boolean hasSuffix() {
    return example.suffix() != null;
  }

  /** The partitioner in use, or the Java client's where none explains most records. */
  KnownPartitioner partitioner() {
    return partitioner;
  }

  boolean isReproduced() {
    return explained >= REPRODUCED;
  }

  /** Where a cell's records would go. */
  int partition(long cell, KnownPartitioner known, int partitions) {
    int number = traffic.number(cell);
    return known.partition(number < 0 ? example.respell(cell) : spelled[number], cell, partitions);
  }

  /** Every cell placed by a partitioner. */
  Layout hashed(KnownPartitioner known, int partitions) {
    int[] homes = new int[traffic.size()];
    Arrays.setAll(homes, c -> known.partition(spelled[c], traffic.cell(c), partitions));
    return new Layout(partitions, homes, Map.of());
  }

  /** Each cell's partition in the run, or {@link Layout#STAYS} where it had several. */
  int[] observedHomes() {
    int[] homes = new int[traffic.size()];
    BitSet seen = new BitSet();
    traffic.forEachPlaced(
        (c, p, events) -> {
          homes[c] = seen.get(c) ? Layout.STAYS : p;
          seen.set(c);
        });
    return homes;
  }

  /** Where cells go under a routing table that lists none. */
  Layout unlisted() {
    return keys == Keys.VARYING
        ? new Layout(traffic.partitions(), observedHomes(), Map.of())
        : hashed(partitioner, traffic.partitions());
  }

  Plan.Today describe() {
    Map<String, Double> shares = new LinkedHashMap<>();
    if (keys != Keys.VARYING) {
      for (KnownPartitioner known : KnownPartitioner.values()) {
        shares.put(known.label(), placement.share(known));
      }
    }
    shares.put(partitioner.label(), explained);
    String reproduces =
        "%s reproduces %s of the observed placement%s."
            .formatted(
                partitioner.label(),
                Words.percent(explained),
                keys == Keys.VARYING ? " in a sample of the keys" : "");
    String summary =
        explained < MAJORITY
            ? "No known partitioner explains most records: " + reproduces
            : reproduces;
    return new Plan.Today(
        traffic.partitions(),
        traffic.resolution(),
        keys == Keys.NOT_CELLS ? null : form(),
        partitioner.label(),
        shares,
        summary);
  }

  private Keys classify() {
    KnownPartitioner best = placement.best();
    boolean reproduced = placement.share(best) >= REPRODUCED;
    int[] counted = traffic.resolutions();
    if (!reproduced && Cells.resolution(example.cell()) > counted[counted.length - 1]) {
      return Keys.NOT_CELLS;
    }
    // Only a hash of the whole key can prove that what surrounds the cell is always the same.
    boolean constant =
        reproduced && best != KnownPartitioner.MODULO && best != KnownPartitioner.LONG_HASHCODE;
    boolean surrounded = hasSuffix() || form().equals("salted") || form().equals("prefixed");
    return surrounded && !constant ? Keys.VARYING : Keys.ONE_PER_CELL;
  }
}
