package io.hexskew.key.format;

import io.hexskew.key.CellFields;
import io.hexskew.key.KeyMask;
import io.hexskew.key.KeySpace;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.InputException;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one topic's records are read.
 *
 * @param mask null where the text of keys may be shown
 * @param tryKeys fields of the value to count as if they were the key
 * @param valueSchema for values that name no schema, or where there is no registry
 */
public record DecodingConfig(
    KeySpace keys,
    CellFields fields,
    @Nullable KeyMask mask,
    List<String> tryKeys,
    @Nullable SchemaText valueSchema,
    @Nullable RegistryAccess registry)
    implements Serializable {

  /** Each costs two hashes a record. */
  private static final int MOST_TRY_KEYS = 10;

  /** H3 and JSON. */
  public static DecodingConfig of(CellFields fields) {
    return new DecodingConfig(KeySpace.H3, fields, null, List.of(), null, null);
  }

  public DecodingConfig with(CellFields other) {
    return new DecodingConfig(keys, other, mask, tryKeys, valueSchema, registry);
  }

  public DecodingConfig with(SchemaText schema) {
    return new DecodingConfig(keys, fields, mask, tryKeys, schema, registry);
  }

  /** The same, asking the registry for this topic's subjects. */
  public DecodingConfig forTopic(String topic) {
    return registry == null
        ? this
        : new DecodingConfig(
            keys,
            fields,
            mask,
            tryKeys,
            valueSchema,
            new RegistryAccess(registry.url(), registry.settings(), topic));
  }

  public boolean maskKeys() {
    return mask != null;
  }

  public Grid grid() {
    return keys.grid();
  }

  public boolean readsValues() {
    return !fields.isEmpty() || !tryKeys.isEmpty();
  }

  /** Refuses the combinations that are invalid for any input. */
  public void validate() {
    fields.validate();
    Integer resolution = fields.resolution();
    if (resolution != null
        && (resolution < grid().minResolution() || resolution > grid().maxResolution())) {
      throw new InputException(
          "--resolution must be from %d to %d on the %s grid, not %d."
              .formatted(
                  grid().minResolution(), grid().maxResolution(), grid().label(), resolution));
    }
    if (tryKeys.size() > MOST_TRY_KEYS) {
      throw new InputException("--try-key takes at most " + MOST_TRY_KEYS + " fields.");
    }
  }
}
