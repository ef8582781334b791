package io.hexskew.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hexskew.model.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClientFileTest {
  private static final String SCRAM = "org.apache.kafka.common.security.scram.ScramLoginModule";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sasl.jaas.config=" + SCRAM + " required username=\"app\" password s3cret;",
        "sasl.jaas.config=" + SCRAM + " required username=\"app\" password=my s3cret;",
        "sasl.jaas.config=" + SCRAM + " required username=\"app\" password=\"a\"s3cret\";",
        "sasl.jaas.config=" + SCRAM + " s3cret;",
        "sasl.jaas.config=" + SCRAM + " required username=\"app\" password=\"s3cret\"",
        "sasl.jaas.config=" + SCRAM + " required\n  username=\"app\"\n  password=\"s3cret\";"
      })
  void aMalformedJaasLineIsNotQuoted(String text) {
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("sasl.jaas.config in --kafka-config is malformed")
        .hasMessageNotContaining("s3cret")
        .hasNoCause();
  }

  @Test
  void aLineThatSwallowsASecretIsRefusedBeforeKafkaLogsIt() {
    assertThatThrownBy(() -> read("sasl.mechanism=PLAIN \\\nssl.key.password=s3cret"))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("sasl.mechanism in --kafka-config runs into another setting")
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void aFileForLibrdkafkaIsNamedAsSuch() {
    assertThatThrownBy(
            () -> read("security.protocol=SASL_SSL\nsasl.username=app\nsasl.password=s3cret"))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("librdkafka's sasl.password. Set sasl.jaas.config");
  }

  @Test
  void aFileSavedOnWindowsReadsTheSame() throws IOException {
    assertThat(read("\ufeffsecurity.protocol=SSL\r\n\r\nclient.rack=a\r\n"))
        .isEqualTo(Map.of("security.protocol", "SSL", "client.rack", "a"));
  }

  @Test
  void configProvidersAreResolvedOnThisMachine() throws IOException {
    Path secrets = Files.writeString(folder.resolve("secrets"), "key=s3cret");

    assertThat(
            read(
                "config.providers=file\nconfig.providers.file.class=org.apache.kafka.common.config.provider.FileConfigProvider\n"
                    + "ssl.key.password=${file:"
                    + secrets
                    + ":key}"))
        .isEqualTo(Map.of("ssl.key.password", "s3cret"));
  }

  @Test
  void onlyTheWayToTheClusterIsTakenFromAnApplicationsFile() throws IOException {
    String ours =
        """
        bootstrap.servers=kafka:9093
        security.protocol=SSL
        client.rack=a
        max.poll.records=100
        isolation.level=read_committed
        login.handler.tenant=acme
        client.id=skew-monitor
        fetch.max.wait.ms=9000
        enable.metrics.push=false
        metric.reporters=
        """;
    String theirs =
        """
        group.id=dispatch
        group.instance.id=dispatch-0
        group.protocol=consumer
        enable.auto.commit=true
        auto.offset.reset=latest
        transactional.id=dispatch
        enable.idempotence=false
        acks=0
        retries=0
        max.in.flight.requests.per.connection=10
        linger.ms=60000
        fetch.min.bytes=1000000
        key.deserializer=com.example.Keys
        value.serializer=com.example.Values
        partitioner.class=com.example.Partitioner
        partition.assignment.strategy=com.example.Assignor
        interceptor.classes=com.example.Tracing
        metric.reporters=com.example.Reporter
        """;

    assertThat(new KafkaAccess(read(ours + theirs)).producerProperties())
        .containsAllEntriesOf(read(ours))
        .isEqualTo(new KafkaAccess(read(ours)).producerProperties());
  }

  @Test
  void theUsersTimeoutsHold() throws IOException {
    KafkaAccess patient = new KafkaAccess(read("request.timeout.ms=300000"));
    KafkaAccess hasty = new KafkaAccess(read("default.api.timeout.ms = 2000 "));

    assertThat(List.of(patient.timeout(), patient.lookUpTimeout()))
        .containsOnly(Duration.ofMinutes(5));
    assertThat(List.of(hasty.timeout(), hasty.lookUpTimeout())).containsOnly(Duration.ofSeconds(2));
  }

  private Map<String, String> read(String text) throws IOException {
    return ClientFile.read(Files.writeString(folder.resolve("client.properties"), text));
  }
}
