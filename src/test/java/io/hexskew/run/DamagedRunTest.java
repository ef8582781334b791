package io.hexskew.run;

import static org.apache.flink.core.fs.Path.fromLocalFile;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.hexskew.model.Json;
import io.hexskew.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code report}, {@code plan} and {@code diff} on damaged copies of a run of format 1. */
class DamagedRunTest {
  private static final Path STORED = Path.of("src/test/resources/stored/1/run");

  @TempDir Path folder;
  private Path run;
  private int plans;

  @BeforeEach
  void copy() throws IOException {
    run = folder.resolve("run");
    FileUtils.copy(fromLocalFile(STORED.toFile()), fromLocalFile(run.toFile()), false);
  }

  static Stream<Arguments> damage() {
    return Stream.of(
        damage("cells", "is damaged at line", text -> text.substring(0, text.length() - 20)),
        damage("cells", "cells/ holds", text -> text.substring(text.indexOf('\n') + 1)),
        damage("cells", "cells/ holds", text -> text + text),
        damage("cells", "cells/ holds", text -> ""),
        damage("cells", "is damaged at line 1", text -> text.replace("[\"88", "[\"zz")),
        damage("cells", "is damaged at line 1", text -> "\0".repeat(text.length())),
        damage("windows", "windows/ holds", text -> text.substring(text.indexOf('\n') + 1)),
        damage("windows", "is damaged at line 1", text -> text.replace("[100,", "[900,")),
        damage("done", "is damaged", text -> "null"),
        damage("run.json", "is damaged", text -> text.substring(0, text.length() / 2)),
        damage("run.json", "is damaged", text -> ""),
        damage("run.json", "is damaged", text -> "{\"schema\":1}"),
        damage("run.json", "is damaged", text -> text.replace("PT10S", "ten seconds")),
        damage("run.json", "has schema 7", text -> text.replace("ma\" : 1", "ma\" : 7")));
  }

  private static Arguments damage(String part, String message, UnaryOperator<String> edit) {
    return Arguments.of(part, message, edit);
  }

  @ParameterizedTest(name = "{0}: {1}")
  @MethodSource("damage")
  void isRefusedByName(String part, String message, UnaryOperator<String> edit) throws IOException {
    Path file = fileOf(part);
    Files.writeString(file, edit.apply(Files.readString(file)));

    assertThat(commands())
        .allSatisfy(result -> assertThat(result.refused()).contains(run.toString(), part, message));
    assertThat(run.resolve(RunLayout.REPORT)).doesNotExist();
  }

  @Test
  void aLostFolderOfCellsIsRefused() throws IOException {
    FileUtils.deleteDirectory(run.resolve(RunLayout.CELLS).toFile());

    assertThat(commands()).allSatisfy(result -> assertThat(result.refused()).contains("cells/"));
  }

  @Test
  void lostAlertsNeverReadAsNone() throws IOException {
    Files.delete(fileOf(RunLayout.ALERTS));

    assertThat(Cli.run("report", run).refused()).contains("alerts/ holds 0 lines");
  }

  @Test
  void otherLineEndsAndBlankLinesAreNoDamage() throws IOException {
    for (String part : List.of("run.json", "windows", "alerts", "cells", "done")) {
      Files.writeString(fileOf(part), Files.readString(fileOf(part)).replace("\n", "\r\n\r\n"));
    }

    commands().forEach(Cli.Result::ok);
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"run.json", "windows", "alerts", "cells", "done"})
  void noMissingValueEndsInAStackTrace(String part) throws IOException {
    Path file = fileOf(part);
    String text = Files.readString(file);
    int end = part.equals("run.json") ? text.length() : text.indexOf('\n');
    for (JsonNode damaged : withOneValueNull(Json.MAPPER.readTree(text.substring(0, end)))) {
      Files.writeString(file, damaged + text.substring(end));
      for (Cli.Result result : commands()) {
        assertThat(result.status()).as("%s%n%s", damaged, result.err()).isIn(0, 2);
      }
    }
  }

  private static List<JsonNode> withOneValueNull(JsonNode node) {
    List<JsonNode> variants = new ArrayList<>(List.of(Json.MAPPER.nullNode()));
    if (node instanceof ObjectNode object) {
      object
          .properties()
          .forEach(
              field ->
                  withOneValueNull(field.getValue())
                      .forEach(v -> variants.add(object.deepCopy().set(field.getKey(), v))));
    } else if (node instanceof ArrayNode array && !array.isEmpty()) {
      for (JsonNode variant : withOneValueNull(array.get(0))) {
        ArrayNode copy = array.deepCopy();
        copy.set(0, variant);
        variants.add(copy);
      }
    }
    return variants;
  }

  private List<Cli.Result> commands() {
    return List.of(
        Cli.run("report", run),
        Cli.run("plan", run, "--out", folder.resolve("plan-" + plans++)),
        Cli.run("diff", run, run, "--for", "30s"));
  }

  private Path fileOf(String part) throws IOException {
    try (Stream<Path> files = Files.walk(run.resolve(part))) {
      return files.filter(Files::isRegularFile).sorted().findFirst().orElseThrow();
    }
  }
}
