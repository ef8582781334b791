package io.hexskew.page;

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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One HTML file with every style and script inside it. {@code NAME.mustache} and {@code NAME.css}
 * beside its owner are its content. Partials are looked for there, and then here: {@code map}, and
 * {@code ratio}, {@code cov} and {@code k}, which explain those words.
 */
public final class Page {
  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/";

  private final Class<?> owner;
  private final String name;
  private final String subject;
  private final StringBuilder css = new StringBuilder();

  /** The scripts run as one module, so each sees what those before it declare. */
  private final StringBuilder js = new StringBuilder();

  private final Map<String, Object> data = new LinkedHashMap<>();

  /** All but the first two go into the page unescaped. */
  record Shell(
      String name,
      String subject,
      String policy,
      String css,
      String body,
      String data,
      String js) {}

  /** {@code subject} is what the page is about, for its title. */
  public Page(Class<?> owner, String name, String subject) {
    this.owner = owner;
    this.name = name;
    this.subject = subject;
    withStyles("page.css", name + ".css");
    withScripts("words.js", "colours.js", "keys.js", "gestures.js", "tables.js");
  }

  public Page withStyles(String... names) {
    List.of(names).forEach(style -> css.append(resource(style)));
    return this;
  }

  public Page withScripts(String... names) {
    List.of(names).forEach(script -> js.append(resource(script)).append('\n'));
    return this;
  }

  /** Gives the scripts {@code DATA.field}. */
  public Page withData(String field, Object value) {
    data.put(field, value);
    return this;
  }

  /** Gives the scripts {@code uPlot}. */
  public Page withCharts() {
    js.append("/* uPlot\n").append(resource(UPLOT + "LICENSE")).append("*/\n");
    return withStyles(UPLOT + "dist/uPlot.min.css").withScripts(UPLOT + "dist/uPlot.iife.min.js");
  }

  /** Gives the scripts {@code CellMap}, which draws into the partial {@code map}. */
  public Page withMaps(BaseMap base) {
    return withData("base_map", base.drawing())
        .withStyles("map.css")
        .withScripts("viewport.js", "shape.js", "graticule.js", "base-map.js", "cell-map.js");
  }

  /** Makes the partial {@code map} show these cells, in a colour for each partition. */
  public Page withRegions(List<Shape> shapes) {
    CellLayer layer = CellLayer.of(shapes);
    BaseMap base = new BaseMap();
    base.cover(layer);
    return withMaps(base).withData("regions", layer).withScripts("regions.js");
  }

  public String render(Object model) {
    Mustache.Compiler templates =
        Mustache.compiler()
            .emptyStringIsFalse(true)
            .withLoader(partial -> new StringReader(resource(partial + ".mustache")));
    String policy =
        "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; style-src "
            + hash(css.toString())
            + "; script-src "
            + hash(js.toString());
    String body = templates.compile(resource(name + ".mustache")).execute(model);
    // With no "<" in it, no text can end the script element that carries the data.
    String json = Json.write(data).replace("<", "\\u003c");
    return templates
        .compile(resource("shell.mustache"))
        .execute(new Shell(name, subject, policy, css.toString(), body, json, js.toString()));
  }

  private String resource(String file) {
    Class<?> beside = owner.getResource(file) == null ? Page.class : owner;
    try (InputStream in = requireNonNull(beside.getResourceAsStream(file), file)) {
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
