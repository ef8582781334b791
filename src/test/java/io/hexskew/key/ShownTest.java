package io.hexskew.key;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.testing.Needs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShownTest {
  @Test
  void spellsOutWhatATerminalWouldActOn() {
    assertThat(Shown.text("a\033[2J\nb$1")).isEqualTo("a\\u001b[2J\\u000ab$1");
    assertThat(Shown.key("é".repeat(100))).isEqualTo("é".repeat(30) + "…" + "é".repeat(29));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.b-c",
        "",
        "two words",
        "it's",
        "$HOME",
        "*",
        "~",
        "a;b",
        "back\\slash",
        "line\nbreak'"
      })
  void aShellReadsAQuotedWordBackUnchanged(String word) throws Exception {
    Process shell =
        new ProcessBuilder(
                Needs.program("bash").toString(), "-c", "printf '[%s]' " + Shown.shellWord(word))
            .start();
    assertThat(new String(shell.getInputStream().readAllBytes(), UTF_8))
        .isEqualTo("[" + word + "]");
    assertThat(Shown.shellWord(word)).doesNotContain("\n");
  }
}
