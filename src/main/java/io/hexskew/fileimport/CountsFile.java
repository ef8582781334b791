package io.hexskew.fileimport;

import io.hexskew.count.KeyCounts;
import io.hexskew.count.PartialCounts;
import io.hexskew.count.PartitionLoad;
import io.hexskew.model.Json;
import io.hexskew.model.TriedKey;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.common.utils.Utils;

/**
 * Counts as bytes. A backfill that is resumed from a savepoint reads the file that it staged, so a
 * released layout must stay readable.
 */
public final class CountsFile {
  private static final int HEAD = Long.BYTES + Integer.BYTES;
  private static final int LOAD = Integer.BYTES + 5 * Long.BYTES;
  private static final int ROW = Integer.BYTES + 3 * Long.BYTES;

  public static final Layout LAYOUT =
      in -> {
        Entry entry = read(in);
        return new Stored(entry.counts(), entry.size());
      };

  private CountsFile() {}

  /** Reads the next counts of a file. */
  public interface Layout extends Serializable {
    Stored read(DataInput in) throws IOException;
  }

  /** Counts, and the bytes that they take in the file. */
  public record Stored(PartialCounts counts, long size) {}

  /** One {@link PartialCounts}, which can be sorted without being decoded. */
  record Entry(long window, byte[] body) {
    long size() {
      return HEAD + (long) body.length;
    }

    PartialCounts counts() {
      ByteBuffer in = ByteBuffer.wrap(body);
      int bucket = in.getInt();
      long keyError = in.getLong();
      PartitionLoad[] loads = new PartitionLoad[in.getInt()];
      for (int i = 0; i < loads.length; i++) {
        loads[i] =
            new PartitionLoad(
                in.getInt(), in.getLong(), in.getLong(), in.getLong(), in.getLong(), in.getLong());
      }
      KeyCounts cellKeys = rows(in);
      KeyCounts places = rows(in);
      KeyCounts finer = rows(in);
      Rest rest = in.hasRemaining() ? Json.read(Utils.utf8(in), Rest.class) : Rest.NONE;
      return new PartialCounts(
          window, bucket, loads, cellKeys, rest.opaqueKeys, keyError, places, finer, rest.tried);
    }
  }

  /** What holds text, and so is left to JSON. */
  private record Rest(KeyCounts opaqueKeys, TriedKey[] tried) {
    static final Rest NONE = new Rest(KeyCounts.NONE, new TriedKey[0]);
  }

  static Entry entry(PartialCounts counts) {
    byte[] rest =
        counts.opaqueKeys().size() + counts.tried().length == 0
            ? new byte[0]
            : Utils.utf8(Json.write(new Rest(counts.opaqueKeys(), counts.tried())));
    int rows = counts.size() - counts.opaqueKeys().size();
    ByteBuffer out =
        ByteBuffer.allocate(
            5 * Integer.BYTES
                + Long.BYTES
                + LOAD * counts.loads().length
                + ROW * rows
                + rest.length);
    out.putInt(counts.bucket()).putLong(counts.keyError()).putInt(counts.loads().length);
    for (PartitionLoad load : counts.loads()) {
      out.putInt(load.partition()).putLong(load.events()).putLong(load.bytes());
      out.putLong(load.unkeyed()).putLong(load.opaque()).putLong(load.late());
    }
    for (KeyCounts cells : List.of(counts.cellKeys(), counts.places(), counts.finer())) {
      out.putInt(cells.size());
      for (int i = 0; i < cells.size(); i++) {
        out.putLong(cells.ids()[i]).putInt(cells.partitions()[i]);
        out.putLong(cells.events()[i]).putLong(cells.bytes()[i]);
      }
    }
    return new Entry(counts.window(), out.put(rest).array());
  }

  static void write(Entry entry, DataOutput out) throws IOException {
    out.writeLong(entry.window);
    out.writeInt(entry.body.length);
    out.write(entry.body);
  }

  static Entry read(DataInput in) throws IOException {
    Entry entry = new Entry(in.readLong(), new byte[in.readInt()]);
    in.readFully(entry.body);
    return entry;
  }

  private static KeyCounts rows(ByteBuffer in) {
    int size = in.getInt();
    KeyCounts.Builder rows = new KeyCounts.Builder(size, false);
    for (int i = 0; i < size; i++) {
      rows.add(in.getLong(), in.getInt(), in.getLong(), in.getLong());
    }
    return rows.build();
  }
}
