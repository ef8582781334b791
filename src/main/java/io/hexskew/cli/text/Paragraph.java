package io.hexskew.cli.text;

import java.util.ArrayList;
import java.util.List;

/** Sentences on the terminal, indented and wrapped at spaces. */
final class Paragraph {
  static final String INDENT = "  ";
  private static final int WIDTH = 100;

  private Paragraph() {}

  static List<String> lines(String text) {
    List<String> lines = new ArrayList<>();
    StringBuilder line = new StringBuilder(INDENT);
    for (String word : text.split(" ", -1)) {
      if (line.length() > INDENT.length() && line.length() + word.length() > WIDTH) {
        lines.add(line.toString().stripTrailing());
        line = new StringBuilder(INDENT);
      }
      line.append(word).append(' ');
    }
    lines.add(line.toString().stripTrailing());
    return lines;
  }
}
