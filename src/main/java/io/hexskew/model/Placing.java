package io.hexskew.model;

import java.io.Serializable;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a sample shows of how a topic's records get their partitions. It holds names and ratios, and
 * no key or value.
 *
 * @param placedBy present for {@link Kind#OTHER} and {@link Kind#GROUP}
 * @param partitioner the known hash of the key, or of what takes its role
 * @param stalePartitions the earlier partition count on which that hash still works
 * @param hotPartition where the key lies that {@code splitBy} splits
 * @param position where the values say where a record is, if that placed it or refines its key
 * @param table the published routing table that placed the records, as JSON
 * @param since when a live job began to count by this in place of something else
 */
public record Placing(
    Kind kind,
    @Nullable PlacedBy placedBy,
    @Nullable String partitioner,
    @Nullable Integer stalePartitions,
    @Nullable SplitBy splitBy,
    int hotPartition,
    @Nullable Position position,
    @Nullable String table,
    @Nullable Instant since)
    implements Serializable {

  public static final Placing UNKNOWN = of(Kind.UNKNOWN);

  /** What decides a record's partition. */
  public enum Kind {
    KEY,
    /** A field, a header, a cell or a routing table. */
    OTHER,
    /** In {@code __consumer_offsets}, the consumer group that a record is about. */
    GROUP,
    /** The same keys are on many partitions, and no field explains which. */
    NOTHING,
    /** The records have no keys, and no field explains their partitions. */
    NO_KEYS,
    UNKNOWN
  }

  /** The path of a field that holds a cell, or else the paths of a latitude and a longitude. */
  public record Position(@Nullable String cell, @Nullable String lat, @Nullable String lng)
      implements Serializable {}

  public static Placing of(Kind kind) {
    return new Placing(kind, null, null, null, null, 0, null, null, null);
  }

  public static Placing byKey(@Nullable String partitioner, @Nullable Integer stalePartitions) {
    return new Placing(Kind.KEY, null, partitioner, stalePartitions, null, 0, null, null, null);
  }

  public static Placing by(PlacedBy placedBy, @Nullable String partitioner) {
    return new Placing(Kind.OTHER, placedBy, partitioner, null, null, 0, null, null, null);
  }

  public static Placing byGroup(PlacedBy field) {
    return new Placing(Kind.GROUP, field, null, null, null, 0, null, null, null);
  }

  public static Placing byTable(String version, String json) {
    return new Placing(
        Kind.OTHER, PlacedBy.ofTable(version), null, null, null, 0, null, json, null);
  }

  public Placing withSplit(@Nullable SplitBy split, int partition) {
    return new Placing(
        kind, placedBy, partitioner, stalePartitions, split, partition, position, table, since);
  }

  public Placing withPosition(@Nullable Position found) {
    return new Placing(
        kind, placedBy, partitioner, stalePartitions, splitBy, hotPartition, found, table, since);
  }

  public Placing countedSince(@Nullable Instant time) {
    return new Placing(
        kind, placedBy, partitioner, stalePartitions, splitBy, hotPartition, position, table, time);
  }

  /** A live job has no use for the table itself, which may be large. */
  public Placing withoutTable() {
    return new Placing(
        kind, placedBy, partitioner, stalePartitions, splitBy, hotPartition, position, null, since);
  }

  /** What would split the hot key of this partition, if that is known. */
  public @Nullable SplitBy splitFor(int partition) {
    return partition == hotPartition ? splitBy : null;
  }

  /** Whether a field, a header or a cell is counted in place of the key. */
  public boolean replacesKey() {
    return placedBy != null && placedBy.table() == null;
  }
}
