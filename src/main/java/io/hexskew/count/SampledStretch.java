package io.hexskew.count;

/** Consecutive offsets of one partition that a sample reads, and the records found there. */
public final class SampledStretch {
  private final int partition;
  private final long from;
  private final long to;
  private final long mostBytes;
  private final RecordBuffer records = new RecordBuffer();
  private long bytes;
  private long largest;
  private long end;

  SampledStretch(int partition, long from, long to, long mostBytes) {
    this.partition = partition;
    this.from = from;
    this.to = to;
    this.mostBytes = mostBytes;
    end = to;
  }

  public int partition() {
    return partition;
  }

  public long from() {
    return from;
  }

  public long to() {
    return to;
  }

  /** Where the reader decodes to. It calls {@link #added} after each record. */
  public RecordBuffer records() {
    return records;
  }

  /** Returns whether the stretch wants more. Large records end it early. */
  public boolean added(long offset) {
    int size = records.bytes(records.size() - 1);
    bytes += size;
    largest = Math.max(largest, size);
    // To stop at one rare giant would make giants look common.
    if (bytes - 2 * largest > mostBytes) {
      end = offset + 1;
    }
    return offset + 1 < end;
  }

  /** The offsets that it covers. */
  long offsets() {
    return end - from;
  }

  boolean endedEarly() {
    return end < to;
  }

  long bytes() {
    return bytes;
  }

  /** Records for each offset: below 1 where some hold transaction markers. */
  double density() {
    return (double) records.size() / offsets();
  }
}
