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
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Asks a Confluent-compatible registry for schemas, and waits for its answers. */
record SchemaRegistry(RegistryAccess access) {
  private static final int TIMEOUT_MILLIS = 10_000;
  private static final int MOST_BYTES = 16 << 20;
  private static final int MOST_REFERENCES = 1000;

  /** The registry's own word for it, which a wrong URL's 404 lacks. */
  private static final int SCHEMA_NOT_FOUND = 40403;

  /**
   * The schema at a path such as {@code ids/7}; empty where the registry says that it has none.
   *
   * @throws FailureException where asking again may help
   * @throws InputException where the user has to act
   */
  Optional<ValueSchema> schema(String path) {
    JsonNode found = get("/schemas/" + path);
    if (found == null) {
      return Optional.empty();
    }
    List<String> references = new ArrayList<>();
    follow(found, new HashSet<>(), references);
    String type = found.path("schemaType").asText("AVRO");
    try {
      return Optional.of(
          new SchemaText(type, found.path("schema").asText(), references, null).parse());
    } catch (RuntimeException e) {
      throw new InputException(
          says("has a schema at " + path + " that cannot be read: " + SchemaText.reason(e) + "."));
    }
  }

  private void follow(JsonNode schema, Set<String> seen, List<String> texts) {
    for (JsonNode reference : schema.path("references")) {
      String subject =
          URLEncoder.encode(reference.path("subject").asText(), UTF_8).replace("+", "%20");
      String path =
          "/subjects/"
              + subject
              + "/versions/"
              + reference.path("version").asInt()
              + "?deleted=true";
      JsonNode other = seen.size() < MOST_REFERENCES && seen.add(path) ? get(path) : null;
      if (other != null) {
        follow(other, seen, texts);
        texts.add(other.path("schema").asText());
      }
    }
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
    if (access.authorization() != null) {
      http.setRequestProperty("Authorization", access.authorization());
    }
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
                  + RegistryAccess.USER_INFO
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
