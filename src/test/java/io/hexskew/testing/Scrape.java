package io.hexskew.testing;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a Prometheus reporter on loopback. */
public final class Scrape {
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private Scrape() {}

  /** The lines of its page; none while it is not up. */
  public static List<String> lines(int port) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/metrics")).build();
    return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString())
        .thenApply(HttpResponse::body)
        .exceptionally(down -> "")
        .join()
        .lines()
        .toList();
  }

  /** The gauge whose name ends in {@code h3_partition_skew_NAME} and that has all these labels. */
  public static Optional<Double> gauge(int port, String name, String... labels) {
    return lines(port).stream()
        .filter(
            line ->
                line.contains("_h3_partition_skew_" + name + "{")
                    && Stream.of(labels).allMatch(line::contains))
        .map(line -> Double.valueOf(line.substring(line.lastIndexOf(' ') + 1)))
        .findFirst();
  }
}
