package io.hexskew.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.model.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Headless Chromium, driven through chromedriver's WebDriver protocol on loopback. Opening a page
 * and every action on it fail where the page logs an error.
 */
public final class Browser implements AutoCloseable {
  public static final String ENTER = "\uE007";
  public static final String ESCAPE = "\uE00C";
  public static final String END = "\uE010";
  public static final String HOME = "\uE011";
  public static final String LEFT = "\uE012";
  public static final String UP = "\uE013";
  public static final String RIGHT = "\uE014";
  public static final String DOWN = "\uE015";

  /** A phone's width. */
  public static final int PHONE = 390;

  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final int TOUCH_STEPS = 4;
  private static final Pattern STARTED = Pattern.compile("started successfully on port (\\d+)");
  private static final String ELEMENT = "element-6066-11e4-a52e-4f735466cecf";

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Process driver;
  private final String session;

  /** Keeps chromedriver's output and Chromium's profile in {@code scratch}. */
  public Browser(Path scratch) throws IOException {
    Path chromium = Needs.program("chromium");
    Path log = scratch.resolve("chromedriver.log");
    driver =
        new ProcessBuilder(Needs.program("chromedriver").toString(), "--port=0")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      Matcher started =
          await()
              .atMost(PATIENCE)
              .until(() -> STARTED.matcher(Files.readString(log)), Matcher::find);
      String sessions = "http://127.0.0.1:" + started.group(1) + "/session";
      JsonNode created = send("POST", sessions, capabilities(chromium, scratch.resolve("profile")));
      session = sessions + "/" + created.get("sessionId").asText();
    } catch (RuntimeException e) {
      stopDriver();
      throw e;
    }
  }

  /** Opens a file at this width in light colours, forgetting the requests of the page before. */
  public void open(Path file, int width) {
    open(file, width, 2000, false);
  }

  /** The same on a phone's touch screen. */
  public void openOnPhone(Path file) {
    open(file, PHONE, 844, true);
  }

  private void open(Path file, int width, int height, boolean phone) {
    post("/url", Map.of("url", "about:blank"));
    log("performance");
    devTools(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", phone));
    devTools("Emulation.setTouchEmulationEnabled", Map.of("enabled", phone, "maxTouchPoints", 2));
    prefer("light");
    post("/url", Map.of("url", file.toUri().toString()));
    settle();
  }

  /** Sets the system's colour scheme: "light" or "dark". */
  public void prefer(String scheme) {
    devTools(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    settle();
  }

  /** Runs the body of a function in the page, and returns its result. */
  public JsonNode run(String script, Object... arguments) {
    return post("/execute/sync", Map.of("script", script, "args", List.of(arguments)));
  }

  /** The visible text of each element that matches a CSS selector. */
  public List<String> texts(String selector) {
    return run(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText)", selector)
        .valueStream()
        .map(JsonNode::asText)
        .toList();
  }

  public String text(String selector) {
    return get("/element/" + find(selector) + "/text").asText();
  }

  public void click(String selector) {
    post("/element/" + find(selector) + "/click", Map.of());
    settle();
  }

  /** Presses the mouse at one offset from an element's centre and lets go at another. */
  public void drag(String selector, int fromX, int fromY, int toX, int toY) {
    run("document.querySelector(arguments[0]).scrollIntoView({block: 'center'})", selector);
    Map<String, String> origin = Map.of(ELEMENT, find(selector));
    List<Map<String, Object>> steps =
        List.of(
            Map.of("type", "pointerMove", "origin", origin, "x", fromX, "y", fromY),
            Map.of("type", "pointerDown", "button", 0),
            Map.of("type", "pointerMove", "origin", origin, "x", toX, "y", toY),
            Map.of("type", "pointerUp", "button", 0));
    post(
        "/actions",
        Map.of("actions", List.of(Map.of("type", "pointer", "id", "mouse", "actions", steps))));
    settle();
  }

  /** Moves one finger across an element's middle, between two offsets from its centre. */
  public void swipe(String selector, int fromX, int toX) {
    touch(selector, new int[] {fromX}, new int[] {toX});
  }

  /** Moves two fingers on either side of an element's centre from one distance to another. */
  public void pinch(String selector, int from, int to) {
    touch(selector, new int[] {-from / 2, from / 2}, new int[] {-to / 2, to / 2});
  }

  private void touch(String selector, int[] from, int[] to) {
    JsonNode box =
        run(
            """
            const target = document.querySelector(arguments[0]);
            target.scrollIntoView({block: 'center'});
            const {x, y, width, height} = target.getBoundingClientRect();
            return {x: x + width / 2, y: y + height / 2};
            """,
            selector);
    settle();
    for (int step = 0; step <= TOUCH_STEPS; step++) {
      List<Map<String, Object>> fingers = new ArrayList<>();
      for (int i = 0; i < from.length; i++) {
        double x =
            box.get("x").asDouble() + from[i] + (to[i] - from[i]) * step / (double) TOUCH_STEPS;
        fingers.add(Map.of("id", i, "x", x, "y", box.get("y").asDouble()));
      }
      devTools(
          "Input.dispatchTouchEvent",
          Map.of("type", step == 0 ? "touchStart" : "touchMove", "touchPoints", fingers));
    }
    devTools("Input.dispatchTouchEvent", Map.of("type", "touchEnd", "touchPoints", List.of()));
    settle();
  }

  /** What a canvas shows, to compare with what it showed before. */
  public int pixels(String selector) {
    return run("return document.querySelector(arguments[0]).toDataURL()", selector).hashCode();
  }

  /** Focuses an element and presses keys. */
  public void type(String selector, String keys) {
    post("/element/" + find(selector) + "/value", Map.of("text", keys));
    settle();
  }

  /** The console's errors since the last call: uncaught exceptions and refused content too. */
  public List<String> errors() {
    return log("browser").stream()
        .filter(entry -> entry.get("level").asText().equals("SEVERE"))
        .map(entry -> entry.get("message").asText())
        .toList();
  }

  /** What has been requested since the last call, the opened file included. */
  public List<String> requests() {
    return log("performance").stream()
        .map(entry -> Json.read(entry.get("message").asText(), JsonNode.class).get("message"))
        .filter(event -> event.get("method").asText().equals("Network.requestWillBeSent"))
        .map(event -> event.at("/params/request/url").asText())
        .filter(url -> !url.startsWith("data:"))
        .toList();
  }

  /** Saves the whole page as {@code target/screenshots/NAME.png}, for people to look at. */
  public void screenshot(String name) throws IOException {
    JsonNode page =
        run("return {x: 0, y: 0, width: innerWidth, height: document.body.offsetHeight, scale: 1}");
    JsonNode png =
        devTools("Page.captureScreenshot", Map.of("captureBeyondViewport", true, "clip", page));
    Path folder = Files.createDirectories(Path.of("target", "screenshots"));
    Files.write(
        folder.resolve(name + ".png"), Base64.getDecoder().decode(png.get("data").asText()));
  }

  @Override
  public void close() {
    try {
      send("DELETE", session, Map.of());
    } finally {
      stopDriver();
    }
  }

  private void stopDriver() {
    List<ProcessHandle> started =
        Stream.concat(driver.descendants(), Stream.of(driver.toHandle())).toList();
    started.forEach(ProcessHandle::destroyForcibly);
    driver.onExit().join();
  }

  private static Map<String, Object> capabilities(Path chromium, Path profile) {
    List<String> flags =
        new ArrayList<>(
            List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--hide-scrollbars",
                "--user-data-dir=" + profile));
    if (System.getProperty("user.name").equals("root")) {
      // Chromium does not start as root with its sandbox.
      flags.add("--no-sandbox");
    }
    return Map.of(
        "capabilities",
        Map.of(
            "alwaysMatch",
            Map.of(
                "goog:chromeOptions", Map.of("binary", chromium.toString(), "args", flags),
                "goog:loggingPrefs", Map.of("browser", "ALL", "performance", "ALL"))));
  }

  /** Waits until what the page has asked to draw is drawn. */
  private void settle() {
    run("return new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))");
    assertThat(errors()).as("the page's errors").isEmpty();
  }

  private String find(String selector) {
    return post("/element", Map.of("using", "css selector", "value", selector))
        .get(ELEMENT)
        .asText();
  }

  private List<JsonNode> log(String type) {
    return post("/se/log", Map.of("type", type)).valueStream().toList();
  }

  private JsonNode devTools(String command, Map<String, Object> parameters) {
    return post("/goog/cdp/execute", Map.of("cmd", command, "params", parameters));
  }

  private JsonNode get(String path) {
    return send("GET", session + path, Map.of());
  }

  private JsonNode post(String path, Map<String, Object> body) {
    return send("POST", session + path, body);
  }

  private JsonNode send(String method, String url, Map<String, Object> body) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url))
            .timeout(PATIENCE)
            .method(
                method,
                HttpRequest.BodyPublishers.ofString(method.equals("POST") ? Json.write(body) : ""))
            .build();
    HttpResponse<String> response =
        http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    JsonNode value = Json.read(response.body(), JsonNode.class).get("value");
    if (response.statusCode() != 200) {
      throw new IllegalStateException(method + " " + url + ": " + value.get("message").asText());
    }
    return value;
  }
}
