package io.hexskew.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.hexskew.demo.Broker;
import io.hexskew.model.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A real Alertmanager with the shipped routes, hurried up, and the webhooks that it calls. */
public final class Alertmanager implements AutoCloseable {
  private static final Path SHIPPED = Path.of("monitoring");

  private final int port = Broker.freePort();
  private final List<Call> calls = new CopyOnWriteArrayList<>();
  private final HttpServer webhooks;
  private final Process process;

  private record Call(String path, JsonNode body) {}

  public Alertmanager(Path folder) throws IOException {
    Path program = Needs.program("prometheus-alertmanager");
    webhooks = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    webhooks.createContext(
        "/",
        call -> {
          String body = new String(call.getRequestBody().readAllBytes(), UTF_8);
          calls.add(new Call(call.getRequestURI().getPath(), Json.read(body, JsonNode.class)));
          call.sendResponseHeaders(200, -1);
          call.close();
        });
    webhooks.start();
    Files.createDirectories(folder);
    Files.copy(SHIPPED.resolve("alertmanager.tmpl"), folder.resolve("alertmanager.tmpl"));
    Path config =
        Files.writeString(
            folder.resolve("alertmanager.yaml"),
            Files.readString(SHIPPED.resolve("alertmanager.yaml"))
                .replace("localhost:5001", "127.0.0.1:" + webhooks.getAddress().getPort())
                .replaceAll("(group_wait|group_interval|repeat_interval): \\w+", "$1: 1s"));
    process =
        Program.start(
            new ProcessBuilder(
                program.toString(),
                "--config.file=" + config,
                "--storage.path=" + folder.resolve("data"),
                "--cluster.listen-address=",
                "--web.listen-address=127.0.0.1:" + port),
            folder.resolve("alertmanager.log"));
  }

  public int port() {
    return port;
  }

  /** The notifications about a topic that "ticket" or "pager" has had, oldest first. */
  public List<JsonNode> received(String receiver, String topic) {
    return received(receiver).stream()
        .filter(body -> body.at("/groupLabels/topic").asText().equals(topic))
        .toList();
  }

  public List<JsonNode> received(String receiver) {
    return calls.stream().filter(call -> call.path.equals("/" + receiver)).map(Call::body).toList();
  }

  @Override
  public void close() {
    Program.kill(process);
    webhooks.stop(0);
  }
}
