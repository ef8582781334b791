package io.hexskew.routing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.config.ConfigException;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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

  @Test
  void leavesOtherTopicsToTheFallback() {
    partitioner.configure(
        Map.of(CellPartitioner.FILE, table, CellPartitioner.TOPICS, "cabs, rides"));

    assertThat(partition("rides", 12)).isEqualTo(3);
    assertThat(partition("audit", 12)).isEqualTo(1);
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

  private int partition(String topic, int partitions) {
    List<PartitionInfo> all =
        IntStream.range(0, partitions)
            .mapToObj(p -> new PartitionInfo(topic, p, null, null, null))
            .toList();
    return partitioner.partition(
        topic, null, KEY, null, null, new Cluster("", List.of(), all, Set.of(), Set.of()));
  }
}
