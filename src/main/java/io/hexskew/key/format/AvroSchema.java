package io.hexskew.key.format;

import static io.hexskew.key.format.ValueSchema.below;

import io.hexskew.key.FieldReader;
import java.util.Collection;
import java.util.List;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;

/** The schema with which Avro values were written. */
record AvroSchema(Schema schema) implements ValueSchema {
  /** Each of the references comes after those that it names itself. */
  static AvroSchema parse(String text, Collection<String> references) {
    // Registries hold schemas that older, more lenient libraries wrote.
    Schema.Parser parser =
        new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
    references.forEach(parser::parse);
    return new AvroSchema(parser.parse(text));
  }

  @Override
  public String encoding() {
    return "avro";
  }

  @Override
  public FieldReader reader(List<String> paths) {
    return new AvroFields(schema, paths);
  }

  @Override
  public List<String> paths() {
    PathList paths = new PathList();
    list(schema, "", 0, paths);
    return paths.toList();
  }

  private static void list(Schema type, String path, int depth, PathList paths) {
    if (!paths.enter(depth)) {
      return;
    }
    switch (type.getType()) {
      case RECORD ->
          type.getFields()
              .forEach(field -> list(field.schema(), below(path, field.name()), depth + 1, paths));
      case ARRAY ->
          List.of("0", "1")
              .forEach(item -> list(type.getElementType(), below(path, item), depth + 1, paths));
      case UNION -> type.getTypes().forEach(branch -> list(branch, path, depth, paths));
      case MAP, NULL -> {}
      default -> paths.add(path);
    }
  }
}
