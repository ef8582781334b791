package io.hexskew.kafka;

import java.nio.ByteBuffer;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;

/**
 * Passes keys and values through, and ends a poll once it holds so many bytes. A consumer's own
 * limits count compressed bytes, and a small response can unpack to more than the heap. A
 * deserializer that throws makes the consumer return what it has, and go on at that record in the
 * next poll.
 */
public final class PollLimit implements Deserializer<ByteBuffer> {
  public static final int BYTES = 12 << 20;

  private Runnable onFirstRecord = () -> {};
  private long bytes;
  private int calls;

  /** Runs inside each poll that has a key or value, before the consumer fetches ahead. */
  void onFirstRecord(Runnable action) {
    onFirstRecord = action;
  }

  /** Call before each poll. */
  public void reset() {
    bytes = 0;
    calls = 0;
  }

  @Override
  public ByteBuffer deserialize(String topic, Headers headers, ByteBuffer data) {
    // Two calls cover the first record, which must get through.
    if (bytes > BYTES && calls >= 2) {
      throw new SerializationException(toString());
    }
    if (calls++ == 0) {
      onFirstRecord.run();
    }
    bytes += data.remaining();
    return data;
  }

  @Override
  public ByteBuffer deserialize(String topic, byte[] data) {
    return ByteBuffer.wrap(data);
  }

  /** The consumer logs this. */
  @Override
  public String toString() {
    return "hexskew ends a poll of large records early, and loses none";
  }
}
