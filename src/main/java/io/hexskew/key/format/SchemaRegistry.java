package io.hexskew.key.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.key.Shown;
import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import io.hexskew.model.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Asks a Confluent-compatible registry for schemas, and waits for its answers. */
record SchemaRegistry(RegistryAccess access) {
  private static final int TIMEOUT_MILLIS = 10_000;
  private static final int MOST_BYTES = 16 << 20;
  private static final int MOST_REFERENCES = 1000;

  /** The registry's error code, which the 404 of a wrong URL lacks. */
  private static final int SCHEMA_NOT_FOUND = 40403;

  /** How a subject outside the default context starts. */
  private static final Pattern CONTEXT = Pattern.compile(":\\.[^:]*:");

  /** A schema, or else a sentence on why there is none. */
  record Answer(@Nullable ValueSchema schema, @Nullable String problem) {}

  /**
   * The schema at a path such as {@code ids/7}. An id is unique only within a context, and the
   * registry looks beyond its default context only for a subject.
   *
   * @param subject empty where the topic is not known
   * @throws FailureException where asking again may help
   * @throws InputException where the user has to act
   */
  Answer schema(String subject, String path) {
    boolean bySubject = !subject.isEmpty() && path.startsWith("ids/");
    JsonNode found = bySubject ? get("/schemas/" + path + "?subject=" + encoded(subject)) : null;
    // Subjects may be named after records, and then not every registry falls back by itself.
    found = found != null ? found : get("/schemas/" + path);
    String named = path + (subject.isEmpty() ? "" : " for " + subject);
    if (found == null) {
      return new Answer(null, says("has no schema " + named + "."));
    }
    String type = found.path("schemaType").asText("AVRO");
    List<String> references = new ArrayList<>();
    if (!type.equals("JSON")) {
      follow(found, "", new HashSet<>(), references);
    }
    try {
      return new Answer(
          new SchemaText(type, found.path("schema").asText(), references, null).parse(), null);
    } catch (RuntimeException e) {
      return new Answer(
          null,
          says("has a schema " + named + " that cannot be read: " + SchemaText.reason(e) + "."));
    }
  }

  /** A reference that names no context is in that of the schema which makes it. */
  private void follow(JsonNode schema, String outerContext, Set<String> seen, List<String> texts) {
    String context = contextOf(schema.path("subject").asText(), outerContext);
    for (JsonNode reference : schema.path("references")) {
      String subject = reference.path("subject").asText();
      String qualified = contextOf(subject, "").isEmpty() ? context + subject : subject;
      String path =
          "/subjects/%s/versions/%s?deleted=true"
              .formatted(encoded(qualified), reference.path("version").asInt());
      JsonNode other = seen.size() < MOST_REFERENCES && seen.add(path) ? get(path) : null;
      if (other != null) {
        follow(other, contextOf(qualified, ""), seen, texts);
        texts.add(other.path("schema").asText());
      }
    }
  }

  private static String contextOf(String subject, String otherwise) {
    Matcher context = CONTEXT.matcher(subject);
    return context.lookingAt() ? context.group() : otherwise;
  }

  private static String encoded(String subject) {
    return URLEncoder.encode(subject, UTF_8).replace("+", "%20");
  }

  private @Nullable JsonNode get(String path) {
    try {
      HttpURLConnection http = open(path);
      int status = http.getResponseCode();
      JsonNode body;
      try (InputStream in = status < 400 ? http.getInputStream() : http.getErrorStream()) {
        body = json(in);
      }
      if (status == HttpURLConnection.HTTP_OK && body.has("schema")) {
        return body;
      }
      if (body.path("error_code").asInt() == SCHEMA_NOT_FOUND) {
        return null;
      }
      throw refusal(status, path);
    } catch (SSLException e) {
      throw new InputException(
          says("failed the TLS handshake: " + Shown.text(String.valueOf(e.getMessage())))
              + ". Check the schema.registry.ssl settings in --kafka-config.");
    } catch (IOException e) {
      throw new FailureException(says("does not answer (" + e.getClass().getSimpleName() + ")."));
    }
  }

  private HttpURLConnection open(String path) throws IOException {
    HttpURLConnection http =
        (HttpURLConnection) URI.create(access.url() + path).toURL().openConnection();
    if (http instanceof HttpsURLConnection https) {
      https.setSSLSocketFactory(access.sockets());
    }
    http.setConnectTimeout(TIMEOUT_MILLIS);
    http.setReadTimeout(TIMEOUT_MILLIS);
    // A redirect would take the login elsewhere.
    http.setInstanceFollowRedirects(false);
    http.setRequestProperty("Accept", "application/vnd.schemaregistry.v1+json, application/json");
    access.headers().forEach(http::setRequestProperty);
    return http;
  }

  private static JsonNode json(@Nullable InputStream in) throws IOException {
    try {
      return Json.MAPPER.readTree(in == null ? new byte[0] : in.readNBytes(MOST_BYTES));
    } catch (JsonProcessingException notJson) {
      return Json.MAPPER.missingNode();
    }
  }

  private RuntimeException refusal(int status, String path) {
    if (status == HttpURLConnection.HTTP_UNAUTHORIZED
        || status == HttpURLConnection.HTTP_FORBIDDEN) {
      return new InputException(
          says(
              "refuses the login (HTTP "
                  + status
                  + "). Check "
                  + access.loginSettings()
                  + " in --kafka-config."));
    }
    boolean passing =
        status >= 500 || status == 429 || status == HttpURLConnection.HTTP_CLIENT_TIMEOUT;
    return passing
        ? new FailureException(says("answers HTTP " + status + "."))
        : new InputException(
            says("gives no schema for " + path + " (HTTP " + status + "). Check its URL."));
  }

  private String says(String what) {
    return "The schema registry at " + access + " " + what;
  }
}
