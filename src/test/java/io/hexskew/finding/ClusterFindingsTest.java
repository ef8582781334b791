package io.hexskew.finding;

import static io.hexskew.finding.MadeCluster.even;
import static io.hexskew.finding.MadeCluster.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.cli.text.ScanLine;
import io.hexskew.cli.text.ScanText;
import io.hexskew.finding.MadeCluster.Load;
import io.hexskew.model.Cause;
import io.hexskew.model.GroupFinding;
import io.hexskew.model.Json;
import io.hexskew.model.PlacedBy;
import io.hexskew.model.Placing;
import io.hexskew.model.Rule;
import io.hexskew.model.SplitBy;
import io.hexskew.report.Report;
import io.hexskew.run.RunFolder;
import io.hexskew.run.RunLayout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a scan says of untidy topics and their groups. */
class ClusterFindingsTest {
  private static final Load WHALE = new Load("whale", 3, 1_200, 100);

  @TempDir Path folder;
  private MadeCluster cluster;

  @BeforeEach
  void startACluster() {
    cluster = new MadeCluster(folder);
  }

  @Test
  void lagComesFirstAndThenTheLoadAboveAFairShare() throws IOException {
    cluster
        .topic("dead-letters", 12, 12, w -> List.of(new Load("oops", 0, 70, 26)))
        .hour("big", WHALE)
        .hour("even")
        .group("even", "mailer", GroupFinding.STUCK, 4, 2_400)
        .hour("forgotten")
        .group("forgotten", "console", GroupFinding.ABANDONED, 0, 90_000);

    Ranking ranking = Ranking.of(cluster.scanned());

    assertThat(ranking.topics())
        .extracting(Finding::topic)
        .containsExactly("even", "big", "dead-letters", "forgotten");
    assertThat(text(ranking))
        .startsWith("4 topics: 2 skewed, 1 lagging without skew, 1 with no alert.")
        .contains("Consumer group mailer is 40m behind on even, which is not skewed.")
        .containsPattern("even +Lagging, not skewed .* mailer 40m")
        .contains(
            "40m behind on partition 4",
            "mailer-1 on 10.0.3.7",
            "Finding: stuck. This is not skew.");
    assertThat(json(ranking, "even").at("/groups/0/finding").asText()).isEqualTo("stuck");
  }

  @Test
  void aGroupThatKeepsUpIsToldFromNoneAndItsMemberIsNotListed() throws IOException {
    cluster
        .hour("read", WHALE)
        .group("read", "search", GroupFinding.KEEPING_UP, 3, 1)
        .hour("unread", WHALE)
        .hour("left", WHALE)
        .group("left", "console", GroupFinding.ABANDONED, 3, 90_000)
        .hour("even")
        .group("even", "job", GroupFinding.STOPPED, 3, 600);

    assertThat(text(Ranking.of(cluster.scanned())))
        .contains("No running consumer group is behind, but 1 has stopped.")
        .containsPattern("\neven .* job stopped, 10m\n")
        .containsPattern("\nread +Skewed .* keeps up\n")
        .containsPattern("\nunread +Skewed .* no group\n")
        .containsPattern("\nleft +Skewed .* no running group\n")
        .doesNotContain("search");
  }

  @Test
  void lagOfTodayIsNotPassedOffAsYesterdays() throws IOException {
    cluster
        .hour("big", WHALE)
        .hour("small", new Load("one", 3, 600, 100))
        .group("small", "billing", GroupFinding.HOT_PARTITION, 3, 3_600);

    Ranking ranking = Ranking.of(cluster.scanned(Duration.ofDays(1)));

    assertThat(ranking.topics()).extracting(Finding::topic).containsExactly("big", "small");
    assertThat(text(ranking))
        .contains("lagging now", "Now, not in this range: Group billing")
        .contains("measured at 2026-03-03 11:00 UTC, long after the range ended")
        .doesNotContain("Consumer group billing is", "No running consumer group");
    assertThat(json(ranking, "small").get("groups_at").asText()).isEqualTo("2026-03-03T11:00:00Z");
  }

  @ParameterizedTest
  @CsvSource({"250, 12", "1200, 12", "400, 6", "1200, 6", "250, 8", "1200, 8"})
  void halfAnHourAfterAFixNobodyIsToldToMoveKeys(int records, int skewed) throws IOException {
    cluster.topic(
        "fixed",
        12,
        skewed + 6,
        w -> w < skewed ? with(even(12, 100), new Load("whale", 3, records, 100)) : even(12, 100));

    Finding finding = Finding.of(cluster.scanned(), "fixed");

    String fix = UtcTime.on(MadeCluster.START, MadeCluster.start(skewed)) + " UTC";
    assertThat(finding.ended()).as(finding.sentences()).isTrue();
    assertThat(finding.summary())
        .contains("took", "from 10:00 UTC to " + fix, "even since " + fix)
        .doesNotContain("takes", "hange the key", "plan");
    assertThat(finding.figures().ratio())
        .isCloseTo(12.0 * (100 + records) / (1_200 + records), within(1e-9));
  }

  @Test
  void aLullLikeThatOfEveryNightIsNoRecovery() throws IOException {
    int day = 24 * 12;
    cluster = new MadeCluster(folder, Rule.DEFAULT);
    cluster.topic(
        "daily",
        4,
        3 * day,
        w -> w % day < day - 36 ? with(even(4, 20), new Load("whale", 3, 60, 100)) : even(4, 10));

    assertThat(Finding.of(cluster.backfilled(), "daily"))
        .returns(true, Finding::firing)
        .returns(Finding.State.SKEWED, Finding::state);
  }

  @Test
  void anOpenIncidentHasTheFiguresOfAllOfItAndNotOfItsFirstAlert() throws IOException {
    cluster.topic(
        "growing",
        12,
        24,
        w -> with(even(12, 100), new Load("whale", 3, w < 4 ? 600 : 3_000, 100)));
    RunFolder run = cluster.scanned();

    assertThat(cluster.alerts("growing").get(0).summary()).contains("4.7×", "33%");
    assertThat(Files.readString(Report.write(run)))
        .contains("8.5×", "68% of all records")
        .doesNotContain("(4.7×", "33% of all");
  }

  @Test
  void largeRecordsHaveTheirKeyInTheRankingAndTheirWindowsBreach() throws IOException {
    cluster.hour("uploads", new Load("videos", 1, 2, 86_000));
    RunFolder run = cluster.scanned();

    for (RunFolder read : List.of(run, RunFolder.openWithoutCells(folder))) {
      assertThat(text(Ranking.of(read))).containsPattern("large_records +videos, 59% of bytes");
    }
    assertThat(Files.readString(Report.write(run)))
        .contains("<dt>breaching</dt><dd>12</dd>", "structural", "\"verdict\":\"breach\"")
        .doesNotContain("burst:", "\"verdict\":\"clear\"");
  }

  @Test
  void windowsThatAreTooThinAreJudgedTogetherInAScan() throws IOException {
    cluster
        .topic("hot", 12, 12, w -> with(even(12, 1), new Load("whale", 3, 9, 100)))
        .topic("calm", 12, 12, w -> even(12, 2))
        .topic("burst", 12, 12, w -> w == 5 ? List.of(new Load("once", 3, 55, 100)) : List.of());

    Ranking ranking = Ranking.of(cluster.scanned());

    assertThat(ranking.topic("hot").skewedNow()).isTrue();
    assertThat(ranking.topic("hot").summary()).contains("5.7×", "whale").doesNotContain("thin");
    assertThat(ranking.topic("calm").state()).isEqualTo(Finding.State.CALM);
    assertThat(ranking.topic("burst").state()).isEqualTo(Finding.State.UNJUDGED);
  }

  @Test
  void mildSkewThatAnIncidentLeavesIsFoundWithItsOwnCause() throws IOException {
    cluster = new MadeCluster(folder, Rule.DEFAULT);
    List<Load> shared =
        with(with(even(12, 100), new Load("a", 5, 80, 100)), new Load("b", 5, 80, 100));
    cluster.topic(
        "left", 12, 16, w -> w < 4 ? with(shared, new Load("whale", 3, 2_000, 100)) : shared);

    Finding finding = Finding.of(cluster.backfilled(), "left");

    assertThat(finding.headline()).contains("partition 5 takes 2.3×", "left after 1 incident");
    assertThat(finding.hot().cause()).isEqualTo(Cause.COLLISION);
  }

  @Test
  void twoPartitionsWithEveryRecordOnOneGiveTheShareAndTheKey() throws IOException {
    cluster
        .topic("pair", 2, 12, w -> List.of(new Load("tenant", 1, 400, 100)))
        .topic("fair", 2, 12, w -> even(2, 200));

    Ranking ranking = Ranking.of(cluster.scanned());

    assertThat(ranking.topic("pair").skewedNow()).isTrue();
    assertThat(ranking.topic("pair").summary())
        .contains("Partition 1 of pair takes 100% of the records", "Key \"tenant\" has 100%")
        .endsWith("1 of its 2 partitions got no record: 0.");
    assertThat(ranking.topic("fair").state()).isEqualTo(Finding.State.CALM);
  }

  @Test
  void emptyPartitionsAreMentionedThoughTheRatioIsMild() throws IOException {
    cluster
        .topic("gaps", 12, 12, w -> even(9, 100))
        .placed(Placing.byKey("murmur2", 8))
        .topic("grown", 12, 12, w -> even(8, 100));

    Ranking ranking = Ranking.of(cluster.scanned());

    assertThat(text(ranking))
        .containsPattern("gaps +No alert .* 3 empty partitions")
        .contains("3 of its 12 partitions got no record: 9 to 11.")
        .containsPattern("grown +Skewed .* stale_partition_count")
        .contains("Restart the producer", "4 of its 12 partitions got no record: 8 to 11.");
    assertThat(json(ranking, "gaps").get("empty_partitions")).hasToString("[9,10,11]");
  }

  @Test
  void aHotPartitionThatMovesIsBlamedOnStickyBatchesAndOnNoBroker() throws IOException {
    IntFunction<List<Load>> sticky = w -> List.of(new Load(null, w / 2 * 5 % 12, 2_000, 100));
    cluster.topic("one", 12, 24, sticky).topic("three", 12, 24, sticky).led("three", p -> p % 3);

    assertThat(Ranking.of(cluster.scanned()).topics())
        .allSatisfy(
            finding ->
                assertThat(finding.summary())
                    .contains("the hot partition moves", "long sticky batches")
                    .doesNotContain("broker"))
        .allMatch(Finding::skewedNow);
  }

  @Test
  void aBrokerIsBlamedOnlyWhereItsPartitionsAreTheHotOnes() throws IOException {
    IntFunction<List<Load>> slow =
        w ->
            IntStream.range(0, 12)
                .mapToObj(p -> new Load(null, p, p % 3 == 2 ? 900 : 50, 100))
                .toList();
    cluster
        .topic("slow", 12, 12, slow)
        .led("slow", p -> p % 3)
        .topic("mixed", 12, 12, slow)
        .led("mixed", p -> p / 4)
        .topic("alone", 12, 12, slow);

    Ranking ranking = Ranking.of(cluster.scanned());

    assertThat(ranking.topic("slow").summary())
        .contains("broker 2 leads all the busiest", "Check broker 2");
    assertThat(ranking.topic("mixed").summary()).contains("no key").doesNotContain("broker");
    assertThat(ranking.topic("alone").summary()).contains("no key").doesNotContain("broker");
  }

  @Test
  void whatPlacedTheRecordsAndWhatWouldSplitThemIsInTheWordsAndTheJson() throws IOException {
    cluster
        .placed(Placing.by(PlacedBy.ofField("database"), "murmur2"))
        .hour("changes", WHALE)
        .placed(Placing.byKey("murmur2", null).withSplit(new SplitBy("order_id", null, 1.1), 3))
        .hour("orders", WHALE);

    Ranking ranking = Ranking.of(cluster.scanned());

    assertThat(json(ranking, "changes").get("placed_by")).hasToString("{\"field\":\"database\"}");
    assertThat(ranking.topic("changes").summary())
        .contains("placed by field database", "Value \"whale\"");
    assertThat(json(ranking, "orders").get("split_by"))
        .hasToString("{\"field\":\"order_id\",\"ratio\":1.1}");
    assertThat(json(ranking, "orders").hasNonNull("placed_by")).isFalse();
    assertThat(ranking.topic("orders").summary()).contains("Add order_id to the key", "1.1×");
  }

  @Test
  void eachNoVerdictHasItsWholeCommand() throws IOException {
    cluster
        .topic("idle", 12, 12, w -> List.of())
        .topic("it's thin", 12, 12, w -> even(12, 1).subList(0, 3))
        .topic("brief", 12, 2, w -> even(12, 100))
        .topic("new", 12, 12, w -> w < 10 ? List.of() : even(12, 100))
        .topic("single", 1, 12, w -> even(1, 100));

    Ranking ranking = Ranking.of(cluster.scanned());

    String scan = "hexskew scan --bootstrap-servers kafka:9092 --topic ";
    assertThat(json(ranking, "idle").get("command").asText())
        .isEqualTo(scan + "idle --from 2026-02-23T11:00:00Z --window 1h");
    assertThat(json(ranking, "it's thin").get("command").asText())
        .isEqualTo(scan + "'it'\\''s thin' --from 2026-02-28T23:00:00Z --window 6h");
    assertThat(json(ranking, "brief").get("command").asText())
        .isEqualTo(scan + "brief --window 1m40s");
    assertThat(json(ranking, "new").get("command").asText()).isEqualTo(scan + "new --window 1m40s");
    assertThat(ranking.topic("single").noVerdict().advice()).contains("nothing to judge");
  }

  @Test
  void aClusterFileOfFormat2OpensWhole() throws IOException {
    cluster.hour("orders", WHALE).hour("calm").backfilled();
    Files.writeString(
        folder.resolve(RunLayout.CLUSTER),
        """
        {"schema":1,"at":"2026-03-02T11:01:00Z","brokers":{"1":"kafka:9092"},
         "leaders":{"orders":[1,1,1,1,1,1,1,1,1,1,1,1]},
         "consumption":{"orders":[{"group":"billing","records":5000,"seconds":3840.0,"lagging":true,"everywhere":false,
           "holder":{"client_id":"billing-1","host":"10.0.3.7","also":{"orders":[4,5]}}}]},"problems":[]}
        """);

    Ranking ranking = Ranking.of(RunFolder.open(folder));

    assertThat(text(ranking))
        .contains(
            "billing is 1h 4m behind on the hot partition, by 5,000 records",
            "billing-1 on 10.0.3.7");
    assertThat(json(ranking, "orders").at("/groups/0/holder/also/orders")).hasToString("[4,5]");
    assertThat(ranking.topic("calm").consumers()).isNull();
    assertThat(ranking.cluster().memberships("orders")).isEmpty();
  }

  private static String text(Ranking ranking) {
    return String.join("\n", ScanText.lines(RankingTable.of(ranking, topic -> false)))
        .replace("\n  ", " ");
  }

  private static JsonNode json(Ranking ranking, String topic) {
    return Json.read(Json.write(ScanLine.of(ranking.topic(topic), ranking)), JsonNode.class);
  }
}
