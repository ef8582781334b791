package io.hexskew.flink.state;

import io.hexskew.model.Json;
import java.io.IOException;
import java.io.Serializable;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * Stores state as JSON behind its format's number. It names no class, and later releases can add
 * fields.
 */
public record JsonSerializer<T>(Class<T> type)
    implements SimpleVersionedSerializer<T>, Serializable {
  public static final int FORMAT = 2;

  @Override
  public int getVersion() {
    return FORMAT;
  }

  @Override
  public byte[] serialize(T value) throws IOException {
    return Json.MAPPER.writeValueAsBytes(value);
  }

  @Override
  public T deserialize(int version, byte[] bytes) throws IOException {
    if (version > FORMAT) {
      throw new IOException("This state was saved by a newer release of hexskew.");
    }
    return Json.MAPPER.readValue(bytes, type);
  }
}
