package io.hexskew.flink.state;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.PropertyNamingStrategies.SnakeCaseStrategy;
import io.hexskew.flink.source.SourceState;
import io.hexskew.model.Json;
import io.hexskew.model.Words;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Pins the form of every stored record, also of those that no fixture happens to hold. */
class StoredFormsTest {
  private static final Path FORMS =
      Path.of("src/test/resources/forms/format-" + JsonSerializer.FORMAT + ".txt");

  private final Map<JavaType, String> firstUse = new HashMap<>();
  private final Map<String, String> forms = new TreeMap<>();

  @Test
  void theStoredFormsAreThoseOfThisFormat() throws IOException {
    StoredType.ALL.forEach(
        stored -> describe(Json.MAPPER.constructType(stored.type()), stored.name()));
    describe(Json.MAPPER.constructType(SourceState.SPLIT.type()), "split");
    describe(Json.MAPPER.constructType(SourceState.ENUMERATOR.type()), "enumerator");
    List<String> lines =
        forms.entrySet().stream().map(form -> form.getKey() + " " + form.getValue()).toList();
    if (System.getenv("UPDATE_DOCS") != null) {
      Files.write(FORMS, lines);
    }
    assertThat(lines)
        .as(
            "A released form needs a new format and a migration. Otherwise run this with UPDATE_DOCS=1")
        .containsExactlyElementsOf(Files.readAllLines(FORMS));
  }

  /** A record goes by the place of its first use, since its class's name is not stored. */
  private String describe(JavaType type, String place) {
    Class<?> raw = type.getRawClass();
    if (type.isContainerType()) {
      String element = describe(type.getContentType(), place);
      return type.isMapLikeType() ? "map(" + element + ")" : "[" + element + "]";
    }
    if (type.isEnumType()) {
      return Stream.of(raw.getEnumConstants())
          .map(constant -> Words.name((Enum<?>) constant))
          .sorted()
          .collect(Collectors.joining("|"));
    }
    if (!raw.isRecord()) {
      assertThat(raw.getPackageName()).as("%s must be a record", place).startsWith("java.");
      return raw.getSimpleName();
    }
    if (firstUse.putIfAbsent(type, place) == null) {
      StringJoiner fields = new StringJoiner(", ", "{", "}");
      for (RecordComponent field : raw.getRecordComponents()) {
        String name = SnakeCaseStrategy.INSTANCE.translate(field.getName());
        JavaType of =
            Json.MAPPER
                .getTypeFactory()
                .resolveMemberType(field.getGenericType(), type.getBindings());
        String form = describe(of, place + "." + name);
        fields.add(name + ": " + form.replace(place + "." + name, "*"));
      }
      forms.put(place, fields.toString());
    }
    return firstUse.get(type);
  }
}
