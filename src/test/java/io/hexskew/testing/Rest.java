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
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The REST port of an embedded Flink, through which tests take savepoints. */
public final class Rest {
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private final int port = Broker.freePort();
  private final Path folder;

  public Rest(Path folder) {
    this.folder = folder;
  }

  /** Flags that put the job's REST service on this port, with more lines for its job file. */
  public List<String> flags(String... lines) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("job-" + port + ".yaml"),
            "rest.bind-port: " + port + "\n" + String.join("\n", lines));
    return List.of("--config", file.toString());
  }

  public static String restoring(Path savepoint) {
    return "execution.state-recovery.path: " + savepoint;
  }

  /** Asks about the job; {@code path} follows its id. */
  public JsonNode job(String path) {
    return call(HttpRequest.newBuilder(uri("/" + jobId() + path)));
  }

  /** Stops the job, and returns its savepoint once that is written. */
  public Path stop(boolean drain) throws IOException {
    Path target = Files.createTempDirectory(folder, "savepoints");
    String body = Json.write(Map.of("targetDirectory", target.toString(), "drain", drain));
    String job = "/" + jobId();
    String request =
        call(HttpRequest.newBuilder(uri(job + "/stop"))
                .POST(HttpRequest.BodyPublishers.ofString(body)))
            .requiredAt("/request-id")
            .asText();
    JsonNode outcome =
        await()
            .atMost(Kafka.PATIENCE)
            .until(
                () -> call(HttpRequest.newBuilder(uri(job + "/savepoints/" + request))),
                answer -> answer.hasNonNull("operation"));
    assertThat(outcome.at("/operation/failure-cause/stack-trace").asText()).isEmpty();
    return Path.of(URI.create(outcome.requiredAt("/operation/location").asText()));
  }

  private String jobId() {
    return call(HttpRequest.newBuilder(uri(""))).requiredAt("/jobs/0/id").asText();
  }

  private URI uri(String path) {
    return URI.create("http://127.0.0.1:" + port + "/jobs" + path);
  }

  private static JsonNode call(HttpRequest.Builder request) {
    return Json.read(
        HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join().body(),
        JsonNode.class);
  }
}
