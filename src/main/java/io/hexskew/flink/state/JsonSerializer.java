package io.hexskew.flink.state;

import io.hexskew.model.Json;
import java.io.IOException;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Stores a source's splits or enumerator state as JSON, to which later releases can add fields. */
public record JsonSerializer<T>(Class<T> type) implements SimpleVersionedSerializer<T> {
  @Override
  public int getVersion() {
    return Json.SCHEMA;
  }

  @Override
  public byte[] serialize(T value) throws IOException {
    return Json.MAPPER.writeValueAsBytes(value);
  }

  @Override
  public T deserialize(int version, byte[] bytes) throws IOException {
    if (version > getVersion()) {
      throw new IOException("This state was saved by a newer release of hexskew.");
    }
    return Json.MAPPER.readValue(bytes, type);
  }
}
