package io.hexskew.flink.state;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import io.hexskew.model.Json;
import java.io.IOException;
import java.util.List;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * Stores a record as JSON behind its format's number. Every field is written, null or not, and
 * state with a field too many or too few is refused, so a renamed field is never restored as 0.
 *
 * @param migrations of the records that this package cannot name
 */
public record JsonSerializer<T>(Class<T> type, List<Migration> migrations)
    implements SimpleVersionedSerializer<T> {
  public static final int FORMAT = 3;

  private static final ObjectMapper STRICT =
      Json.MAPPER
          .copy()
          .setAnnotationIntrospector(new EveryField())
          .enable(
              DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
              DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
              DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT);

  public JsonSerializer(Class<T> type) {
    this(type, List.of());
  }

  @Override
  public int getVersion() {
    return FORMAT;
  }

  @Override
  public byte[] serialize(T value) throws IOException {
    return STRICT.writeValueAsBytes(value);
  }

  @Override
  public T deserialize(int version, byte[] bytes) throws IOException {
    if (version > FORMAT) {
      throw new IOException("This state was saved by a newer release of hexskew.");
    }
    if (version == FORMAT) {
      return STRICT.readValue(bytes, type);
    }
    JsonNode json = STRICT.readTree(bytes);
    new Format2(migrations).migrate(json, STRICT.constructType(type));
    return STRICT.treeToValue(json, type);
  }

  /** What a record leaves out when it is published is stored all the same. */
  private static final class EveryField extends JacksonAnnotationIntrospector {
    private static final long serialVersionUID = 1L;

    @Override
    public JsonInclude.Value findPropertyInclusion(Annotated unused) {
      return JsonInclude.Value.construct(JsonInclude.Include.ALWAYS, JsonInclude.Include.ALWAYS);
    }
  }
}
