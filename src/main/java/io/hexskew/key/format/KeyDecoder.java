package io.hexskew.key.format;

import io.hexskew.key.CountedKey;
import io.hexskew.key.KeyMask;
import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import java.time.Duration;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives one topic's keys the text that a person reads, or their mask. Not thread-safe. */
public final class KeyDecoder {
  private static final Logger LOG = LoggerFactory.getLogger(KeyDecoder.class);
  private static final Headers NO_HEADERS = new RecordHeaders();

  /** Counting does not need a key's schema, so a registry that fails is left alone this long. */
  private static final Duration REGISTRY_PAUSE = Duration.ofMinutes(1);

  private final @Nullable KeyMask mask;
  private final @Nullable SchemaResolver schemas;
  private final SchemaCache cache;
  private long pausedUntil = Long.MIN_VALUE;

  public KeyDecoder(DecodingConfig config, SchemaCache cache) {
    this.cache = cache;
    mask = config.mask();
    RegistryAccess registry = config.registry();
    schemas = registry == null ? null : new SchemaResolver(registry, RecordPart.KEY, cache);
  }

  /** The text of one key. Waits for its schema. */
  public String text(byte[] key, Headers headers) {
    return SchemaCache.awaiting(() -> key(key, headers)).text();
  }

  /**
   * A key to count. Its text is worked out only if it proves busy. The array must not change.
   *
   * @throws SchemaCache.Pending while its schema is being looked up
   */
  public CountedKey key(byte[] key, Headers headers) {
    Framing framing =
        mask == null ? Framing.of(RecordPart.KEY, key, 0, key.length, headers) : Framing.NONE;
    if (framing == Framing.NONE) {
      return key(key);
    }
    if (schemas != null && framing.isConfluent()) {
      ValueSchema schema = schemaOf(schemas, framing, key, headers);
      int prefix = schemas.prefix(framing);
      if (schema != null) {
        return new CountedKey(key, (id, bytes) -> KeyText.of(bytes, framing, schema, prefix));
      }
    }
    return new CountedKey(key, (id, bytes) -> KeyText.of(bytes, framing));
  }

  /** The same for bytes that name no schema, such as a field that stands in for the key. */
  public CountedKey key(byte[] key) {
    KeyMask hiding = mask;
    return hiding == null ? plain(key) : new CountedKey(key, (id, bytes) -> hiding.of(id));
  }

  /** A key that is neither masked nor decoded by a schema. */
  public static CountedKey plain(byte[] key) {
    return new CountedKey(
        key,
        (id, bytes) ->
            KeyText.of(bytes, Framing.of(RecordPart.KEY, bytes, 0, bytes.length, NO_HEADERS)));
  }

  private @Nullable ValueSchema schemaOf(
      SchemaResolver resolver, Framing framing, byte[] key, Headers headers) {
    if (pausedUntil != Long.MIN_VALUE && cache.clock().millis() < pausedUntil) {
      return null;
    }
    try {
      pausedUntil = Long.MIN_VALUE;
      return resolver.resolve(framing, key, 0, key.length, headers);
    } catch (InputException | FailureException e) {
      LOG.warn("{} Keys are shown without their schema meanwhile.", e.getMessage());
      pausedUntil = cache.clock().millis() + REGISTRY_PAUSE.toMillis();
      return null;
    }
  }
}
