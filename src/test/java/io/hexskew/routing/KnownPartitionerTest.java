package io.hexskew.routing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.InputException;
import io.hexskew.model.Json;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.skew.SkewScores;
import io.hexskew.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class KnownPartitionerTest {
  private static final long CELL = 0x87489e346ffffffL;

  /** Vectors that give a hash are checked through the partitions that follow from it. */
  @Test
  void matchesEachClientsOwnVectors() throws IOException {
    List<String> lines = Files.readAllLines(Needs.shared("expected/partitioner-vectors.jsonl"));
    assertThat(lines).isNotEmpty();
    for (String line : lines) {
      JsonNode vector = Json.read(line, JsonNode.class);
      String function = vector.get("fn").asText();
      KnownPartitioner known =
          function.equals("fnv1a_ref")
              ? KnownPartitioner.FNV1A_REFERENCE
              : KnownPartitioner.named(function.replaceAll("_.*", ""));
      byte[] key = vector.get("key").asText().getBytes(UTF_8);
      long expected = vector.get("expected").asLong();
      long hash = known == KnownPartitioner.MURMUR2 ? expected & Integer.MAX_VALUE : expected;
      int[] counts =
          vector.get("n").isNull()
              ? new int[] {12, 1000, Integer.MAX_VALUE}
              : new int[] {vector.get("n").asInt()};
      for (int n : counts) {
        assertThat(known.partition(key, Cells.NONE, n)).as(line).isEqualTo(hash % n);
      }
    }
  }

  @Test
  void computesOnTheCellWhereThereIsOne() {
    byte[] key = key(CELL);
    assertThat(KnownPartitioner.MODULO.partition(key, CELL, 16)).isEqualTo(15);
    assertThat(KnownPartitioner.LONG_HASHCODE.partition(key, CELL, 1000))
        .isEqualTo((0x087489e3 ^ 0x46ffffff) % 1000);
    for (KnownPartitioner known :
        List.of(KnownPartitioner.MODULO, KnownPartitioner.LONG_HASHCODE)) {
      assertThat(known.partition("abc".getBytes(UTF_8), Cells.NONE, 1000)).isEqualTo(107);
    }
  }

  @Test
  void aRingIsEvenAndMovesKeysOnlyToANewPartition() {
    long[] counts = new long[13];
    for (int i = 0; i < 100_000; i++) {
      int before = KnownPartitioner.RING.partition(key(i), Cells.NONE, 12);
      int after = KnownPartitioner.RING.partition(key(i), Cells.NONE, 13);
      assertThat(after).isIn(before, 12);
      counts[after]++;
    }
    assertThat(new SkewScores(counts).cov()).isLessThan(0.1);
  }

  @Test
  void isFoundByItsLabel() {
    for (KnownPartitioner known : KnownPartitioner.values()) {
      assertThat(KnownPartitioner.named(known.label())).isEqualTo(known);
    }
    assertThat(KnownPartitioner.named("Long_HashCode")).isEqualTo(KnownPartitioner.LONG_HASHCODE);
    assertThatThrownBy(() -> KnownPartitioner.named("md5"))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(
            "murmur2, crc32, fnv1a, fnv1a-reference, modulo, long-hashcode, ring");
  }

  private static byte[] key(long cell) {
    return Cells.hex(cell).getBytes(UTF_8);
  }
}
