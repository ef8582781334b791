package io.hexskew.model;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The field or header that ends the skew of a hot key when it is added to the key.
 *
 * @param ratio the fair shares that the busiest partition would then take
 */
public record SplitBy(@Nullable String field, @Nullable String header, double ratio)
    implements Serializable {

  /** As a sentence names it. */
  public String name() {
    return field != null ? field : "header " + header;
  }
}
