package io.hexskew.finding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.hexskew.model.ClusterView;
import io.hexskew.model.CountMode;
import io.hexskew.model.InputException;
import io.hexskew.model.Json;
import io.hexskew.report.MadeRun;
import io.hexskew.run.LocalFiles;
import io.hexskew.run.RunFolder;
import io.hexskew.run.RunLayout;
import io.hexskew.run.RunStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BrokerLoadTest {
  @TempDir Path folder;
  private RunFolder run;

  @BeforeEach
  void makeARun() throws IOException {
    run =
        new MadeRun(folder)
            .topic("calm", MadeRun.windows("calm", "CCCC"))
            .topic("hot", MadeRun.windows("hot", "BBBB"))
            .finish(CountMode.OFFSETS);
  }

  @Test
  void eachBrokerHasTheLoadOfWhatItLeadsAndAnIdleOneCounts() throws IOException {
    long[] hot = TopicRun.of(run, "hot").overview().all().byPartition();
    int busiest = TopicRun.of(run, "hot").overview().all().busiest();
    long all =
        TopicRun.of(run, "hot").overview().all().total()
            + TopicRun.of(run, "calm").overview().all().total();
    Map<String, List<Integer>> leaders =
        Map.of(
            "hot", IntStream.range(0, hot.length).mapToObj(p -> p == busiest ? 2 : 1).toList(),
            "calm", Collections.nCopies(hot.length, 1));
    TreeMap<Integer, String> brokers = new TreeMap<>(Map.of(1, "a:1", 2, "b:1", 3, "c:1"));
    new RunStore(new LocalFiles(run.path()))
        .add(
            new ClusterView(
                Json.SCHEMA, Instant.EPOCH, brokers, leaders, Map.of(), Map.of(), List.of()));

    Ranking ranking = Ranking.of(run);

    assertThat(ranking.leader(ranking.topics().get(0))).isEqualTo(2);
    assertThat(ranking.brokers())
        .extracting(BrokerLoad::id, BrokerLoad::partitions, BrokerLoad::records, BrokerLoad::ratio)
        .containsExactly(
            tuple(1, 2 * hot.length - 1, all - hot[busiest], (all - hot[busiest]) / (all / 3.0)),
            tuple(2, 1, hot[busiest], hot[busiest] / (all / 3.0)),
            tuple(3, 0, 0L, 0.0));
  }

  @Test
  void aDamagedClusterFileIsRefusedByName() throws IOException {
    for (String text : List.of("", "{", "{}", "null", "[1]")) {
      Files.writeString(run.path().resolve(RunLayout.CLUSTER), text);

      assertThatThrownBy(run::cluster)
          .as(text)
          .isInstanceOf(InputException.class)
          .hasMessageContaining(RunLayout.CLUSTER);
    }
  }
}
