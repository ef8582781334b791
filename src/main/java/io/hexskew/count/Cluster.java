package io.hexskew.count;

/**
 * Consecutive offsets of one partition that a sample reads, and the records found there: a cluster,
 * in the sense of cluster sampling. A broker sends whole batches, so a cluster takes all that its
 * first fetch brings, within a least and a greatest length.
 */
public final class Cluster {
  /** Large records end a cluster before its least length, once they come to this many bytes. */
  private static final int MOST_BYTES = 64 << 10;

  private final int partition;
  private final long from;
  private final long least;
  private final long mostBytes;
  private final RecordBuffer records = new RecordBuffer();
  private long to;
  private long nextOffset;
  private long bytes;
  private long largest;
  private long longestGap;
  private long firstFetchBytes;
  private long secondFetchBytes;
  private int fetches;
  private int leastFetches = 1;

  /** It ends between the offsets {@code least} and {@code most}. */
  public Cluster(int partition, long from, long least, long most) {
    this(partition, from, least, most, MOST_BYTES);
  }

  private Cluster(int partition, long from, long least, long most, long mostBytes) {
    this.partition = partition;
    this.from = from;
    this.least = least;
    this.mostBytes = mostBytes;
    to = most;
    nextOffset = from;
  }

  /** All of the offsets [from, to), however large their records. */
  static Cluster ofAll(int partition, long from, long to) {
    return new Cluster(partition, from, to, to, Long.MAX_VALUE);
  }

  /**
   * Two fetches from this offset on. The first may bring only the last few records of a batch, and
   * the second shows how large a whole one is.
   */
  public static Cluster ofTwoFetches(int partition, long from, long most) {
    Cluster cluster = new Cluster(partition, from, from, most);
    cluster.leastFetches = 2;
    return cluster;
  }

  public int partition() {
    return partition;
  }

  public long from() {
    return from;
  }

  /** Final once {@link #fetched} has returned false. */
  public long to() {
    return to;
  }

  public RecordBuffer records() {
    return records;
  }

  /**
   * Takes the next record of a fetch, also one past the cluster's end, since it was paid for.
   *
   * @param decode adds the record to {@link #records}
   */
  public void add(long offset, int size, Runnable decode) {
    firstFetchBytes += fetches == 0 ? size + SampleCost.RECORD_OVERHEAD : 0;
    secondFetchBytes += fetches == 1 ? size + SampleCost.RECORD_OVERHEAD : 0;
    if (offset < to) {
      decode.run();
      longestGap = Math.max(longestGap, offset - nextOffset);
      nextOffset = offset + 1;
      bytes += size;
      largest = Math.max(largest, size);
    }
  }

  /** A fetch has ended before the offset {@code next}. Returns whether another is needed. */
  public boolean fetched(long next) {
    if (++fetches >= leastFetches) {
      // To stop at one rare giant would make giants look common.
      boolean full = bytes - 2 * largest > mostBytes;
      to = Math.min(to, full ? next : Math.max(least, next));
    }
    return next < to;
  }

  /** The rate at which it was written, by its timestamps. */
  public double offsetsPerMilli() {
    long span =
        records.size() == 0 ? 0 : records.timestamp(records.size() - 1) - records.timestamp(0);
    return (double) offsets() / Math.max(1, span);
  }

  long offsets() {
    return to - from;
  }

  long bytes() {
    return bytes;
  }

  /** What a fetch brings. A first one begins in the middle of a batch, on average. */
  long fetchBytes() {
    return secondFetchBytes > 0 ? Math.max(firstFetchBytes, secondFetchBytes) : 2 * firstFetchBytes;
  }

  /** The most consecutive offsets that held no record. */
  long longestGap() {
    return Math.max(longestGap, to - nextOffset);
  }
}
