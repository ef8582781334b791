package io.hexskew.flink.state;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.PropertyNamingStrategies.SnakeCaseStrategy;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.hexskew.model.Json;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rewrites the JSON of format 2 as that of today. */
final class Format2 {
  private final List<Migration> migrations;

  Format2(List<Migration> more) {
    migrations =
        Stream.of(ScopeMigrations.ALL, ScorerMigrations.ALL, more).flatMap(List::stream).toList();
  }

  /** Changes {@code json} in place. Only a field that may be null is filled in unasked. */
  void migrate(JsonNode json, JavaType type) {
    if (type.isContainerType()) {
      json.forEach(element -> migrate(element, type.getContentType()));
    } else if (type.isRecordType() && json instanceof ObjectNode fields) {
      migrations.stream()
          .filter(migration -> type.hasRawClass(migration.type()))
          .forEach(migration -> migration.change().accept(fields));
      for (RecordComponent component : type.getRawClass().getRecordComponents()) {
        String name = SnakeCaseStrategy.INSTANCE.translate(component.getName());
        if (fields.has(name)) {
          migrate(fields.get(name), Json.MAPPER.constructType(component.getGenericType()));
        } else if (component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
          fields.putNull(name);
        }
      }
    }
  }
}
