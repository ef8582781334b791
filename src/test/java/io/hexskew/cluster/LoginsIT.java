package io.hexskew.cluster;

import static io.hexskew.testing.FlinkCluster.eventually;
import static io.hexskew.testing.SecuredKafka.SECRET;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.demo.Broker;
import io.hexskew.model.Alert;
import io.hexskew.testing.Cli;
import io.hexskew.testing.EveryCommand;
import io.hexskew.testing.FlinkCluster;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Launched;
import io.hexskew.testing.Program;
import io.hexskew.testing.TokenServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** OAuth, and a login module from a jar of the user's, in the release and on a cluster. */
@Tag("long")
class LoginsIT {
  private static final String ALLOWED_URLS = "org.apache.kafka.sasl.oauthbearer.allowed.urls";
  private static final String OAUTH = "org.apache.kafka.common.security.oauthbearer.OAuthBearer";
  private static final String SERVERS = "127.0.0.1:" + Broker.freePort();

  private static TokenServer tokens;
  private static Kafka kafka;
  private static String topic;
  private static Path loginJar;

  @TempDir Path folder;

  @BeforeAll
  static void start(@TempDir Path home) throws IOException, GeneralSecurityException {
    tokens = new TokenServer();
    // For the broker. hexskew runs in other processes, which are told nothing.
    System.setProperty(ALLOWED_URLS, tokens.url("/keys"));
    String listener = "listener.name.sasl_plaintext.";
    kafka =
        new Kafka(
            Map.of(
                "listeners",
                "SASL_PLAINTEXT://" + SERVERS,
                "listener.security.protocol.map",
                "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT",
                "sasl.enabled.mechanisms",
                "OAUTHBEARER,PLAIN",
                "sasl.oauthbearer.jwks.endpoint.url",
                tokens.url("/keys"),
                "sasl.oauthbearer.expected.audience",
                TokenServer.AUDIENCE,
                listener + "oauthbearer.sasl.server.callback.handler.class",
                OAUTH + "ValidatorCallbackHandler",
                listener + "oauthbearer.sasl.jaas.config",
                OAUTH + "LoginModule required;",
                listener + "plain.sasl.jaas.config",
                "org.apache.kafka.common.security.plain.PlainLoginModule required user_vault=\"vault-s3cret\";"));
    topic = kafka.topic("rides", 4);
    EveryCommand.skew(kafka, topic);

    loginJar = home.resolve("vault login.jar");
    Path classes = home.resolve("classes");
    tool(
        "javac",
        List.of("-proc:none", "-cp", System.getProperty("java.class.path"), "-d", classes),
        "src/test/resources/login/VaultLoginModule.java");
    tool("jar", "--create", "--file", loginJar, "-C", classes, ".");
  }

  @AfterAll
  static void stop() {
    kafka.close();
    tokens.close();
    System.clearProperty(ALLOWED_URLS);
  }

  @Test
  void oauthWorksEmbedded() throws IOException {
    String alerts = Kafka.name("alerts");

    embedded("", backfill(alerts), oauth("/token", TokenServer.CLIENT_SECRET)).ok();

    assertThat(kafka.read(alerts, Alert.class)).extracting(Alert::hotPartition).startsWith(3);
    Cli.Result wrong = embedded("", "inspect", "--topic", topic, oauth("/token", "no-" + SECRET));
    assertThat(wrong.refused()).contains("token endpoint").doesNotContain(SECRET);
  }

  @Test
  void aTokenServerThatIsDownIsAnOutageAndNoMistake() throws Exception {
    String stopped;
    try (TokenServer other = new TokenServer()) {
      stopped = other.url("/token");
    }
    List<String> login =
        oauth(
            "/token",
            TokenServer.CLIENT_SECRET,
            "sasl.oauthbearer.token.endpoint.url=" + stopped,
            "sasl.login.retry.backoff.max.ms=200");

    Cli.Result result = embedded("", "inspect", "--topic", topic, login);

    assertThat(result.status()).isOne();
    assertThat(result.err()).contains("cannot be reached").doesNotContain(SECRET);
  }

  /** This process has the list that the broker was given. */
  @Test
  void aListOfTokenEndpointsThatTheJvmWasGivenStands() throws IOException {
    Cli.Result result =
        Cli.run("inspect", "--topic", topic, oauth("/token", TokenServer.CLIENT_SECRET));

    assertThat(result.refused()).contains(ALLOWED_URLS);
  }

  @Test
  void aLoginModuleFromAnExtraJarWorksEmbedded() throws IOException {
    String alerts = Kafka.name("alerts");

    embedded(loginJar, backfill(alerts), vault()).ok();

    assertThat(kafka.read(alerts, Alert.class)).extracting(Alert::hotPartition).startsWith(3);
    assertThat(Cli.run("inspect", "--topic", topic, vault()).refused())
        .contains("com.example.VaultLoginModule", "HEXSKEW_CLASSPATH");
  }

  @Test
  void bothWorkSideBySideOnACluster(@TempDir Path home) throws IOException {
    try (FlinkCluster cluster = new FlinkCluster(home)) {
      List<List<String>> logins =
          List.of(
              Cli.words(oauth("/token", TokenServer.CLIENT_SECRET), "--exactly-once"),
              oauth("/token-too", TokenServer.CLIENT_SECRET),
              vault());
      List<String> alerts = logins.stream().map(unused -> Kafka.name("alerts")).toList();
      for (int job = 0; job < logins.size(); job++) {
        cluster
            .run(
                List.of("env", "HEXSKEW_CLASSPATH=" + loginJar, "scripts/submit", "watch"),
                List.of("--topic", topic, "--topic-pattern", "later.*", "--count", "records"),
                List.of("--from", "1h", "--parallelism", 1, "--alert-topic", alerts.get(job)),
                logins.get(job))
            .ok();
      }
      // The job manager finds this one, with a login of its own.
      String later = kafka.topic("later", 4);
      EveryCommand.skew(kafka, later);

      for (String sent : alerts) {
        eventually(
            () ->
                assertThat(kafka.read(sent, Alert.class))
                    .extracting(Alert::topic)
                    .contains(topic, later));
      }
      assertThat(cluster.logs()).doesNotContain(SECRET, "to RESTARTING");
    }
  }

  private List<String> backfill(String alerts) {
    return Cli.words(
        "backfill", "--topic", topic, "--alert-topic", alerts, "--out", folder.resolve("run"));
  }

  private static Cli.Result embedded(Object classPath, Object... args) {
    return Program.run(
        List.of("env", "HEXSKEW_CACHE=off", "HEXSKEW_CLASSPATH=" + classPath),
        List.of("JAVA_OPTS=-XX:TieredStopAtLevel=1", Launched.release()),
        List.of(args));
  }

  private List<String> oauth(String endpoint, String secret, String... more) throws IOException {
    return clientFile(
        "sasl.mechanism=OAUTHBEARER",
        "sasl.jaas.config=" + OAUTH + "LoginModule required;",
        "sasl.login.callback.handler.class=" + OAUTH + "LoginCallbackHandler",
        "sasl.oauthbearer.token.endpoint.url=" + tokens.url(endpoint),
        "sasl.oauthbearer.client.credentials.client.id=" + TokenServer.CLIENT,
        "sasl.oauthbearer.client.credentials.client.secret=" + secret,
        List.of(more));
  }

  private List<String> vault() throws IOException {
    return clientFile(
        "sasl.mechanism=PLAIN",
        "sasl.jaas.config=com.example.VaultLoginModule required;",
        "sasl.client.callback.handler.class=com.example.VaultLoginModule$Handler");
  }

  private List<String> clientFile(Object... lines) throws IOException {
    List<String> all =
        Cli.words(
            "bootstrap.servers=" + SERVERS, "security.protocol=SASL_PLAINTEXT", List.of(lines));
    return Cli.words("--kafka-config", Files.write(folder.resolve(Kafka.name("client")), all));
  }

  private static void tool(String name, Object... args) {
    String[] words = Cli.words(args).toArray(String[]::new);
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, words))
        .isZero();
  }
}
