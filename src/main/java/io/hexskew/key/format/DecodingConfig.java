package io.hexskew.key.format;

import io.hexskew.key.CellFields;
import io.hexskew.key.KeySpace;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.InputException;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one topic's records are read.
 *
 * @param maskKeys a fingerprint stands for the text of every key
 * @param tryKeys fields of the value to count as if they were the key
 * @param valueSchema for values that name no schema, or where there is no registry
 */
public record DecodingConfig(
    KeySpace keys,
    CellFields fields,
    boolean maskKeys,
    List<String> tryKeys,
    @Nullable SchemaText valueSchema,
    @Nullable RegistryAccess registry)
    implements Serializable {

  /** Each costs two hashes a record. */
  private static final int MOST_TRY_KEYS = 10;

  /** H3 and JSON. */
  public static DecodingConfig of(CellFields fields) {
    return new DecodingConfig(KeySpace.H3, fields, false, List.of(), null, null);
  }

  public DecodingConfig with(CellFields other) {
    return new DecodingConfig(keys, other, maskKeys, tryKeys, valueSchema, registry);
  }

  public DecodingConfig with(SchemaText schema) {
    return new DecodingConfig(keys, fields, maskKeys, tryKeys, schema, registry);
  }

  public Grid grid() {
    return keys.grid();
  }

  public boolean readsValues() {
    return !fields.isEmpty() || !tryKeys.isEmpty();
  }

  /** Refuses the combinations that make no sense on any input. */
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
