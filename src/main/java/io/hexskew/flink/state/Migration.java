package io.hexskew.flink.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.function.Consumer;

/**
 * Turns what format 2 stored for one record into its fields of today, wherever it is nested. An
 * enclosing record is migrated before those in it. Format 2 left null fields out.
 */
public record Migration(Class<? extends Record> type, Consumer<ObjectNode> change) {

  public static void rename(ObjectNode json, String before, String after) {
    JsonNode value = json.remove(before);
    if (value != null) {
      json.set(after, value);
    }
  }
}
