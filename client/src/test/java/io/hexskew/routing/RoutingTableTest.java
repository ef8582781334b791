package io.hexskew.routing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.InputException;
import io.hexskew.model.Json;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.routing.internal.RoutingTable;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoutingTableTest {
  static final String BY_HAND =
      """
      {"schema":1,"version":"a-content-hash","resolution":7,"partitions":12,"fallback":"murmur2","key_form":"hex",
       "cells":{"87489e346ffffff":[3],"87489e342ffffff":[0,4,4,9]}}
      """;

  private static final long MOVED = 0x87489e346ffffffL;

  @TempDir Path folder;

  @Test
  void findsAListedCellInAnyKeyForm() throws IOException {
    RoutingTable table = load("\uFEFF" + BY_HAND.replace("\n", "\r\n"));

    assertThat(table.version()).isEqualTo("a-content-hash");
    for (String key :
        List.of("87489e346ffffff", "87489E346FFFFFF", "" + MOVED, "7:87489e346ffffff#x")) {
      assertThat(table.partition(bytes(key), null)).as(key).isEqualTo(3);
    }
    assertThat(table.partition(ByteBuffer.allocate(8).putLong(MOVED).array(), null)).isEqualTo(3);
  }

  @Test
  void assignsASpreadCellByWeightAndKeepsEachSuffixTogether() throws IOException {
    RoutingTable table = load(BY_HAND);
    long[] counts = new long[12];
    for (int i = 0; i < 20_000; i++) {
      byte[] value = bytes("vehicle-" + i);
      int partition = table.partition(bytes("87489e342ffffff"), value);
      assertThat(table.partition(bytes("87489e342ffffff#vehicle-" + i), null)).isEqualTo(partition);
      counts[partition]++;
    }
    assertThat(counts[0] + counts[4] + counts[9]).isEqualTo(20_000);
    assertThat(counts[4]).isCloseTo(10_000, within(300L));
  }

  @Property(seed = "1", tries = 300)
  void anyOtherKeyGoesByTheFallback(@ForAll byte[] key, @ForAll KnownPartitioner fallback) {
    RoutingTable table = table(fallback);

    assertThat(table.partition(key, null))
        .isEqualTo(fallback.partition(key, Cells.NONE, 12))
        .isBetween(0, 11);
    assertThat(table.partition(null, key)).isBetween(0, 11);
    assertThat(table.partition(null, null)).isBetween(0, 11);
  }

  @Test
  void theVersionProvesTheContentAndNotTheLayout() throws IOException {
    RoutingTable table = table(KnownPartitioner.CRC32);
    String compact = Json.read(table.toJson(), JsonNode.class).toString();

    assertThat(load(table.toJson()).toJson()).isEqualTo(table.toJson());
    assertThat(load(compact).version()).isEqualTo(table.version()).matches("sha256-[0-9a-f]{16}");
    assertThat(load(compact.replace("\"version\"", "\"was\"")).version())
        .isEqualTo(table.version());
    for (String edited :
        List.of(
            compact.replace("[3]", "[2]"),
            compact.replace("crc32", "ring"),
            compact.replace(":12", ":13"))) {
      assertThatThrownBy(() -> load(edited)).hasMessageContaining("no longer matches its version");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          "schema":1      | "schema":3            | schema 3
          "schema":1      | "schema":2,"key_resolution":6 | 'key_resolution' is not
          "schema":1      | "schema":1,"grid":"s2" | need schema 2
          "schema":1      | "schema":1,"keys":{}  | needs schema 2
          "schema":1      | "schema":2,"grid":"s3" | no grid 's3'
          "schema":1      | "schema":2,"grid":"quadkey" | not a cell of the grid quadkey
          "schema":1      | "schema":2,"keys":{"tenant-7":[1]} | not a fingerprint
          "schema":1,     | ``                    | no 'schema'
          "cells"         | "cels"                | no 'cells'
          :12             | :"12"                 | 'partitions' is not a whole number
          :12             | :0                    | 'partitions' is not 1 to
          :12             | :99999999999          | 'partitions' is not a whole number
          :7              | :16                   | 'resolution' is not 0 to 15
          murmur2         | md5                   | no partitioner 'md5'
          [3]             | [12]                  | partition 12, outside 0 to 11
          [3]             | [-1]                  | partition -1
          [3]             | []                    | needs a list
          [3]             | 3                     | needs a list
          [3]             | [3.5]                 | needs a list
          87489e346ffffff | 87489e346fffff0       | not an H3 cell
          87489e346ffffff | 87489E342FFFFFF       | listed twice
          87489e346ffffff | 87489e342ffffff       | repeats a name
          ]}}             | ]}}{}                 | something follows
          """)
  void namesWhatIsDamaged(String good, String bad, String message) {
    assertRefused(BY_HAND.replace(good, bad), message);
  }

  @Test
  void theFinestListedAncestorDecidesUnderSchemaTwoOnly() throws IOException {
    long leaf = Geo.cellAt(30.27, -97.74, 12);
    Map<Long, int[]> entries =
        Map.of(Cells.parent(leaf, 5), new int[] {1}, Cells.parent(leaf, 9), new int[] {2});
    RoutingTable.Header flat = new RoutingTable.Header(7, 12, KnownPartitioner.MURMUR2, "hex");
    RoutingTable nested = load(new RoutingTable(flat.nested(12), entries).toJson());

    assertThat(nested.keyResolution()).isEqualTo(12);
    for (int resolution = 5; resolution <= 12; resolution++) {
      byte[] key = bytes(Cells.hex(Cells.parent(leaf, resolution)));
      assertThat(nested.partition(key, null)).isEqualTo(resolution < 9 ? 1 : 2);
    }
    byte[] key = bytes(Cells.hex(leaf));
    RoutingTable first =
        load(
            nested
                .toJson()
                .replace("\"schema\": 2", "\"schema\": 1")
                .replace("\"version\"", "\"was\""));
    assertThat(first.partition(key, null)).isEqualTo(RoutingTable.stock(12).partition(key, null));
  }

  @Test
  void aTableOfSchemaOneIsPassedOnAsItIsAndEveryNewOneHasSchemaTwo() throws IOException {
    RoutingTable first = load(BY_HAND);

    assertThat(first.toJson()).isEqualTo(BY_HAND);
    assertThat(
            List.of(
                first.withEntries(Map.of()), table(KnownPartitioner.RING), RoutingTable.stock(3)))
        .allSatisfy(table -> assertThat(table.toJson()).contains("\"schema\": 2"));
  }

  @Property(seed = "1", tries = 200)
  void aFinerKeyThatIsNotListedStaysWithItsAncestor(
      @ForAll @IntRange(max = 80) int lat, @ForAll KnownPartitioner fallback) {
    long leaf = Geo.cellAt(lat, lat * 2, 12);
    RoutingTable flat = table(fallback);
    RoutingTable nested = new RoutingTable(flat.header().nested(12), flat.entries());

    assertThat(nested.partition(bytes("7:" + Cells.hex(leaf)), null))
        .isEqualTo(flat.partition(bytes("7:" + Cells.hex(Cells.parent(leaf, 7))), null));
  }

  @Test
  void travelsAsBytesAndEqualsByContent() throws IOException {
    RoutingTable named = load(BY_HAND.replace("\"schema\":1", "\"schema\":2"));
    RoutingTable hashed = named.withEntries(named.entries());

    assertThat(RoutingTable.parse(named.toBytes(), "a record")).isEqualTo(named).isEqualTo(hashed);
    assertThat(hashed).isNotEqualTo(named.withEntries(Map.of(MOVED, new int[] {3})));
    assertThatThrownBy(() -> RoutingTable.parse(bytes("{"), "a record"))
        .hasMessageContaining("a record cannot be used");
  }

  @Test
  void refusesATableCutOffAnywhere() {
    for (int length = 0; length < BY_HAND.strip().length(); length++) {
      assertRefused(BY_HAND.substring(0, length), "cannot be used");
    }
  }

  @Test
  void refusesWhatIsMissingOrTooDeep() {
    assertRefused("{\"x\":" + "[".repeat(1000), "levels deep");
    assertThatThrownBy(() -> RoutingTable.load(folder)).hasMessageContaining("no routing table");
  }

  @Test
  void travelsToACluster() throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(load(BY_HAND));
    }
    Object copy = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    assertThat(((RoutingTable) copy).toJson()).isEqualTo(load(BY_HAND).toJson());
  }

  private void assertRefused(String json, String message) {
    assertThatThrownBy(() -> load(json))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("routing.json", message);
  }

  private static RoutingTable table(KnownPartitioner fallback) {
    return new RoutingTable(
        new RoutingTable.Header(7, 12, fallback, "hex"),
        new TreeMap<>(Map.of(MOVED, new int[] {3})));
  }

  private RoutingTable load(String json) throws IOException {
    return RoutingTable.load(Files.writeString(folder.resolve("routing.json"), json));
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}
