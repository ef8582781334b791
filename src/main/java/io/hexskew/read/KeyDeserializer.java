package io.hexskew.read;

import static java.util.Objects.requireNonNull;

import io.hexskew.kafka.PollLimit;
import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Decodes each key as its topic's decoder does, while the consumer still has it in the processor's
 * cache. Once the poll has returned, that takes twice as long.
 */
final class KeyDeserializer implements Deserializer<DecodedKey> {
  private final PollLimit limit;
  private Map<String, RecordDecoder> decoders = Map.of();
  private @Nullable String lastTopic;
  private @Nullable RecordDecoder lastDecoder;

  KeyDeserializer(PollLimit limit) {
    this.limit = limit;
  }

  /** Takes a decoder for each topic of the consumer's assignment. */
  void assign(Map<String, RecordDecoder> byTopic) {
    decoders = byTopic;
    lastTopic = null;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // The records of one fetch share the string.
  public DecodedKey deserialize(String topic, Headers headers, ByteBuffer data) {
    if (topic != lastTopic) {
      lastTopic = topic;
      lastDecoder = decoders.get(topic);
    }
    return requireNonNull(lastDecoder).key(limit.deserialize(topic, headers, data));
  }

  @Override
  public DecodedKey deserialize(String topic, byte[] data) {
    return deserialize(topic, new RecordHeaders(), ByteBuffer.wrap(data));
  }

  /** The consumer logs this where the limit ends a poll. */
  @Override
  public String toString() {
    return limit.toString();
  }
}
