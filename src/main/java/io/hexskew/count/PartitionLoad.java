package io.hexskew.count;

/**
 * One partition's records in one window. These figures are always exact.
 *
 * @param bytes of keys and values
 * @param unkeyed the records with a null or empty key
 * @param opaque the records with a key that holds no cell
 * @param late the records that could not count at the time that they claim
 */
public record PartitionLoad(
    int partition, long events, long bytes, long unkeyed, long opaque, long late)
    implements ByPartition {
  public PartitionLoad plus(PartitionLoad other) {
    return new PartitionLoad(
        partition,
        events + other.events,
        bytes + other.bytes,
        unkeyed + other.unkeyed,
        opaque + other.opaque,
        late + other.late);
  }
}
