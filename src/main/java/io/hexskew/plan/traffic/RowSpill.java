package io.hexskew.plan.traffic;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.hexskew.model.FailureException;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.utils.ByteUtils;

/**
 * Rows in a temporary file, to be read back a window at a time. A run's lines come in no order, and
 * a plan goes through them several times in the order of their windows.
 */
final class RowSpill implements AutoCloseable {
  private static final int LONGEST_ROW = Long.BYTES + 5 + 10 + 10;

  private record Address(String series, int window) {}

  private final FileChannel file;

  /** The offset, length and row count of each chunk in turn. */
  private final Map<Address, LongArrayList> chunks = new HashMap<>();

  private long length;

  RowSpill() {
    try {
      file =
          FileChannel.open(
              Files.createTempFile("hexskew-plan", ".rows"), READ, WRITE, DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  void append(String series, int window, KeyRows rows) {
    if (rows.size() == 0) {
      return;
    }
    ByteBuffer chunk = ByteBuffer.allocate(rows.size() * LONGEST_ROW);
    for (int i = 0; i < rows.size(); i++) {
      chunk.putLong(rows.ids()[i]);
      ByteUtils.writeVarint(rows.partitions()[i], chunk);
      ByteUtils.writeVarlong(rows.events()[i], chunk);
      ByteUtils.writeVarlong(rows.bytes()[i], chunk);
    }
    chunk.flip();
    chunks
        .computeIfAbsent(new Address(series, window), unused -> new LongArrayList(3))
        .addAll(LongArrayList.of(length, chunk.limit(), rows.size()));
    try {
      while (chunk.hasRemaining()) {
        length += file.write(chunk, length);
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** All rows of a series in a window, in the order in which they were appended. */
  KeyRows read(String series, int window) {
    LongArrayList index = chunks.getOrDefault(new Address(series, window), LongArrayList.of());
    int size = 0;
    for (int c = 0; c < index.size(); c += 3) {
      size += (int) index.getLong(c + 2);
    }
    KeyRows rows = KeyRows.ofSize(size);
    for (int c = 0, i = 0; c < index.size(); c += 3) {
      ByteBuffer chunk = chunk(index.getLong(c), (int) index.getLong(c + 1));
      for (; chunk.hasRemaining(); i++) {
        rows.ids()[i] = chunk.getLong();
        rows.partitions()[i] = ByteUtils.readVarint(chunk);
        rows.events()[i] = ByteUtils.readVarlong(chunk);
        rows.bytes()[i] = ByteUtils.readVarlong(chunk);
      }
    }
    return rows;
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private ByteBuffer chunk(long offset, int size) {
    ByteBuffer chunk = ByteBuffer.allocate(size);
    try {
      while (chunk.hasRemaining()) {
        if (file.read(chunk, offset + chunk.position()) < 0) {
          throw new EOFException("it was cut short");
        }
      }
    } catch (IOException e) {
      throw failure(e);
    }
    return chunk.flip();
  }

  private static FailureException failure(IOException cause) {
    return new FailureException(
        "Cannot keep a temporary file in %s (%s). Make room there, or set java.io.tmpdir."
            .formatted(System.getProperty("java.io.tmpdir"), cause.getMessage()));
  }
}
