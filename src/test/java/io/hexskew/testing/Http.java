package io.hexskew.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.model.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** Calls a server that a test has started on loopback. */
final class Http {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private Http() {}

  static HttpRequest.Builder to(int port, String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
        .timeout(Kafka.PATIENCE);
  }

  /** The body of an answer that must be a success. */
  static String text(HttpRequest.Builder request) {
    HttpResponse<String> response =
        CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
    assertThat(response.statusCode())
        .as("%s: %s", response.uri(), response.body())
        .isBetween(200, 299);
    return response.body();
  }

  static JsonNode json(HttpRequest.Builder request) {
    return Json.read(text(request), JsonNode.class);
  }
}
