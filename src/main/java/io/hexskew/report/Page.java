package io.hexskew.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.Mustache;
import io.hexskew.model.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;

/** Fills the template, and puts every style and script inside it. */
final class Page {
  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/";

  /** They run as one module, so each sees what those before it declare. */
  private static final List<String> SCRIPTS =
      List.of(
          "words.js",
          "colours.js",
          "keys.js",
          "time-axis.js",
          "heat-map.js",
          "charts.js",
          "timeline.js",
          "viewport.js",
          "hexagons.js",
          "graticule.js",
          "hex-map.js",
          "places.js",
          "main.js");

  /** The last four go into the page unescaped. */
  record Model(
      String title, List<TopicView> topics, String policy, String css, String js, String data) {
    boolean several() {
      return topics.size() > 1;
    }
  }

  private Page() {}

  static String render(String title, List<TopicView> topics) {
    String css = resource(UPLOT + "dist/uPlot.min.css") + resource("report.css");
    String js =
        "/* uPlot\n"
            + resource(UPLOT + "LICENSE")
            + "*/\n"
            + resource(UPLOT + "dist/uPlot.iife.min.js")
            + SCRIPTS.stream().map(Page::resource).collect(Collectors.joining("\n"));
    String policy =
        "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; style-src "
            + hash(css)
            + "; script-src "
            + hash(js);
    // With no "<" in it, no text can end the script element that carries the data.
    String data =
        Json.write(topics.stream().map(TopicView::drawings).toList()).replace("<", "\\u003c");
    return Mustache.compiler()
        .emptyStringIsFalse(true)
        .withLoader(name -> new StringReader(resource(name + ".mustache")))
        .compile(resource("report.mustache"))
        .execute(new Model(title, topics, policy, css, js, data));
  }

  private static String resource(String name) {
    try (InputStream in = requireNonNull(Page.class.getResourceAsStream(name), name)) {
      // A browser hashes a script after it has turned CRLF into LF.
      return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String hash(String inline) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(inline.getBytes(UTF_8));
      return "'sha256-" + Base64.getEncoder().encodeToString(digest) + "'";
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
