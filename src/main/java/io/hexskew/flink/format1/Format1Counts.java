package io.hexskew.flink.format1;

import io.hexskew.count.PartialCounts;
import io.hexskew.fileimport.CountsFile;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.IOException;
import org.apache.flink.core.fs.Path;

/** The staged counts of an unfinished backfill of files, as format 1 wrote them. */
public final class Format1Counts {
  private static final int HEAD = Long.BYTES + 2 * Integer.BYTES;
  private static final int ROW = 2 * Long.BYTES + Integer.BYTES;

  private Format1Counts() {}

  /** After the first window, format 1 has a bucket where later ones have a far larger length. */
  public static CountsFile.Layout layoutOf(Path staged) throws IOException {
    try (DataInputStream in = new DataInputStream(staged.getFileSystem().open(staged))) {
      in.readLong();
      return in.readInt() < PartialCounts.BUCKETS ? Format1Counts::read : CountsFile.LAYOUT;
    }
  }

  private static CountsFile.Stored read(DataInput in) throws IOException {
    long window = in.readLong();
    int bucket = in.readInt();
    int size = in.readInt();
    Pojos.Counts rows =
        new Pojos.Counts(window, bucket, new long[size], new int[size], new long[size]);
    for (int i = 0; i < size; i++) {
      rows.cells()[i] = in.readLong();
      rows.partitions()[i] = in.readInt();
      rows.amounts()[i] = in.readLong();
    }
    return new CountsFile.Stored(Conversions.counts(rows), HEAD + (long) ROW * size);
  }
}
