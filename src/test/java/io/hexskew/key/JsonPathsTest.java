package io.hexskew.key;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jackson is the judge of what is well formed and of what stands where. */
class JsonPathsTest {
  private static final List<String> PATHS = List.of("a", "é", "a.0", "b.a", "b.1.é");
  private static final List<String> NAMES = List.of("\\u0061", "b", "é", "1", "aa", "", "a\\\"");
  private static final List<String> SCALARS =
      List.of(
          "null",
          "true",
          "false",
          "0",
          "-97.75",
          "30.267153000000001",
          "1E+2",
          "-25e-1",
          "608693241403604991",
          "\"\"",
          "\"né}]\"",
          "\"\\\\\\/\\b\\f\\n\\r\\t\\\"\\u00E9\"");
  private static final String DAMAGE = "{}[]\",:\\-+.0eEun \t\n\0\fx/é";

  private final ObjectMapper jackson =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  private final JsonPaths paths = new JsonPaths(PATHS);
  private final Random random = new Random(7);

  @Test
  void findsWhatJacksonFinds() throws JsonProcessingException {
    int found = 0;
    for (int i = 0; i < 20_000; i++) {
      String json = value(3);
      assertThat(read(json)).as(json).isTrue();
      JsonNode tree = jackson.readTree(json);
      for (int p = 0; p < PATHS.size(); p++) {
        JsonNode node = tree.at("/" + PATHS.get(p).replace('.', '/'));
        if (node.isFloatingPointNumber()) {
          assertThat(paths.degrees(p)).as(json).isEqualTo(node.doubleValue());
          found++;
        } else {
          assertThat(paths.text(p)).as(json).isEqualTo(node.isNull() ? "" : node.asText());
        }
      }
    }
    assertThat(found).isGreaterThan(500);
  }

  @Test
  void refusesWhatJacksonRefuses() {
    int refused = 0;
    for (int i = 0; i < 50_000; i++) {
      String json = damaged(value(2));
      boolean wellFormed = isWellFormed(json);
      assertThat(read(json)).as(json).isEqualTo(wellFormed);
      refused += wellFormed ? 0 : 1;
    }
    assertThat(refused).isBetween(10_000, 45_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"NaN", "Infinity", "-Infinity"})
  void takesPythonsNumbersAsNoCoordinate(String number) {
    assertThat(read("{\"a\":" + number + ",\"é\":1.5}")).isTrue();
    assertThat(paths.degrees(0)).isNaN();
    assertThat(paths.degrees(1)).isEqualTo(1.5);
  }

  @Test
  void readsPastTextThatIsNotUtf8() {
    byte[] json = "{\"stop\\t Nº\":\"Zürich\",\"a\":47.4}".getBytes(ISO_8859_1);
    assertThat(paths.read(json, 0, json.length)).isTrue();
    assertThat(paths.degrees(0)).isEqualTo(47.4);
  }

  /** Between bytes that would mend a document that was cut short. */
  private boolean read(String json) {
    byte[] bytes = ("[" + json + pick(List.of("0\"", "}", "]", "l", "e"))).getBytes(UTF_8);
    return paths.read(bytes, 1, 1 + json.getBytes(UTF_8).length);
  }

  private boolean isWellFormed(String json) {
    try {
      return !jackson.readTree(json).isMissingNode();
    } catch (JsonProcessingException malformed) {
      return false;
    }
  }

  private String value(int depth) {
    int size = random.nextInt(5);
    String json =
        switch (depth == 0 ? 0 : random.nextInt(3)) {
          case 0 -> pick(SCALARS);
          case 1 ->
              Stream.generate(() -> value(depth - 1))
                  .limit(size)
                  .collect(Collectors.joining(",", "[" + space(), "]"));
          default -> {
            List<String> names = new ArrayList<>(NAMES);
            Collections.shuffle(names, random);
            yield names.stream()
                .limit(size)
                .map(name -> space() + '"' + name + '"' + space() + ':' + value(depth - 1))
                .collect(Collectors.joining(",", "{", space() + "}"));
          }
        };
    return space() + json + space();
  }

  private String damaged(String json) {
    int at = random.nextInt(json.length());
    char other = DAMAGE.charAt(random.nextInt(DAMAGE.length()));
    String rest = json.substring(at + 1);
    return json.substring(0, at)
        + pick(List.of("", rest, other + rest, other + json.substring(at)));
  }

  private String space() {
    return pick(List.of("", "", "", " ", "\r\n\t"));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
