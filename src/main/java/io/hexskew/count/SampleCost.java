package io.hexskew.count;

import java.util.List;

/**
 * What a sample of one window of a topic has to fetch, in uncompressed bytes. A window is small,
 * and read whole, where that costs at most three times as much: so a sample is always the cheaper
 * way, whatever the size of the batches.
 *
 * @param fetchBytes of one fetch, which is at least one batch
 * @param recordBytes the mean size of a record in its batch
 * @param searchBytes of the reads that find where the window ends
 */
public record SampleCost(
    int partitions, double fetchBytes, double recordBytes, double searchBytes) {
  /** What a sample asks for in one fetch: the Java producer's batch size. */
  public static final int FETCH_BYTES = 16 << 10;

  /**
   * Windows must shrink to this {@link #size} to count as small again, so that it does not flap.
   */
  public static final double SMALL_AGAIN = 0.7;

  /** About what a record takes in a batch besides its key and value. */
  static final int RECORD_OVERHEAD = 10;

  private static final int TYPICAL_RECORD = 200;
  private static final int SAVING = 3;

  /** Before anything has been read. */
  public static SampleCost typical(int partitions) {
    return new SampleCost(partitions, FETCH_BYTES, TYPICAL_RECORD, 0);
  }

  /** As these clusters show it. */
  public SampleCost after(List<Cluster> clusters) {
    long records = clusters.stream().mapToLong(cluster -> cluster.records().size()).sum();
    double fetch = clusters.stream().mapToLong(Cluster::fetchBytes).average().orElse(fetchBytes);
    return new SampleCost(partitions, Math.max(FETCH_BYTES, fetch), recordBytes, searchBytes)
        .withRecords(records, clusters.stream().mapToLong(Cluster::bytes).sum());
  }

  /** With the size of so many records, whose keys and values have so many bytes. */
  public SampleCost withRecords(long records, long bytes) {
    return records == 0
        ? this
        : new SampleCost(
            partitions, fetchBytes, RECORD_OVERHEAD + (double) bytes / records, searchBytes);
  }

  public SampleCost withSearchOf(long records) {
    return new SampleCost(partitions, fetchBytes, recordBytes, records * recordBytes);
  }

  /** A window of so many records of the mean size, as a multiple of the largest that is small. */
  public double size(double records) {
    return records * recordBytes / smallBytes();
  }

  /** The same where the bytes of its keys and values are known. */
  public double size(long records, double bytes) {
    return (bytes + (double) RECORD_OVERHEAD * records) / smallBytes();
  }

  private double smallBytes() {
    return SAVING * (fetchBytes * WindowSample.leastDraws(partitions) + searchBytes);
  }
}
