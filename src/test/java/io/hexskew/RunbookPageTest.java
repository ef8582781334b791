package io.hexskew;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.ext.heading.anchor.HeadingAnchorExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.junit.jupiter.api.Test;

/** Keeps the runbook that notifications link to as its Markdown has it. */
class RunbookPageTest {
  private static final Path PAGE = Path.of("docs/runbook.html");
  private static final List<Extension> EXTENSIONS =
      List.of(TablesExtension.create(), HeadingAnchorExtension.create());
  private static final String HEAD =
      """
      <!DOCTYPE html>
      <!-- Generated from runbook.md by RunbookPageTest. -->
      <html lang="en">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>hexskew runbook</title>
      <style>
      :root { color-scheme: light dark; }
      body { max-width: 50rem; margin: 0 auto; padding: 0 1rem 90vh; font: 16px/1.5 system-ui, sans-serif; }
      h2 { margin-top: 2.5rem; border-bottom: 1px solid #8886; }
      :target { padding-left: 0.5rem; border-left: 5px solid #c93c12; }
      pre { padding: 0.6rem; overflow-x: auto; background: #8882; }
      table { display: block; overflow-x: auto; border-collapse: collapse; }
      th, td { padding: 0.3rem 0.6rem; border-bottom: 1px solid #8886; text-align: left; vertical-align: top; }
      </style>
      """;

  @Test
  void theHtmlMatchesTheMarkdown() throws IOException {
    String markdown = Files.readString(Path.of("docs/runbook.md"));
    String expected =
        HEAD
            + HtmlRenderer.builder()
                .extensions(EXTENSIONS)
                .build()
                .render(Parser.builder().extensions(EXTENSIONS).build().parse(markdown));

    if (System.getenv("UPDATE_DOCS") != null) {
      Files.writeString(PAGE, expected);
    }
    assertThat(PAGE).as("Run this test with UPDATE_DOCS=1 to rewrite it").hasContent(expected);
    assertThat(expected)
        .as("a link that would open raw Markdown")
        .doesNotContainPattern("href=\"[^#]");
  }
}
