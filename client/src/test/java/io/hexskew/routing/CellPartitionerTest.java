package io.hexskew.routing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.routing.internal.RoutingTable;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.config.ConfigException;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class CellPartitionerTest {
  /** The table moves this key to partition 3; murmur2 puts it on 1 of 12, and on 905 of 1,000. */
  private static final byte[] KEY = "87489e346ffffff".getBytes(UTF_8);

  private final CellPartitioner partitioner = new CellPartitioner();
  private String table;

  @BeforeEach
  void writeTable(@TempDir Path folder) throws IOException {
    table = Files.writeString(folder.resolve("routing.json"), RoutingTableTest.BY_HAND).toString();
  }

  @Test
  void byDefaultItRoutesEveryTopicAndWaitsHalfAMinuteAtItsStart() {
    PluginConfig config = new PluginConfig(Map.of(CellPartitioner.FOLLOW, "hexskew-routing"));

    assertThat(config.topics).isEmpty();
    assertThat(config.timeout).hasSeconds(30);
  }

  @Test
  void saysOnceThatThePartitionCountChanged() {
    partitioner.configure(Map.of(CellPartitioner.FILE, table));
    StringWriter said = new StringWriter();
    WriterAppender appender = WriterAppender.newBuilder().setName("said").setTarget(said).build();
    appender.start();
    Logger log = (Logger) LogManager.getLogger(CellPartitioner.class);
    log.addAppender(appender);
    log.setLevel(Level.WARN);
    try {
      assertThat(partition("rides", 12)).isEqualTo(3);
      assertThat(partition("rides", 1000)).isEqualTo(905);
      assertThat(partition("rides", 1000)).isEqualTo(905);
    } finally {
      log.removeAppender(appender);
    }
    assertThat(said.toString())
        .hasLineCount(1)
        .contains("rides has 1000 partitions, but routing table a-content-hash is for 12");
  }

  @ParameterizedTest
  @EnumSource
  void placesOtherTopicsAsTheStockProducerWhateverTheFallback(KnownPartitioner fallback)
      throws IOException {
    Files.writeString(
        Path.of(table), RoutingTableTest.BY_HAND.replace("murmur2", fallback.label()));
    partitioner.configure(
        Map.of(CellPartitioner.FILE, table, CellPartitioner.TOPICS, "cabs, rides"));

    assertThat(partition("rides", 12)).isEqualTo(3);
    Cluster cluster = cluster("audit", 12, Set.of());
    for (int i = 0; i < 200; i++) {
      byte[] key = (i == 0 ? "" : "87489e346ffffff#" + i).getBytes(UTF_8);
      assertThat(partitioner.partition("audit", null, key, null, null, cluster))
          .isEqualTo(BuiltInPartitioner.partitionForKey(key, 12));
    }
  }

  @ParameterizedTest
  @CsvSource({"rides, 90", "audit, 90", "audit, 0", "audit, 1990"})
  void spreadsEqualRecordsWithoutAKeyOverThePartitionsThatHaveALeader(String topic, int size) {
    partitioner.configure(
        Map.of(CellPartitioner.FILE, table, CellPartitioner.TOPICS, "rides", "batch.size", "1000"));

    List<Integer> placed = send(null, size, topic, cluster(topic, 12, Set.of(4, 7)));

    assertThat(placed.stream().collect(groupingBy(p -> p, counting())))
        .containsOnlyKeys(0, 1, 2, 3, 5, 6, 8, 9, 10, 11)
        .allSatisfy((partition, records) -> assertThat(records).isEqualTo(100));
    assertThat(placed.subList(0, Math.max(1, 1000 / (size + 10)))).containsOnly(placed.get(0));
  }

  @Test
  void ignoresOtherTopicsKeysWhereTheProducerIsToldTo() {
    partitioner.configure(
        Map.of(
            CellPartitioner.FILE,
            table,
            CellPartitioner.TOPICS,
            "rides",
            "partitioner.ignore.keys",
            true));

    assertThat(Set.copyOf(send(KEY, 1000, "audit", cluster("audit", 12, Set.of())))).hasSize(12);
    assertThat(partition("rides", 12)).isEqualTo(3);
  }

  @Test
  void placesAsTheTableHoweverOftenAKeyOrItsBufferComesBack() {
    partitioner.configure(Map.of(CellPartitioner.FILE, table));
    RoutingTable routing = RoutingTable.load(Path.of(table));
    Cluster cluster = cluster("rides", 12, Set.of());
    byte[] key = KEY.clone();

    for (int i = 0; i < 5_000; i++) {
      key[8] = (byte) ('0' + i % 7);
      byte[] value = {(byte) i};
      assertThat(partitioner.partition("rides", null, key, null, value, cluster))
          .isEqualTo(routing.partition(key, value));
    }
  }

  @Test
  void needsATable() {
    assertThatThrownBy(() -> partitioner.configure(Map.of()))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(CellPartitioner.FILE);
    assertThatThrownBy(() -> partitioner.configure(Map.of(CellPartitioner.FILE, table + ".gone")))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("no routing table");
  }

  private List<Integer> send(byte[] key, int size, String topic, Cluster cluster) {
    return Stream.generate(
            () -> partitioner.partition(topic, null, key, null, new byte[size], cluster))
        .limit(1000)
        .toList();
  }

  private int partition(String topic, int partitions) {
    return partitioner.partition(
        topic, null, KEY, null, null, cluster(topic, partitions, Set.of()));
  }

  private static Cluster cluster(String topic, int partitions, Set<Integer> leaderless) {
    Node broker = new Node(1, "localhost", 9092);
    List<PartitionInfo> all =
        IntStream.range(0, partitions)
            .mapToObj(
                p ->
                    new PartitionInfo(topic, p, leaderless.contains(p) ? null : broker, null, null))
            .toList();
    return new Cluster("", List.of(broker), all, Set.of(), Set.of());
  }
}
