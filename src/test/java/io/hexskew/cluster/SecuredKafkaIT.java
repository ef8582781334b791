package io.hexskew.cluster;

import static io.hexskew.testing.SecuredKafka.PASSWORD;
import static io.hexskew.testing.SecuredKafka.SECRET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.testing.Bursts;
import io.hexskew.testing.Cli;
import io.hexskew.testing.EveryCommand;
import io.hexskew.testing.FlinkCluster;
import io.hexskew.testing.History;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Scrape;
import io.hexskew.testing.SecuredKafka;
import io.hexskew.testing.SecuredKafka.Grant;
import io.hexskew.testing.Watch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** TLS, SCRAM and the ACLs of docs/security.md: those suffice, and each of them is needed. */
@Tag("long")
class SecuredKafkaIT {
  private static SecuredKafka secured;
  private static Kafka kafka;

  private final String topic = kafka.topic("secured", 4);
  private final String alerts = kafka.topic("alerts", 1);
  private final Grant read = onTopic(topic, AclOperation.READ);
  private final Grant describe = onTopic(topic, AclOperation.DESCRIBE);
  private final Grant write = onTopic(alerts, AclOperation.WRITE);
  private final Grant findOpen = onTopic(alerts, AclOperation.READ);
  private final Grant transact =
      new Grant(ResourceType.TRANSACTIONAL_ID, "hexskew/*", AclOperation.WRITE);

  @TempDir Path folder;

  @BeforeAll
  static void start(@TempDir Path keys) throws IOException, GeneralSecurityException {
    secured = new SecuredKafka(keys);
    kafka = secured.kafka();
  }

  @AfterAll
  static void stop() throws IOException {
    secured.close();
    assertThat(Files.readString(Path.of("target", "tests.log"))).doesNotContain(SECRET);
  }

  @BeforeEach
  void produceThreeSkewedWindows() {
    long start = System.currentTimeMillis() - Duration.ofHours(1).toMillis();
    kafka.produce(
        IntStream.range(0, 3)
            .boxed()
            .flatMap(i -> Bursts.records(topic, start + i * 300_000L, Bursts.SKEWED)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"JKS", "PKCS12", "PEM"})
  void aClientCertificateIsReadFromEachKindOfStore(String type) throws IOException {
    secured.allow(SecuredKafka.CERTIFIED, List.of(read));

    Cli.Result result =
        Cli.run("inspect", "--topic", topic, config(secured.mutualLines(folder, type)));

    assertThat(result.ok().out()).contains(topic, "4 partitions");
  }

  @Test
  void readIsAllThatAWatchedTopicNeeds() throws IOException {
    String rides = kafka.topic("rides", 4);
    EveryCommand.skew(kafka, rides);
    List<Grant> grants = new ArrayList<>(List.of(onTopic(rides, AclOperation.READ)));
    for (String output : Watch.outputs(folder.resolve("state"))) {
      grants.add(onTopic(kafka.create(output, 1, Map.of()), AclOperation.WRITE));
    }

    assertThat(EveryCommand.findsTheSkew(kafka, rides, folder, scram(grants)))
        .contains("DescribeConfigs");
  }

  @Test
  void withReadAloneCompactionIsToldFromTheOffsets() throws IOException {
    String table =
        kafka.create(
            Kafka.name("table"),
            1,
            Map.of(
                "cleanup.policy", "compact", "segment.ms", "1", "min.cleanable.dirty.ratio", "0"));
    kafka.produce(History.minutes(table, 0, 1, 500));
    kafka.produce(History.minutes(table, 1, 2, 1));
    List<String> reader = scram(List.of(onTopic(table, AclOperation.READ)));
    FlinkCluster.eventually(() -> assertThat(kafka.read(table, Object.class)).hasSizeLessThan(10));

    assertThat(
            Cli.run("backfill", "--topic", table, "--out", folder.resolve("run"), reader).refused())
        .contains("is compacted");
  }

  @Test
  void exactlyOnceWorksWithTheLeastAcls() throws IOException {
    backfill(List.of(read, write, findOpen, transact), "--exactly-once").ok();

    assertThat(kafka.read(alerts, Alert.class))
        .extracting(Alert::cause)
        .containsExactly(Cause.HOT_CELL);
  }

  @Test
  void countingByOffsetsNeedsNoRead() throws IOException {
    backfill(List.of(describe, write), "--count", "offsets").ok();

    assertThat(kafka.read(alerts, Alert.class)).extracting(Alert::hotPartition).containsExactly(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"records", "offsets"})
  void lagNeedsOnlyDescribeOnTheGroup(String count) throws IOException {
    String group = Kafka.name("dispatch");
    Kafka.done(
        kafka
            .admin()
            .alterConsumerGroupOffsets(
                group, Map.of(new TopicPartition(topic, 3), new OffsetAndMetadata(100)))
            .all());
    List<Grant> grants =
        List.of(
            count.equals("records") ? read : describe,
            new Grant(ResourceType.GROUP, group, AclOperation.DESCRIBE),
            onTopic("alerts-*", AclOperation.CREATE),
            onTopic("alerts-*", AclOperation.WRITE),
            onTopic("windows-*", AclOperation.CREATE),
            onTopic("windows-*", AclOperation.WRITE));

    try (Watch watch =
        new Watch(
            kafka,
            folder.resolve("state"),
            "--topic",
            topic,
            Bursts.FLAGS,
            "--count",
            count,
            "--consumer-group",
            group,
            scram(grants))) {
      watch.eventually(
          () -> {
            assertThat(watch.gauge("lag_records", "partition=\"3\"")).contains(200.0);
            assertThat(watch.gauge("lag_seconds", "partition=\"3\"").orElse(0.0))
                .isGreaterThan(1000);
            assertThat(watch.windows()).isNotEmpty();
          });
    }
  }

  @Test
  void eachMissingAclIsNamedAtLaunch() throws IOException {
    assertThat(backfill(List.of(write)).refused()).contains("topic " + topic, "not authorized");
    assertThat(backfill(List.of(describe, write)).refused())
        .contains("read topic " + topic, "not authorized");
    assertThat(backfill(List.of(read)).refused())
        .contains("write to topic " + alerts, "not authorized");
    assertThat(backfill(List.of(read, findOpen)).refused()).contains(alerts, "The Write ACL");
    assertThat(backfill(List.of(read, write, transact), "--exactly-once").refused())
        .contains(alerts, "The Read ACL");
    assertThat(backfill(List.of(read, write, findOpen), "--exactly-once").refused())
        .contains("hexskew/backfill/", "An ACL on the transactional id");
  }

  @Test
  void watchTooNamesAMissingAclAtLaunch() throws IOException {
    List<Grant> outputs =
        List.of(onTopic("alerts-*", AclOperation.ALL), onTopic("windows-*", AclOperation.ALL));
    List<Grant> unreadable = Stream.concat(outputs.stream(), Stream.of(describe)).toList();
    List<Grant> unwritable =
        List.of(
            read,
            onTopic("alerts-*", AclOperation.CREATE),
            onTopic("alerts-*", AclOperation.DESCRIBE));

    try (Watch watch =
        new Watch(kafka, folder.resolve("state"), "--topic", topic, scram(unreadable))) {
      assertThat(watch.ended().refused()).contains("topic " + topic, "not authorized");
    }
    try (Watch watch =
        new Watch(kafka, folder.resolve("state"), "--topic", topic, scram(unwritable))) {
      assertThat(watch.ended().refused()).contains("write to topic alerts-", "The Write ACL");
    }
  }

  @Test
  void aFailedLoginIsNamedWithoutItsSecret() throws IOException {
    String user = secured.user(List.of(read));
    List<String> right = secured.scramLines(folder, "JKS", user, PASSWORD);

    assertThat(refusal(secured.scramLines(folder, "JKS", user, "wrong-" + SECRET)))
        .contains("authentication failed");
    assertThat(refusal(right, "sasl.mechanism=SCRAM-SHA-256"))
        .contains("authentication failed", "sasl.mechanism");
    assertThat(
            refusal(
                right, "sasl.jaas.config=com.example.Absent required password=\"" + SECRET + "\";"))
        .contains("login module");
    assertThat(refusal(without(right, "sasl.jaas"))).contains("sasl.jaas.config");
    assertThat(refusal(without(right, "ssl."))).contains("TLS handshake failed");
    assertThat(refusal(without(secured.mutualLines(folder, "PEM"), "ssl.keystore")))
        .contains("TLS handshake failed");
  }

  @Test
  void aStoreThatCannotBeOpenedIsNamedWithoutItsSecret() throws IOException {
    for (String type : List.of("JKS", "PKCS12")) {
      List<String> right = secured.mutualLines(folder, type);

      assertThat(refusal(right, "ssl.truststore.password=wrong-" + SECRET))
          .contains("ssl.truststore.password is wrong");
      assertThat(refusal(right, "ssl.keystore.password=wrong-" + SECRET))
          .contains("ssl.keystore.password is wrong");
      assertThat(refusal(right, "ssl.key.password=wrong-" + SECRET))
          .contains("ssl.key.password does not open");
      assertThat(refusal(right, "ssl.keystore.location=" + folder.resolve("truststore." + type)))
          .contains("holds 0");
      assertThat(refusal(right, "ssl.keystore.location=absent.jks"))
          .contains("absent.jks", "missing");
    }
    assertThat(refusal(without(secured.mutualLines(folder, "PEM"), "ssl.truststore.type")))
        .contains("not a JKS file");
  }

  @Test
  void onAClusterTheFilesStayWithTheSubmitterAndSecretsShowNowhere(@TempDir Path home)
      throws IOException {
    List<Grant> least = List.of(read, write);
    secured.allow(SecuredKafka.CERTIFIED, least);
    String user = secured.user(least);
    try (FlinkCluster cluster = new FlinkCluster(home)) {
      StringBuilder seen = new StringBuilder();
      List<String> watch =
          List.of("watch", "--topic", topic, "--alert-topic", alerts, "--from", "2h");
      Cli.Result wrong =
          cluster.flink(
              "run",
              "-d",
              cluster.jar(),
              watch,
              config(secured.scramLines(folder, "PEM", user, "wrong-" + SECRET)));
      assertThat(wrong.refused()).contains("authentication failed");
      seen.append(wrong).append(cluster.logs());

      cluster.killTaskManager();
      List<String> jobs =
          List.of(
              cluster.submit(watch, config(secured.mutualLines(folder, "JKS"))),
              cluster.submit(watch, config(secured.scramLines(folder, "PKCS12", user, PASSWORD))));
      org.apache.flink.util.FileUtils.cleanDirectory(folder.toFile());
      cluster.startTaskManager();
      FlinkCluster.eventually(() -> assertThat(kafka.read(alerts, Alert.class)).hasSize(2));

      for (String job : jobs) {
        for (String page :
            List.of(
                "",
                "/config",
                "/plan",
                "/exceptions",
                "/jobmanager/config",
                "/checkpoints/config")) {
          seen.append(cluster.page("/jobs/" + job + page));
        }
        cluster.cancel(job);
      }
      seen.append(cluster.page("/jobmanager/config"))
          .append(Scrape.lines(cluster.metricsPort()))
          .append(cluster.logs());
      assertThat(seen).contains(topic).doesNotContain(SECRET, "PRIVATE KEY");
    }
  }

  /** Kafka registers SCRAM with the JVM once, through the classes of whichever job comes first. */
  @Test
  void aJobLogsInAfterAnotherHasFailedToInTheSameProcess(@TempDir Path home) throws IOException {
    String user = secured.user(List.of(read, write));
    List<String> watch =
        List.of("watch", "--topic", topic, "--alert-topic", alerts, "--from", "2h");
    try (FlinkCluster cluster = new FlinkCluster(home)) {
      String jar = cluster.upload();
      List<String> wrong = config(secured.scramLines(folder, "PEM", user, "wrong-" + SECRET));
      assertThatThrownBy(() -> cluster.submitUploaded(jar, watch, wrong))
          .hasMessageContaining("authentication failed")
          .hasMessageNotContaining(SECRET);

      for (int sent = 1; sent <= 2; sent++) {
        int expected = sent;
        String job =
            cluster.submitUploaded(
                jar, watch, config(secured.scramLines(folder, "PEM", user, PASSWORD)));
        FlinkCluster.eventually(
            () -> assertThat(kafka.read(alerts, Alert.class)).hasSize(expected));
        cluster.cancel(job);
      }
    }
  }

  private Cli.Result backfill(List<Grant> grants, String... more) throws IOException {
    return Cli.run(
        "backfill",
        "--topic",
        topic,
        "--alert-topic",
        alerts,
        "--out",
        folder.resolve(Kafka.name("run")),
        scram(grants),
        List.of(more));
  }

  /** What watch says to a client file, in which a later line wins. */
  private String refusal(List<String> lines, String... changes) throws IOException {
    Cli.Result result =
        Cli.run(
            "watch",
            "--topic",
            topic,
            "--state-dir",
            folder,
            config(Cli.words(lines, List.of(changes))));
    assertThat(result.toString()).doesNotContain(SECRET);
    return result.refused();
  }

  private List<String> scram(List<Grant> grants) throws IOException {
    return config(secured.scramLines(folder, "PKCS12", secured.user(grants), PASSWORD));
  }

  private List<String> config(List<String> lines) throws IOException {
    return List.of(
        "--kafka-config", Files.write(folder.resolve(Kafka.name("client")), lines).toString());
  }

  private static List<String> without(List<String> lines, String prefix) {
    return lines.stream().filter(line -> !line.startsWith(prefix)).toList();
  }

  private static Grant onTopic(String name, AclOperation operation) {
    return new Grant(ResourceType.TOPIC, name, operation);
  }
}
