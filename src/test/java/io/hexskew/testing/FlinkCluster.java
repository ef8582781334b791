package io.hexskew.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.cli.Main;
import io.hexskew.demo.Broker;
import io.hexskew.model.Json;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ConfigurationUtils;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.util.FileUtils;
import org.awaitility.core.ThrowingRunnable;

/**
 * A real standalone Flink cluster with the shipped flink-conf/: a job manager and a task manager,
 * each a process of its own. Flink is found through FLINK_HOME, or where .ci/install-flink puts it.
 */
public final class FlinkCluster implements AutoCloseable {
  private static final Pattern JOB_ID = Pattern.compile("JobID (\\p{XDigit}{32})");
  private static final Path JAR = Path.of("target", "hexskew-job.jar").toAbsolutePath();

  private final Path home =
      Needs.file(
              Path.of(
                  System.getenv().getOrDefault("FLINK_HOME", ".ci/tools/flink"), "bin", "flink"))
          .getParent()
          .getParent();
  private final int restPort = Broker.freePort();
  private final int metricsPort = Broker.freePort();
  private final Path folder;
  private final List<String> jobManagerCommand;
  private Process jobManager;
  private Process taskManager;

  /** Starts the cluster, which keeps its configuration, logs and state in {@code folder}. */
  public FlinkCluster(Path folder) throws IOException {
    this(folder, Map.of(), List.of(), "jobmanager.sh", List.of());
  }

  private FlinkCluster(
      Path folder,
      Map<String, String> settings,
      List<Path> plugIns,
      String script,
      List<String> args)
      throws IOException {
    this.folder = folder;
    configure(settings);
    Path links = Files.createDirectories(folder.resolve("plugins"));
    for (Path plugIn :
        Stream.concat(plugIns.stream(), Stream.of(home.resolve("plugins/metrics-prometheus")))
            .toList()) {
      Files.createSymbolicLink(links.resolve(plugIn.getFileName()), plugIn);
    }
    jobManagerCommand = Cli.words(home.resolve("bin").resolve(script), "start-foreground", args);
    jobManager = Program.start(command(jobManagerCommand), log("jobmanager"));
    boolean started = false;
    try {
      startTaskManager();
      started = true;
    } finally {
      if (!started) {
        close();
      }
    }
  }

  /** A cluster for one job, whose command runs in the job manager, as on Kubernetes. */
  public static FlinkCluster application(
      Path folder, Map<String, String> settings, List<Path> plugIns, Object... args)
      throws IOException {
    return new FlinkCluster(
        folder,
        settings,
        plugIns,
        "standalone-job.sh",
        Cli.words("--jars", JAR.toUri(), "--job-classname", Main.class.getName(), Cli.words(args)));
  }

  public Path jar() {
    return JAR;
  }

  /** Where the task manager serves its gauges. */
  public int metricsPort() {
    return metricsPort;
  }

  public Process jobManager() {
    return jobManager;
  }

  public Process taskManager() {
    return taskManager;
  }

  /** The processes' java.io.tmpdir. */
  public Path tmp() {
    return folder.resolve("tmp");
  }

  /** Runs Flink's command line against this cluster. */
  public Cli.Result flink(Object... args) {
    return run(commandLine(), Cli.words(args));
  }

  public Path commandLine() {
    return home.resolve("bin/flink");
  }

  /** Runs a program, such as scripts/submit, with this cluster in its environment. */
  public Cli.Result run(Object... command) {
    return Program.run(command(command));
  }

  /** Submits a command of hexskew with {@code flink run -d}, and returns the job's id. */
  public String submit(Object... args) {
    return jobId(flink("run", "-d", JAR, Cli.words(args)));
  }

  public static String jobId(Cli.Result submission) {
    Matcher id = JOB_ID.matcher(submission.ok().out());
    assertThat(id.find()).as(submission.out()).isTrue();
    return id.group(1);
  }

  /** Uploads the jar as the web UI does, and returns its id. */
  public String upload() throws IOException {
    String boundary = UUID.randomUUID().toString();
    String head =
        "--"
            + boundary
            + "\r\nContent-Disposition: form-data; name=\"jarfile\"; filename=\"hexskew-job.jar\"\r\n\r\n";
    List<byte[]> parts =
        List.of(
            head.getBytes(UTF_8),
            Files.readAllBytes(JAR),
            ("\r\n--" + boundary + "--\r\n").getBytes(UTF_8));
    HttpRequest.Builder request =
        Http.to(restPort, "/jars/upload")
            .header("Content-Type", "multipart/form-data; boundary=" + boundary)
            .POST(BodyPublishers.ofByteArrays(parts));
    return Path.of(Http.json(request).get("filename").asText()).getFileName().toString();
  }

  /** Submits as the web UI does, so that the command runs inside the job manager. */
  public String submitUploaded(String jarId, Object... args) {
    return post("/jars/" + jarId + "/run", Map.of("programArgsList", Cli.words(args)))
        .get("jobid")
        .asText();
  }

  /** A page of the REST interface behind the web UI. */
  public String page(String path) {
    return Http.text(Http.to(restPort, path));
  }

  public JsonNode get(String path) {
    return Http.json(Http.to(restPort, path));
  }

  /** RUNNING, FINISHED, FAILED and so on. */
  public String status(String job) {
    return get("/jobs/" + job + "/status").get("status").asText();
  }

  public void awaitStatus(String job, String status) {
    eventually(
        () -> assertThat(status(job)).as(page("/jobs/" + job + "/exceptions")).isEqualTo(status));
  }

  /** Waits until the job has completed a checkpoint that began after this call. */
  public void checkpoint(String job) {
    String path = "/jobs/" + job + "/checkpoints";
    eventually(
        () -> {
          String asked = path + "/" + post(path, Map.of()).get("request-id").asText();
          eventually(() -> assertThat(get(asked).at("/status/id").asText()).isEqualTo("COMPLETED"));
          assertThat(get(asked).at("/operation/failureCause/stack-trace").asText()).isEmpty();
        });
  }

  public void cancel(String job) {
    Http.text(
        Http.to(restPort, "/jobs/" + job + "?mode=cancel")
            .method("PATCH", BodyPublishers.noBody()));
    awaitStatus(job, "CANCELED");
  }

  /** The id of an application cluster's job, once there is one. */
  public String onlyJob() {
    eventually(() -> assertThat(get("/jobs").get("jobs")).hasSize(1));
    return get("/jobs").at("/jobs/0/id").asText();
  }

  /** Waits until an application cluster ends with its job, and returns its exit status. */
  public int awaitEnd() {
    eventually(() -> assertThat(jobManager.isAlive()).isFalse());
    return jobManager.exitValue();
  }

  /** Kills the job manager with -9, and starts another. */
  public void restartJobManager() {
    Program.kill(jobManager);
    jobManager = Program.start(command(jobManagerCommand), log("jobmanager"));
  }

  /** Kills the task manager with -9, and waits until the job manager has noticed. */
  public void killTaskManager() {
    Program.kill(taskManager);
    awaitTaskManagers(0);
  }

  public void startTaskManager() {
    taskManager =
        Program.start(
            command(
                home.resolve("bin/taskmanager.sh"),
                "start-foreground",
                "-Dmetrics.reporter.prom.port=" + metricsPort),
            log("taskmanager"));
    awaitTaskManagers(1);
  }

  /** All that the cluster and its last client have logged. */
  public String logs() throws IOException {
    StringBuilder all = new StringBuilder();
    try (Stream<Path> files = Files.list(folder.resolve("log"))) {
      for (Path file : files.toList()) {
        all.append(new String(Files.readAllBytes(file), UTF_8));
      }
    }
    return all.toString();
  }

  /** Waits until the assertions hold. */
  public static void eventually(ThrowingRunnable assertions) {
    await()
        .atMost(Kafka.PATIENCE)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(250))
        .ignoreExceptions()
        .untilAsserted(assertions);
  }

  /** Ends the processes, and adds their logs to target/flink-cluster.log. */
  @Override
  public void close() throws IOException {
    Program.kill(taskManager);
    Program.kill(jobManager);
    Files.writeString(
        Path.of("target", "flink-cluster.log"),
        logs(),
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
  }

  private JsonNode post(String path, Object body) {
    return Http.json(Http.to(restPort, path).POST(BodyPublishers.ofString(Json.write(body))));
  }

  private void awaitTaskManagers(int count) {
    eventually(() -> assertThat(get("/overview").get("taskmanagers").asInt()).isEqualTo(count));
  }

  private void configure(Map<String, String> settings) throws IOException {
    Path conf = folder.resolve("conf");
    FileUtils.copy(
        new org.apache.flink.core.fs.Path(Path.of("flink-conf").toUri()),
        new org.apache.flink.core.fs.Path(conf.toUri()),
        false);
    Files.createDirectories(folder.resolve("log"));
    Files.createDirectories(tmp());
    Configuration config = GlobalConfiguration.loadConfiguration(conf.toString());
    Map.of(
            "rest.port", restPort,
            "jobmanager.rpc.port", Broker.freePort(),
            "metrics.reporter.prom.port", 0,
            "execution.checkpointing.dir", folder.resolve("checkpoints").toUri(),
            "execution.checkpointing.savepoint-dir", folder.resolve("savepoints").toUri(),
            "env.pid.dir", tmp(),
            "env.log.dir", folder.resolve("log"),
            // Flink would take a jar of the same name that an earlier run had left there.
            "user.artifacts.base-dir", folder.resolve("artifacts"),
            "heartbeat.interval", "500ms")
        .forEach((key, value) -> config.setString(key, value.toString()));
    settings.forEach(config::setString);
    String jvm = "env.java.opts.all";
    config.setString(
        jvm, config.getString(jvm, "") + " -XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + tmp());
    Files.write(
        conf.resolve("config.yaml"), ConfigurationUtils.convertConfigToWritableLines(config, true));
  }

  private ProcessBuilder command(Object... words) {
    ProcessBuilder command = new ProcessBuilder(Cli.words(words));
    command
        .environment()
        .putAll(
            Map.of(
                "FLINK_HOME", home.toString(),
                "FLINK_CONF_DIR", folder.resolve("conf").toString(),
                "FLINK_PLUGINS_DIR", folder.resolve("plugins").toString(),
                "AWS_EC2_METADATA_DISABLED", "true",
                "JAVA_HOME", System.getProperty("java.home"),
                "HEXSKEW_JAR", JAR.toString()));
    return command;
  }

  private Path log(String name) {
    return folder.resolve("log").resolve(name + ".out");
  }
}
