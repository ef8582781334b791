package io.hexskew.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.hexskew.model.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLContext;

/** A server on loopback that answers the look-ups of Confluent's schema registry API. */
public final class Registry implements AutoCloseable {
  public final AtomicInteger requests = new AtomicInteger();

  /** Those of the last request. */
  public volatile Headers headers;

  /** Where not 200, what every request is answered with. */
  public volatile int status = 200;

  /** USER:PASSWORD, where a login is required. */
  public volatile String login;

  private final HttpServer server;
  private final Map<String, Map<String, Object>> schemas = new ConcurrentHashMap<>();

  public Registry() throws IOException {
    this(null);
  }

  public Registry(SSLContext tls) throws IOException {
    InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    server = tls == null ? HttpServer.create(address, 0) : HttpsServer.create(address, 0);
    if (server instanceof HttpsServer https) {
      https.setHttpsConfigurator(new HttpsConfigurator(tls));
    }
    server.createContext("/", this::answer);
    server.start();
  }

  /** A value as the registry's serializers frame it; {@code indexes} are Protobuf's, as written. */
  public static byte[] framed(int id, byte[] value, int... indexes) {
    ByteBuffer framed =
        ByteBuffer.allocate(5 + indexes.length + value.length).put((byte) 0).putInt(id);
    for (int index : indexes) {
      framed.put((byte) (2 * index));
    }
    return framed.put(value).array();
  }

  public String url() {
    return (server instanceof HttpsServer ? "https" : "http")
        + "://localhost:"
        + server.getAddress().getPort();
  }

  /** Serves a schema at a path, with references to version 1 of some subjects. */
  public Registry put(String path, String type, String schema, String... subjects) {
    Map<String, Object> body = new HashMap<>(Map.of("schema", schema));
    if (!type.equals("AVRO")) {
      body.put("schemaType", type);
    }
    body.put(
        "references",
        List.of(subjects).stream()
            .map(each -> Map.of("name", each, "subject", each, "version", 1))
            .toList());
    schemas.put(path, body);
    return this;
  }

  /** Says under which subject the schema at a path is registered. */
  public Registry under(String path, String subject) {
    schemas.get(path).put("subject", subject);
    return this;
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    requests.incrementAndGet();
    headers = exchange.getRequestHeaders();
    URI uri = exchange.getRequestURI();
    Map<String, Object> schema =
        schemas.getOrDefault(uri.toString(), schemas.get(uri.getRawPath()));
    boolean admitted =
        login == null
            || ("Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)))
                .equals(exchange.getRequestHeaders().getFirst("Authorization"));
    int code = !admitted ? 401 : status != 200 ? status : schema == null ? 404 : 200;
    int error = code == 404 && status == 200 ? 40403 : code;
    byte[] body = Json.write(code == 200 ? schema : Map.of("error_code", error)).getBytes(UTF_8);
    exchange.sendResponseHeaders(code, body.length);
    try (exchange) {
      exchange.getResponseBody().write(body);
    }
  }
}
