package io.hexskew.finding;

import static io.hexskew.finding.MadeCluster.even;
import static io.hexskew.finding.MadeCluster.with;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.cli.text.BackfillSummary;
import io.hexskew.cli.text.ScanLine;
import io.hexskew.cli.text.ScanText;
import io.hexskew.finding.MadeCluster.Load;
import io.hexskew.model.GroupFinding;
import io.hexskew.model.Json;
import io.hexskew.model.Words;
import io.hexskew.report.Report;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.StreamSupport;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random topics go through every view, whose figures must be the same, and true. */
class ViewsAgreeTest {
  private static final int TOPICS = 20;

  @TempDir Path folder;
  private final Map<String, List<List<Load>>> traffic = new HashMap<>();

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 26})
  void everyViewShowsTheSameFinding(long seed) throws IOException {
    RunFolder run = randomCluster(new SplittableRandom(seed));
    Ranking ranking = Ranking.of(run);
    List<String> terminal = ScanText.lines(RankingTable.of(ranking, topic -> true));
    String summary = String.join("\n", BackfillSummary.lines(run, ranking));
    String page = Files.readString(Report.write(run)).replace("&quot;", "\"").replace("&#39;", "'");
    JsonNode drawn = Json.read(between(page, "id=\"data\">", "</script>"), JsonNode.class);
    JsonNode diff =
        Json.read(Cli.run("diff", run.path(), run.path(), "--json").ok().out(), JsonNode.class);

    assertThat(ranking.topics().stream().map(Finding::state).distinct()).hasSizeGreaterThan(2);
    for (int place = 0; place < TOPICS; place++) {
      Finding finding = ranking.topics().get(place);
      String topic = finding.topic();
      JsonNode line = Json.read(Json.write(ScanLine.of(finding, ranking)), JsonNode.class);
      String row =
          terminal.stream().filter(text -> text.startsWith(topic + " ")).findFirst().orElseThrow();
      String section = between(page, "id=\"topic-" + topic + "\"", "</article>");
      String said = line.get("summary").asText();

      assertTrueToTheTraffic(finding, line);
      assertThat(List.of(row, between(page, "href=\"#topic-" + topic + "\"", "</tr>")))
          .allSatisfy(
              view -> assertThat(view).as(topic).contains(figures(line)).contains(finding.label()));
      assertThat(section).contains(said, finding.label());
      assertDrawn(drawn.at("/topics/" + place + "/periods/0"), line);
      if (line.get("skewed").asBoolean()) {
        assertThat(said)
            .contains(Words.times(hotRatio(line)), "artition " + line.get("hot_partition"));
        assertThat(summary)
            .contains(place < 5 ? said.replace(finding.headline(), "").strip() : said);
      }
      for (JsonNode group : line.get("groups")) {
        assertThat(section).contains("Group " + group.get("group").asText() + " is ");
        assertThat(row).contains(group.get("group").asText());
      }
      assertThat(skewedInDiff(diff, topic)).as(topic).isEqualTo(finding.skewedNow());
      if (place % 4 == 0) {
        Path plan = folder.resolve("plan-" + topic);
        Cli.run("plan", run.path(), "--topic", topic, "--out", plan).ok();
        assertThat(Files.readString(plan.resolve("plan.json")))
            .contains(Json.write(said).substring(1));
      }
    }
  }

  /** What a row must hold, spelled from the JSON. */
  private static List<String> figures(JsonNode line) {
    List<String> figures = new ArrayList<>();
    figures.add(Words.times(line.get("ratio").asDouble()));
    figures.add(Words.times(line.get("bytes_ratio").asDouble()));
    if (line.hasNonNull("hot_partition")) {
      figures.add("#" + line.get("hot_partition") + " of ");
    }
    if (line.hasNonNull("top_key")) {
      figures.add(line.get("top_key").asText() + ", " + Words.percent(keyShare(line)));
    }
    return figures;
  }

  private void assertTrueToTheTraffic(Finding finding, JsonNode line) {
    List<List<Load>> windows = traffic.get(finding.topic());
    List<Load> loads =
        IntStream.range(0, windows.size())
            .filter(w -> finding.figures().covers(MadeCluster.start(w)))
            .mapToObj(windows::get)
            .flatMap(List::stream)
            .toList();
    if (line.hasNonNull("hot_partition")) {
      double share =
          share(loads, line, load -> load.partition() == line.get("hot_partition").asInt());
      assertThat(hotRatio(line)).isCloseTo(share * finding.scope().partitions(), within(1e-9));
      assertThat(hotRatio(line)).as(finding.summary()).isGreaterThan(1.5);
    }
    if (line.hasNonNull("top_key")) {
      assertThat(keyShare(line))
          .isCloseTo(
              share(loads, line, load -> line.get("top_key").asText().equals(load.key())),
              within(1e-9));
    }
  }

  /** The lists of a section open on the very windows that the figures cover. */
  private static void assertDrawn(JsonNode period, JsonNode line) {
    long[] loads =
        Json.MAPPER.convertValue(period.get(byBytes(line) ? "bytes" : "counts"), long[].class);
    double total = (double) LongStream.of(loads).sum();
    if (line.hasNonNull("hot_partition")) {
      assertThat(loads[line.get("hot_partition").asInt()] * loads.length / total)
          .isCloseTo(hotRatio(line), within(1e-9));
    }
    if (line.hasNonNull("top_key")) {
      JsonNode first =
          period.at(
              line.hasNonNull("hot_partition")
                  ? "/keys/by_partition/" + line.get("hot_partition") + "/0"
                  : "/keys/all/0");
      assertThat(first.get("name")).isEqualTo(line.get("top_key"));
      assertThat(first.get(byBytes(line) ? "bytes" : "events").asLong() / total)
          .isCloseTo(keyShare(line), within(1e-9));
    }
  }

  private static boolean skewedInDiff(JsonNode diff, String topic) {
    return StreamSupport.stream(diff.get("topics").spliterator(), false)
        .anyMatch(
            each ->
                each.at("/after/topic").asText().equals(topic) && each.path("skewed").asBoolean());
  }

  private static double share(List<Load> loads, JsonNode line, Predicate<Load> which) {
    ToLongFunction<Load> amount = load -> load.records() * (byBytes(line) ? load.size() : 1);
    return (double) loads.stream().filter(which).mapToLong(amount).sum()
        / loads.stream().mapToLong(amount).sum();
  }

  private static boolean byBytes(JsonNode line) {
    return line.get("basis").asText().equals("bytes");
  }

  private static double hotRatio(JsonNode line) {
    return line.get(byBytes(line) ? "bytes_ratio" : "ratio").asDouble();
  }

  private static double keyShare(JsonNode line) {
    return line.get(byBytes(line) ? "top_key_bytes_share" : "top_key_share").asDouble();
  }

  private static String between(String text, String start, String end) {
    return requireNonNull(StringUtils.substringBetween(text, start, end), start);
  }

  /** Up to three phases, each even or with a hot key or large records, whose strength drifts. */
  private RunFolder randomCluster(SplittableRandom random) throws IOException {
    MadeCluster cluster = new MadeCluster(folder.resolve("run"));
    for (int t = 0; t < TOPICS; t++) {
      String topic = "topic-" + (char) ('a' + t);
      int partitions = List.of(2, 4, 12, 24).get(random.nextInt(4));
      List<List<Load>> windows = new ArrayList<>();
      for (int phase = random.nextInt(1, 4); phase > 0; phase--) {
        int kind = random.nextInt(5);
        int hot = random.nextInt(partitions);
        double strength = random.nextDouble(2, 20);
        for (int w = random.nextInt(5, 12); w > 0; w--) {
          List<Load> loads = even(partitions, random.nextInt(20, 40));
          int amount = (int) (30 * strength * random.nextDouble(0.8, 1.2));
          windows.add(
              switch (kind) {
                case 0, 1 -> with(loads, new Load("busy-" + hot, hot, amount, 100));
                case 2 -> with(loads, new Load("large-" + hot, hot, 2, 50 * amount));
                default -> loads;
              });
        }
      }
      traffic.put(topic, windows);
      cluster.topic(topic, partitions, windows.size(), windows::get);
      if (random.nextInt(4) == 0) {
        cluster.group(topic, "group-" + t, GroupFinding.HOT_PARTITION, 0, random.nextInt(7_200));
      }
    }
    return cluster.scanned(Duration.ofDays(-1));
  }
}
