package io.hexskew.key.format;

import static io.hexskew.testing.Encodings.avro;
import static io.hexskew.testing.Encodings.protobuf;
import static io.hexskew.testing.Encodings.schema;
import static io.hexskew.testing.Registry.framed;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.key.CellFields;
import io.hexskew.key.KeyMask;
import io.hexskew.key.KeySpace;
import io.hexskew.key.OpaqueKey;
import io.hexskew.key.Shown;
import io.hexskew.testing.Registry;
import java.io.IOException;
import java.time.Clock;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyDecoderTest {
  private static final Schema ORDER =
      schema(
          "{'type':'record','name':'K','fields':[{'name':'tenant','type':'string'},{'name':'id','type':'long'}]}");
  private static final byte[] AVRO = avro(ORDER, "{'tenant':'acme','id':42}");
  private static final byte[] PROTOBUF = HexFormat.of().parseHex("0a0461636d65102a");

  private final RecordHeaders headers = new RecordHeaders();
  private KeyDecoder decoder = decoder(null, null);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Avro string          | 0000000007 08 61636d65               | acme
          optional Avro string | 0000000007 02 08 61636d65            | acme
          Avro long            | 0000000007 54                        | 42
          Avro record          | 0000000007 08 61636d65 54            | ["acme",42]
          bare Avro string     | 08 61636d65                          | acme
          Protobuf             | 0000000007 00 0a0461636d65 102a      | {"1":"acme","2":42}
          a later message      | 0000000007 0202 0a0461636d65         | acme
          bare Protobuf        | 0a09 74656e616e742d3432              | tenant-42
          JSON Schema          | 0000000007 7b226964223a317d          | {"id":1}
          Apicurio             | 000000000000000007 08 61636d65       | acme
          AWS Glue             | 0300abababababababababababababababab 08 61636d65 | acme
          an int               | 00000041                             | 0x00000041
          a long               | 000000000000002a                     | 0x000000000000002a
          a long, or Avro      | 0000000007 a08d06                    | 0x0000000007a08d06 (decoded: 50000)
          a letter, or 42      | 0000000007 02 54                     | 0x00000000070254
          """)
  void binaryKeysAreDecodedWithoutARegistry(String form, String hex, String text) {
    assertThat(text(HexFormat.of().parseHex(hex.replace(" ", "")))).as(form).isEqualTo(text);
  }

  @Test
  void randomBytesStayHex() {
    Random random = new Random(1);
    byte[] uuid = new byte[16];
    long decoded =
        IntStream.range(0, 20_000)
            .filter(
                i -> {
                  random.nextBytes(uuid);
                  return !text(uuid).startsWith("0x");
                })
            .count();
    assertThat(decoded).isLessThan(20);
  }

  @Test
  void aRegistryGivesTheFieldsTheirNames() throws IOException {
    try (Registry registry = new Registry()) {
      registry
          .put("/schemas/ids/1?subject=orders-key", "AVRO", ORDER.toString())
          .put(
              "/schemas/ids/2",
              "PROTOBUF",
              "message K { optional string tenant = 1; optional int64 id = 2; }")
          .put("/schemas/ids/3", "AVRO", "[\"null\",\"long\"]");
      decoder = decoder(null, new RegistryAccess(registry.url(), Map.of()));
      String named = "{\"tenant\":\"acme\",\"id\":42}";
      assertThat(text(framed(1, AVRO))).isEqualTo(named);
      assertThat(text(framed(2, PROTOBUF, 0))).isEqualTo(named);
      assertThat(text(framed(3, new byte[] {2, 84}))).isEqualTo("42");
      headers.add("__key_schema_id", framed(1, new byte[0]));
      assertThat(text(AVRO)).isEqualTo(named);
    }
  }

  @Test
  void aRegistryThatFailsHoldsUpNoKey() throws IOException {
    try (Registry registry = new Registry()) {
      registry.status = 503;
      decoder = decoder(null, new RegistryAccess(registry.url(), Map.of()));
      for (int id = 1; id < 100; id++) {
        assertThat(text(framed(id, AVRO))).isEqualTo("[\"acme\",42]");
      }
      assertThat(registry.requests).hasValue(1);
    }
  }

  @Test
  void aConnectKeyShowsItsPayload() {
    String schema =
        "{\"type\":\"struct\",\"fields\":[" + "{\"type\":\"int32\"},".repeat(300) + "{}]}";
    assertThat(text("{\"schema\":" + schema + ",\"payload\":{\"id\": 1004}}"))
        .isEqualTo("{\"id\":1004}");
    assertThat(text("{\"payload\":\"acme\",\"schema\":null}")).isEqualTo("acme");
    assertThat(text("{\"payload\":1,\"id\":2}")).isEqualTo("{\"payload\":1,\"id\":2}");
  }

  @Test
  void aLongKeyKeepsThePartThatDiffers() {
    String token = "eyJhbGciOiJIUzI1NiJ9".repeat(20);
    for (String key : List.of(token + ":4711", "4711:" + token, token + ":4711:" + token)) {
      assertThat(text(key)).contains("4711", "…").hasSizeLessThanOrEqualTo(128);
      assertThat(Shown.key(text(key))).contains("4711").hasSizeLessThanOrEqualTo(60);
    }
    assertThat(text("Zoë <b>")).isEqualTo("Zoë <b>");
    assertThat(text("€".repeat(22_000))).isEqualTo("€".repeat(64) + "…" + "€".repeat(63));
  }

  @Test
  void aMaskDependsOnTheKeyAndTheSecretAlone() {
    byte[] phone = "5125550142".getBytes(UTF_8);
    KeyMask mask = new KeyMask("one secret".getBytes(UTF_8));
    decoder = decoder(mask, null);
    assertThat(text(phone))
        .matches(KeyMask::isMask)
        .isEqualTo(mask.of(OpaqueKey.idOf(phone)))
        .isNotEqualTo(text("5125550143"))
        .isNotEqualTo(new KeyMask("another".getBytes(UTF_8)).of(OpaqueKey.idOf(phone)));
    assertThat(text(framed(1, protobuf(1, "acme"), 0))).matches(KeyMask::isMask);
  }

  private String text(String key) {
    return text(key.getBytes(UTF_8));
  }

  private String text(byte[] key) {
    return decoder.text(key, headers);
  }

  private static KeyDecoder decoder(KeyMask mask, RegistryAccess registry) {
    CellFields none = new CellFields(null, null, null, null);
    return new KeyDecoder(
        new DecodingConfig(KeySpace.H3, none, mask, List.of(), null, registry).forTopic("orders"),
        new SchemaCache(Clock.systemUTC()));
  }
}
