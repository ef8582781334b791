package io.hexskew.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hexskew.kafka.PollLimit;
import io.hexskew.key.CellFields;
import io.hexskew.key.KeySpace;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.key.format.SchemaCache;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.Scope;
import io.hexskew.model.Tumbling;
import io.hexskew.testing.History;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.errors.SerializationException;
import org.junit.jupiter.api.Test;

class KeyDeserializerTest {
  private static final byte[] H3 = History.key(1).getBytes(UTF_8);
  private static final byte[] GEOHASH = "9v6kp".getBytes(UTF_8);

  private final KeyDeserializer keys = new KeyDeserializer(new PollLimit());

  @Test
  void eachTopicsKeysAreReadOnItsOwnGridAndKeptOnlyWhereTheyHoldNoCell() {
    keys.assign(Map.of("rides", decoder(Grid.H3), "parcels", decoder(Grid.GEOHASH)));

    assertThat(keys.deserialize("rides", H3)).isEqualTo(new DecodedKey(History.cell(1), null));
    assertThat(keys.deserialize("parcels", GEOHASH))
        .isEqualTo(new DecodedKey(Grid.GEOHASH.parse("9v6kp"), null));
    assertThat(keys.deserialize("rides", GEOHASH))
        .isEqualTo(new DecodedKey(Cells.NONE, ByteBuffer.wrap(GEOHASH)));
  }

  @Test
  void aTopicsNewDecoderAppliesAtOnce() {
    keys.assign(Map.of("rides", decoder(Grid.H3)));
    assertThat(keys.deserialize("rides", H3).bytes()).isNull();

    keys.assign(Map.of("rides", decoder(Grid.H3, "driver_id")));

    assertThat(keys.deserialize("rides", H3).bytes()).isEqualTo(ByteBuffer.wrap(H3));
  }

  @Test
  void largeKeysEndAPollAsLargeValuesDo() {
    keys.assign(Map.of("rides", decoder(Grid.H3)));
    byte[] large = new byte[PollLimit.BYTES / 2 + 1];
    keys.deserialize("rides", large);
    keys.deserialize("rides", large);

    assertThatThrownBy(() -> keys.deserialize("rides", H3))
        .isInstanceOf(SerializationException.class);
  }

  private static RecordDecoder decoder(Grid grid, String... tryKeys) {
    return new RecordDecoder(
        new DecodingConfig(
            new KeySpace(grid, null),
            new CellFields(null, null, null, null),
            null,
            List.of(tryKeys),
            null,
            null),
        new SchemaCache(Clock.systemUTC()),
        null,
        Scope.unread("rides", new Tumbling(60_000), History.START));
  }
}
