package io.hexskew.count;

/** When to read everything: where that costs about as much as a sample would. */
public record SmallWindows(int partitions) {
  /** Traffic must fall to this size to count as small again, so that it does not flap. */
  public static final double AGAIN = 0.7;

  private static final int LEAST_RECORDS = 10_000;
  private static final int RECORDS_A_PARTITION = 1_000;
  private static final int MOST_RECORDS = 250_000;

  /** So many bytes cost as much as one more record. */
  private static final int BYTES_OF_A_RECORD = 256;

  /** A window of so many records and bytes, as a multiple of the largest that is small. */
  public double size(long records, double bytes) {
    long most =
        Math.min(MOST_RECORDS, Math.max(LEAST_RECORDS, (long) RECORDS_A_PARTITION * partitions));
    return (records + bytes / BYTES_OF_A_RECORD) / most;
  }
}
