package io.hexskew.count;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/**
 * One partition's records in one window.
 *
 * @param bytes of keys and values
 * @param unkeyed the records with a null or empty key
 * @param opaque the records with a key that holds no cell
 * @param late the records that could not count at the time that they claim
 * @param sample null where every record was read, and these figures are exact
 */
public record PartitionLoad(
    int partition,
    long events,
    long bytes,
    long unkeyed,
    long opaque,
    long late,
    @Nullable SampleStats sample)
    implements ByPartition {

  public PartitionLoad(
      int partition, long events, long bytes, long unkeyed, long opaque, long late) {
    this(partition, events, bytes, unkeyed, opaque, late, null);
  }

  public PartitionLoad plus(PartitionLoad other) {
    return new PartitionLoad(
        partition,
        events + other.events,
        bytes + other.bytes,
        unkeyed + other.unkeyed,
        opaque + other.opaque,
        late + other.late,
        sample == null ? other.sample : sample.plus(other.sampleOrNone()));
  }

  public SampleStats sampleOrNone() {
    return requireNonNullElse(sample, SampleStats.NONE);
  }
}
