package io.hexskew.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.hexskew.demo.Broker;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A real Prometheus with the shipped configuration and rules, scraping one port every second. */
public final class Prometheus implements AutoCloseable {
  public record Sample(Map<String, String> labels, double value) {}

  private static final Path SHIPPED = Path.of("monitoring", "prometheus.yaml").toAbsolutePath();

  private final int port = Broker.freePort();
  private final Process process;

  /** One whose alerts go nowhere. */
  public Prometheus(Path folder, int target) throws IOException {
    this(folder, target, List.of());
  }

  public Prometheus(Path folder, int target, List<Alertmanager> alertmanagers) throws IOException {
    Path program = Needs.program("prometheus");
    YAMLMapper yaml = new YAMLMapper();
    ObjectNode config = (ObjectNode) yaml.readTree(SHIPPED.toFile());
    config.withObject("/global").put("scrape_interval", "1s").put("evaluation_interval", "1s");
    config
        .withObject("/scrape_configs/0/static_configs/0")
        .putArray("targets")
        .add("127.0.0.1:" + target);
    ArrayNode alerted =
        config
            .withObject("/alerting/alertmanagers/0/static_configs/0")
            .withArrayProperty("targets");
    assertThat(alerted).as("the shipped Alertmanager").isNotEmpty();
    alerted.removeAll();
    alertmanagers.forEach(alertmanager -> alerted.add("127.0.0.1:" + alertmanager.port()));
    Files.createDirectories(folder);
    for (JsonNode rules : config.get("rule_files")) {
      // The first wait is one scrape. The others would hold up a test of notifications.
      Files.writeString(
          folder.resolve(rules.asText()),
          Files.readString(SHIPPED.resolveSibling(rules.asText()))
              .replace(" for: 15s", " for: 1s")
              .replaceAll(" for: \\d+m(?=\\s+keep_firing_for)", " for: 12s")
              .replace("hexskew:group_trend[5m]", "hexskew:group_trend[5s]")
              .replace(
                  "keep_firing_for: 1m",
                  "keep_firing_for: " + (alertmanagers.isEmpty() ? "1m" : "3s")));
    }
    Path file = folder.resolve("prometheus.yaml");
    yaml.writeValue(file.toFile(), config);
    process =
        Program.start(
            new ProcessBuilder(
                program.toString(),
                "--config.file=" + file,
                "--storage.tsdb.path=" + folder.resolve("data"),
                "--rules.alert.resend-delay=1s",
                "--web.user-assets=docs",
                "--web.external-url=http://127.0.0.1:" + port,
                "--web.listen-address=127.0.0.1:" + port),
            folder.resolve("prometheus.log"));
  }

  /** The result of an instant query, which must be valid. */
  public List<Sample> query(String promql) {
    List<Sample> samples = new ArrayList<>();
    for (JsonNode series : get("query?query=" + URLEncoder.encode(promql, UTF_8)).get("result")) {
      Map<String, String> labels = new TreeMap<>();
      series
          .get("metric")
          .properties()
          .forEach(label -> labels.put(label.getKey(), label.getValue().asText()));
      samples.add(
          new Sample(
              labels,
              Double.parseDouble(series.at("/value/1").asText().replace("Inf", "Infinity"))));
    }
    return samples;
  }

  public List<Double> values(String promql) {
    return query(promql).stream().map(Sample::value).toList();
  }

  /** What a link to this Prometheus leads to. */
  public String follow(String link) {
    assertThat(link).startsWith("http://127.0.0.1:" + port + "/");
    return Http.text(Http.to(port, URI.create(link).getPath()));
  }

  /** Why rules failed at their last evaluation. */
  public List<String> ruleErrors() {
    return get("rules").findValuesAsText("lastError");
  }

  @Override
  public void close() {
    Program.kill(process);
  }

  private JsonNode get(String call) {
    return Http.json(Http.to(port, "/api/v1/" + call)).get("data");
  }
}
