package io.hexskew.key.format;

import static io.hexskew.testing.Encodings.AVRO_PING;
import static io.hexskew.testing.Encodings.PROTO_PING;
import static io.hexskew.testing.Encodings.avroPing;
import static io.hexskew.testing.Encodings.protoPing;
import static io.hexskew.testing.Encodings.protobuf;
import static io.hexskew.testing.Registry.framed;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.hexskew.kafka.ClientFile;
import io.hexskew.key.CellFields;
import io.hexskew.key.KeySpace;
import io.hexskew.key.Location;
import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import io.hexskew.testing.Registry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaRegistryTest {
  private static final Location AUSTIN = Location.at(30.25, -97.75);
  private static final byte[] PING = framed(1, avroPing("v1", 30.25, -97.75));

  private final RecordHeaders headers = new RecordHeaders();
  private Instant now = Instant.EPOCH;
  private Registry registry;
  private DecodingConfig config;
  private SchemaCache cache;
  private ValueReader reader;

  @BeforeEach
  void start() throws IOException {
    registry = new Registry().put("/schemas/ids/1", "AVRO", AVRO_PING.toString());
    connect(Map.of());
  }

  @AfterEach
  void stop() {
    registry.close();
  }

  @Test
  void followsSchemasThatChangeMidwayAndAsksForEachOnce() {
    registry.put("/schemas/ids/2", "PROTOBUF", PROTO_PING).put("/schemas/ids/3", "JSON", "{}");
    byte[] json = "{\"at\":{\"lat\":30.25,\"lng\":-97.75}}".getBytes(UTF_8);
    for (int round = 0; round < 3; round++) {
      assertThat(List.of(PING, framed(2, protoPing("v1", 30.25, -97.75), 0), framed(3, json), json))
          .allSatisfy(value -> assertThat(read(value)).isEqualTo(AUSTIN));
    }
    assertThat(registry.requests).hasValue(3);
  }

  @Test
  void followsReferencesAndMessageIndexes() {
    registry
        .put("/subjects/at-value/versions/1", "AVRO", AVRO_PING.getField("at").schema().toString())
        .put(
            "/schemas/ids/1",
            "AVRO",
            "{'type':'record','name':'P','fields':[{'name':'id','type':'string'},{'name':'at','type':'At'}]}"
                .replace('\'', '"'),
            "at-value")
        .put("/subjects/geo%2Fping.proto/versions/1", "PROTOBUF", PROTO_PING)
        .put(
            "/schemas/ids/2",
            "PROTOBUF",
            "message A {} message B { enum E { X = 0; } message C { optional At at = 7; } }",
            "geo/ping.proto");
    assertThat(read(PING)).isEqualTo(AUSTIN);
    byte[] nested = protobuf(7, protobuf(1, 30.25, 2, -97.75));
    assertThat(read(framed(2, nested, 2, 1, 0))).isEqualTo(AUSTIN);
    assertThat(read(framed(2, nested, 0))).isEqualTo(Location.NOWHERE);
    assertThat(read(framed(2, nested, 1, 5))).isEqualTo(Location.NOWHERE);
  }

  @Test
  void takesTheSchemaFromAHeader() {
    registry.put("/schemas/guids/00112233-4455-6677-8899-aabbccddeeff", "PROTOBUF", PROTO_PING);
    headers.add(
        "__value_schema_id", HexFormat.of().parseHex("0100112233445566778899aabbccddeeff00"));
    assertThat(read(protoPing("v1", 30.25, -97.75))).isEqualTo(AUSTIN);
    headers.add("__value_schema_id", framed(1, new byte[0]));
    assertThat(read(avroPing("v1", 30.25, -97.75))).isEqualTo(AUSTIN);
  }

  @Test
  void aRegistryThatIsDownFailsTheReadUntilItIsBack() {
    registry.status = 503;
    assertThatThrownBy(() -> read(PING))
        .isInstanceOf(FailureException.class)
        .hasMessageContainingAll(registry.url(), "503");
    registry.status = 200;
    now = now.plusSeconds(5);
    assertThat(read(PING)).isEqualTo(AUSTIN);
    registry.close();
    assertThat(read(PING)).isEqualTo(AUSTIN);
    assertThatThrownBy(() -> read(framed(2, PING)))
        .isInstanceOf(FailureException.class)
        .hasMessageContaining("does not answer");
  }

  @Test
  void onlyTheRegistrysOwnWordMakesASchemaUnknown() {
    assertThat(read(framed(8, PING))).isEqualTo(Location.NOWHERE);
    registry.status = 404;
    assertThatThrownBy(() -> read(PING))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("Check its URL");
  }

  @Test
  void asksByTheTopicsSubjectAndFollowsReferencesWithinItsContext() {
    String path = "/schemas/ids/1?subject=pings-value";
    registry
        .put(path, "PROTOBUF", "message Outer { optional At at = 7; }", "ping.proto")
        .under(path, ":.eu:pings-value")
        .put("/subjects/%3A.eu%3Aping.proto/versions/1", "PROTOBUF", PROTO_PING);
    assertThat(read(framed(1, protobuf(7, protobuf(1, 30.25, 2, -97.75)), 0))).isEqualTo(AUSTIN);
  }

  @Test
  void aBearerTokenComesWithItsClusterAndPool(@TempDir Path folder) throws IOException {
    String settings =
        """
        bearer.auth.token=t0ken
        bearer.auth.logical.cluster=lsrc-1
        schema.registry.bearer.auth.identity.pool.id=pool-2
        """;
    connect(
        ClientFile.ofRegistry(Files.writeString(folder.resolve("client.properties"), settings)));
    assertThat(read(PING)).isEqualTo(AUSTIN);
    assertThat(
            Stream.of("Authorization", "target-sr-cluster", "Confluent-Identity-Pool-Id")
                .map(registry.headers::getFirst))
        .containsExactly("Bearer t0ken", "lsrc-1", "pool-2");
    registry.status = 401;
    assertThatThrownBy(() -> read(framed(2, PING)))
        .hasMessageContaining("bearer.auth.identity.pool.id")
        .hasMessageNotContaining("t0ken");
  }

  @Test
  void thousandsOfUnknownIdsCostAFewRequestsAndSpoilNoOtherTopic() {
    assertThat(read(PING)).isEqualTo(AUSTIN);
    for (int id = 100; id < 4_000; id++) {
      assertThat(read(framed(id, PING))).isEqualTo(Location.NOWHERE);
    }
    assertThat(reader.problem()).contains("has no schema", "pings-value");
    assertThat(registry.requests).hasValue(1 + 2 * SchemaCache.MOST_UNKNOWN);
    assertThat(read(PING)).isEqualTo(AUSTIN);

    registry.put("/schemas/ids/2", "AVRO", AVRO_PING.toString());
    byte[] newer = framed(2, avroPing("v1", 30.25, -97.75));
    ValueReader other = new ValueReader(config.forTopic("other"), cache);
    assertThat(SchemaCache.awaiting(() -> other.read(ByteBuffer.wrap(newer), headers)))
        .isEqualTo(AUSTIN);
    now = now.plusSeconds(60);
    assertThat(read(newer)).isEqualTo(AUSTIN);
  }

  /** As when many partitions meet one each, and none waits for its answer. */
  @Test
  void unknownIdsCountTowardsTheLimitThoughNoAnswerIsTaken() {
    AtomicInteger id = new AtomicInteger(100);
    await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(1))
        .ignoreException(SchemaCache.Pending.class)
        .until(
            () -> reader.read(ByteBuffer.wrap(framed(id.incrementAndGet(), PING)), headers),
            Location.NOWHERE::equals);

    assertThat(registry.requests).hasValue(2 * SchemaCache.MOST_UNKNOWN);
  }

  @Test
  void aSchemaNested4000DeepCostsOnlyTheValuesThatNameIt() {
    String record = "{\"type\":\"record\",\"name\":\"R\",\"fields\":[{\"name\":\"r\",\"type\":";
    registry
        .put("/schemas/ids/2", "PROTOBUF", "message M {".repeat(4_000) + "}".repeat(4_000))
        .put("/schemas/ids/3", "AVRO", record.repeat(4_000) + "\"int\"" + "}]}".repeat(4_000))
        .put("/schemas/ids/4", "PROTOBUF", "message M { " + "map<int32,".repeat(400_000))
        .put("/schemas/ids/5", "JSON", "{\"items\":".repeat(4_000) + "{}" + "}".repeat(4_000));
    for (int id = 2; id <= 4; id++) {
      assertThat(read(framed(id, PING))).isEqualTo(Location.NOWHERE);
      assertThat(reader.problem()).contains("ids/" + id, "more than 200 levels deep");
    }
    assertThat(read(framed(5, "{\"at\":{\"lat\":30.25,\"lng\":-97.75}}".getBytes(UTF_8))))
        .isEqualTo(AUSTIN);
    assertThat(read(framed(5, "[".repeat(4_000).getBytes(UTF_8)))).isEqualTo(Location.NOWHERE);
    assertThat(read(PING)).isEqualTo(AUSTIN);
  }

  @Test
  void recordsThatDoubleAtEachLevelAreNotWalkedForEver() {
    String type = "{'type':'record','name':'R0','fields':[]}";
    for (int level = 1; level < 60; level++) {
      type =
          "{'type':'record','name':'R%d','fields':[{'name':'a','type':%s},{'name':'b','type':'R%d'}]}"
              .formatted(level, type, level - 1);
    }
    registry.put("/schemas/ids/2", "AVRO", type.replace('\'', '"'));
    assertThat(read(framed(2, new byte[0]))).isEqualTo(Location.NOWHERE);
    assertThat(reader.problem()).isNull();
  }

  @Test
  void otherRegistriesFramingIsNamedAndReadByAGivenSchema() throws IOException {
    byte[] avro = avroPing("v1", 30.25, -97.75);
    byte[] proto = protoPing("v1", 30.25, -97.75);
    String apicurio = "000000000000000007";
    String glue = "0300" + "ab".repeat(16);
    ByteArrayOutputStream deflated = new ByteArrayOutputStream();
    try (DeflaterOutputStream out = new DeflaterOutputStream(deflated)) {
      out.write(avro);
    }
    Map<byte[], String> values =
        Map.of(
            behind(apicurio, avro), "Apicurio",
            behind(glue, avro), "AWS Glue",
            behind("0305" + "ab".repeat(16), deflated.toByteArray()), "AWS Glue");
    values.forEach(
        (value, name) -> {
          assertThat(read(value)).isEqualTo(Location.NOWHERE);
          assertThat(reader.problem()).contains(name, "--value-schema");
        });
    assertThat(read(behind(glue, "{\"at\":{\"lat\":30.25,\"lng\":-97.75}}".getBytes(UTF_8))))
        .isEqualTo(AUSTIN);
    assertThat(registry.requests).hasValue(0);

    reader =
        new ValueReader(
            config.with(new SchemaText("AVRO", AVRO_PING.toString(), List.of(), null)), cache);
    assertThat(values.keySet()).allSatisfy(value -> assertThat(read(value)).isEqualTo(AUSTIN));
    reader =
        new ValueReader(
            config.with(new SchemaText("PROTOBUF", PROTO_PING, List.of(), null)), cache);
    assertThat(read(behind(apicurio + "060a0450696e67", proto))).isEqualTo(AUSTIN);
    assertThat(read(behind(glue + "01", proto))).isEqualTo(AUSTIN);

    reader = new ValueReader(config, cache);
    headers.add("apicurio.value.globalId", new byte[8]);
    assertThat(read(avro)).isEqualTo(Location.NOWHERE);
    assertThat(reader.problem()).contains("Apicurio");
  }

  private static byte[] behind(String hex, byte[] body) {
    return ArrayUtils.addAll(HexFormat.of().parseHex(hex), body);
  }

  @Test
  void logsInOverTlsAsTheClientFileSays(@TempDir Path folder) throws Exception {
    Path store = folder.resolve("registry.p12");
    registry.close();
    registry = new Registry(selfSigned(store)).put("/schemas/ids/1", "AVRO", AVRO_PING.toString());
    registry.login = "ann:s3cret";
    connect(Map.of());
    assertThatThrownBy(() -> read(PING)).hasMessageContaining("TLS handshake");
    String trust =
        "schema.registry.ssl.truststore.location="
            + store
            + "\nschema.registry.ssl.truststore.password=changeit\n";
    Path file = folder.resolve("client.properties");
    connect(
        ClientFile.ofRegistry(Files.writeString(file, trust + "basic.auth.user.info=ann:wr0ng")));
    assertThatThrownBy(() -> read(PING))
        .hasMessageContaining("refuses the login")
        .hasMessageNotContaining("wr0ng");
    connect(
        ClientFile.ofRegistry(
            Files.writeString(file, trust + "schema.registry.basic.auth.user.info=ann:s3cret")));
    Files.delete(store);
    assertThat(read(PING)).isEqualTo(AUSTIN);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "https://ann:s3cret@registry|takes no login",
        "registry:8081|takes one URL",
        "http://a,http://b|takes one URL"
      })
  void refusesAUrlWithoutRepeatingIt(String url, String cause) {
    assertThatThrownBy(() -> RegistryAccess.checked(url))
        .hasMessageContaining(cause)
        .hasMessageNotContaining("s3cret");
  }

  private void connect(Map<String, String> settings) {
    InstantSource time = () -> now;
    config =
        new DecodingConfig(
                KeySpace.H3,
                new CellFields(null, "at.lat", "at.lng", 7),
                null,
                List.of(),
                null,
                new RegistryAccess(registry.url(), settings))
            .forTopic("pings");
    cache = new SchemaCache(time.withZone(ZoneOffset.UTC));
    reader = new ValueReader(config, cache);
  }

  private Location read(byte[] value) {
    return SchemaCache.awaiting(() -> reader.read(ByteBuffer.wrap(value), headers));
  }

  private static SSLContext selfSigned(Path store) throws Exception {
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    Process made =
        new ProcessBuilder(
                keytool,
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=localhost",
                "-ext",
                "SAN=dns:localhost",
                "-storepass",
                "changeit",
                "-keystore",
                store.toString())
            .start();
    assertThat(made.waitFor()).isZero();
    char[] password = "changeit".toCharArray();
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(KeyStore.getInstance(store.toFile(), password), password);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), null, null);
    return tls;
  }
}
