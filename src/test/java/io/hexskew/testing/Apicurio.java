package io.hexskew.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.demo.Broker;
import io.hexskew.model.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** A real Apicurio Registry on loopback, reached through its Confluent-compatible API. */
public final class Apicurio implements AutoCloseable {
  private static final String VERSION = "2.3.1.Final";

  private final HttpClient http = HttpClient.newHttpClient();
  private final int port = Broker.freePort();
  private final Process process;

  public Apicurio(Path log) {
    String home = System.getenv().getOrDefault("APICURIO_HOME", ".ci/tools/apicurio");
    Path jar = Needs.file(Path.of(home, "apicurio-registry-app-" + VERSION + "-runner.jar"));
    process =
        Program.start(
            new ProcessBuilder(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-Xmx256m",
                    "-XX:TieredStopAtLevel=1",
                    "-Dquarkus.http.host=127.0.0.1",
                    "-Dquarkus.http.port=" + port,
                    "-jar",
                    jar.toString())
                .directory(log.getParent().toFile()),
            log);
    await()
        .atMost(Kafka.PATIENCE)
        .ignoreExceptions()
        .until(() -> send(request("/subjects")).statusCode() == 200);
  }

  public String url() {
    return "http://127.0.0.1:" + port + "/apis/ccompat/v6";
  }

  /** Returns the schema's id. It refers to version 1 of some subjects, under their own names. */
  public int register(String subject, String type, String schema, String... references)
      throws IOException, InterruptedException {
    Map<String, Object> body =
        Map.of(
            "schemaType",
            type,
            "schema",
            schema,
            "references",
            Stream.of(references)
                .map(each -> Map.of("name", each, "subject", each, "version", 1))
                .toList());
    HttpResponse<String> answer =
        send(
            request("/subjects/" + subject + "/versions")
                .header("Content-Type", "application/vnd.schemaregistry.v1+json")
                .POST(HttpRequest.BodyPublishers.ofString(Json.write(body))));
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
    return Json.read(answer.body(), JsonNode.class).get("id").asInt();
  }

  @Override
  public void close() {
    Program.kill(process);
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(url() + path));
  }

  private HttpResponse<String> send(HttpRequest.Builder request)
      throws IOException, InterruptedException {
    return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }
}
