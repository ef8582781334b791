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

  /** What keeps its order: "order" for {@code order_id}, {@code orderId} or {@code order.id}. */
  public String entity() {
    String name = field != null ? field : String.valueOf(header);
    String entity = name.replaceFirst("([._-](?i:id|uuid|key)|(?<=[a-z])I[dD])$", "");
    return entity.substring(entity.lastIndexOf('.') + 1);
  }
}
