package io.hexskew.preflight;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hexskew.key.CellFields;
import io.hexskew.key.KeySpace;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.key.format.RegistryAccess;
import io.hexskew.testing.Encodings;
import io.hexskew.testing.Registry;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

class ValueCheckTest {
  private static final CellFields AT = new CellFields(null, "at.lat", "at.lng", 7);

  @Test
  void namesWhatNoSampledValueHas() {
    DecodingConfig config =
        new DecodingConfig(KeySpace.H3, AT, null, List.of("id", "custmer"), null, null);
    byte[] id = "{\"id\":1}".getBytes(UTF_8);
    byte[] whole = "{\"custmer\":1,\"at\":{\"lat\":1,\"lng\":2}}".getBytes(UTF_8);
    ValueCheck check = new ValueCheck(config, true, false);

    assertThat(check.note(records(null, id)).orElseThrow())
        .contains("has a cell or position in the named fields, or the field \"custmer\" for");
    assertThat(check.note(records(id, whole))).isEmpty();
  }

  @Test
  void aRegistrysTroubleRefusesABackfillButNotALiveJob() throws IOException {
    try (Registry registry = new Registry()) {
      registry.status = 401;
      RegistryAccess access = new RegistryAccess(registry.url(), Map.of());
      DecodingConfig config = new DecodingConfig(KeySpace.H3, AT, null, List.of(), null, access);
      List<ConsumerRecord<byte[], byte[]>> sample =
          records(Registry.framed(1, Encodings.avroPing("bus", 1, 2)));

      assertThatThrownBy(() -> new ValueCheck(config, true, false).note(sample))
          .hasMessageContaining("refuses the login");
      assertThat(new ValueCheck(config, true, true).note(sample).orElseThrow())
          .contains("refuses the login", "is paused");
    }
  }

  private static List<ConsumerRecord<byte[], byte[]>> records(byte[]... values) {
    return Stream.of(values)
        .map(value -> new ConsumerRecord<>("rides", 0, 0, new byte[0], value))
        .toList();
  }
}
