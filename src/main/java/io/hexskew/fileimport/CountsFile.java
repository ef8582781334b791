package io.hexskew.fileimport;

import io.hexskew.count.PartialCounts;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Counts as bytes. Files of them last for one run, so the layout may change freely. */
public final class CountsFile {
  private static final int HEAD = Long.BYTES + Integer.BYTES + Integer.BYTES;
  private static final int ROW = Long.BYTES + Integer.BYTES + Long.BYTES;

  private CountsFile() {}

  public static long size(PartialCounts counts) {
    return HEAD + (long) ROW * counts.size();
  }

  static void write(PartialCounts counts, DataOutput out) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(Math.toIntExact(size(counts)));
    bytes.putLong(counts.window()).putInt(counts.bucket()).putInt(counts.size());
    for (int i = 0; i < counts.size(); i++) {
      bytes.putLong(counts.cells()[i]).putInt(counts.partitions()[i]).putLong(counts.amounts()[i]);
    }
    out.write(bytes.array());
  }

  public static PartialCounts read(DataInput in) throws IOException {
    long window = in.readLong();
    int bucket = in.readInt();
    int size = in.readInt();
    ByteBuffer bytes = ByteBuffer.allocate(size * ROW);
    in.readFully(bytes.array());
    PartialCounts counts =
        new PartialCounts(window, bucket, new long[size], new int[size], new long[size]);
    for (int i = 0; i < size; i++) {
      counts.cells()[i] = bytes.getLong();
      counts.partitions()[i] = bytes.getInt();
      counts.amounts()[i] = bytes.getLong();
    }
    return counts;
  }
}
