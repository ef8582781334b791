package io.hexskew;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DocLinksTest {
  private static final Path README = Path.of("README.md");
  private static final Pattern LINK = Pattern.compile("]\\((?!https:)([^)#]*)#?([^)]*)\\)");

  @Test
  void theReadmeLeadsToEveryPage() throws IOException {
    assertThat(Files.readString(README))
        .contains(pages().stream().map(page -> "(" + page + ")").toList());
  }

  @Test
  void everyLinkReachesItsFileAndHeading() throws IOException {
    for (Path page : Stream.concat(Stream.of(README), pages().stream()).toList()) {
      for (Matcher link = LINK.matcher(Files.readString(page)); link.find(); ) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        assertThat(target).as("%s in %s", link.group(), page).exists();
        if (!link.group(2).isEmpty()) {
          assertThat(anchors(target)).as("%s in %s", link.group(), page).contains(link.group(2));
        }
      }
    }
  }

  private static List<Path> pages() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("docs"))) {
      return files.filter(file -> file.toString().endsWith(".md")).toList();
    }
  }

  private static List<String> anchors(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.startsWith("#"))
        .map(line -> line.replaceAll("[^\\w -]", "").strip().replace(' ', '-'))
        .map(anchor -> anchor.toLowerCase(Locale.ROOT))
        .toList();
  }
}
