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

import io.hexskew.kafka.ClientFile;
import io.hexskew.key.CellFields;
import io.hexskew.key.KeySpace;
import io.hexskew.key.Spot;
import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import io.hexskew.testing.Registry;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaRegistryTest {
  private static final Spot AUSTIN = Spot.at(30.25, -97.75);
  private static final byte[] PING = framed(1, avroPing("v1", 30.25, -97.75));

  private final RecordHeaders headers = new RecordHeaders();
  private Instant now = Instant.EPOCH;
  private Registry registry;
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
    assertThat(read(framed(2, nested, 0))).isEqualTo(Spot.NOWHERE);
    assertThat(read(framed(2, nested, 1, 5))).isEqualTo(Spot.NOWHERE);
  }

  @Test
  void takesTheSchemaFromAHeader() {
    registry.put("/schemas/guids/00112233-4455-6677-8899-aabbccddeeff", "PROTOBUF", PROTO_PING);
    headers.add(
        ValueDecoder.SCHEMA_ID_HEADER,
        HexFormat.of().parseHex("0100112233445566778899aabbccddeeff00"));
    assertThat(read(protoPing("v1", 30.25, -97.75))).isEqualTo(AUSTIN);
    headers.add(ValueDecoder.SCHEMA_ID_HEADER, framed(1, new byte[0]));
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
    assertThat(read(framed(8, PING))).isEqualTo(Spot.NOWHERE);
    registry.status = 404;
    assertThatThrownBy(() -> read(PING))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("Check its URL");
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
    reader =
        new ValueReader(
            new DecodingConfig(
                KeySpace.H3,
                new CellFields(null, "at.lat", "at.lng", 7),
                false,
                List.of(),
                null,
                new RegistryAccess(registry.url(), settings)),
            new SchemaCache(time.withZone(ZoneOffset.UTC)));
  }

  private Spot read(byte[] value) {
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
