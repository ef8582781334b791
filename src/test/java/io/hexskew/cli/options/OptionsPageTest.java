package io.hexskew.cli.options;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.model.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Keeps the tables of docs/options.md as the code declares them. */
class OptionsPageTest {
  private static final Path PAGE = Path.of("docs/options.md");

  @Test
  void theTablesMatchTheCode() throws IOException {
    String page = Files.readString(PAGE);
    String expected =
        page.substring(0, page.indexOf('\n', page.indexOf("<!-- Generated")) + 1)
            + OptionGroup.all().stream().map(OptionsPageTest::table).collect(Collectors.joining())
            + "\n"
            + page.substring(page.indexOf("<!-- End of the generated"));
    if (System.getenv("UPDATE_DOCS") != null) {
      Files.writeString(PAGE, expected);
    }

    assertThat(PAGE)
        .as("Run this test with UPDATE_DOCS=1 to rewrite the tables")
        .hasContent(expected);
  }

  private static String table(OptionGroup group) {
    return "\n### "
        + group.title()
        + "\n\n| option | default | commands | meaning |\n|---|---|---|---|\n"
        + group.options().stream().map(OptionsPageTest::row).collect(Collectors.joining());
  }

  private static String row(Option<?> option) {
    return String.format(
        "| `%s` | %s | %s | %s%s%s |\n",
        (option.flag() + " " + option.label()).strip(),
        Objects.requireNonNullElse(option.fallback(), "")
            + option.exceptions().entrySet().stream()
                .map(other -> "; %s: %s".formatted(Words.name(other.getKey()), other.getValue()))
                .collect(Collectors.joining()),
        option.verbs().stream().sorted().map(Words::name).collect(Collectors.joining(", ")),
        option.description(),
        option.repeats() ? " Repeats." : "",
        option.overridable() ? " Per topic." : "");
  }
}
