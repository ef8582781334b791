package io.hexskew.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.finding.Finding;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Plan;
import io.hexskew.plan.page.PlanFolder;
import io.hexskew.routing.internal.Promise;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Browser;
import io.hexskew.testing.Cli;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("long")
class PlanPageIT {
  private static final String MARKUP = "<img src=x onerror=alert(1)>&\"";

  private static final String MAP = ".map canvas";
  private static final String CELLS_OUT_OF_SIGHT =
      "return [...document.querySelectorAll('td')].filter(td => td.getBoundingClientRect().right > document.documentElement.clientWidth).length";

  @TempDir static Path folder;
  private static Browser browser;

  @BeforeAll
  static void start() throws IOException {
    browser = new Browser(folder);
  }

  @AfterAll
  static void stop() {
    if (browser != null) {
      browser.close();
    }
  }

  @Test
  void showsBeforeAndAfterOfflineAndKeepsMarkupAsText() throws IOException {
    Proposal proposal =
        Planner.plan(
            zipf(1000),
            null,
            new PlanOptions(
                true, new PlanOptions.Rate(500, Basis.RECORDS, null), 4, null, Plans.OUT));
    Path page = PlanFolder.write(proposal, folder.resolve("wide"));
    browser.open(page, 1200);
    browser.screenshot("plan-wide");

    assertThat(browser.requests()).containsExactly(page.toUri().toString());
    assertThat(browser.text("h1")).isEqualTo("Plan for " + MARKUP);
    assertThat(browser.text(".recommendation")).isEqualTo(proposal.plan().recommendation());
    assertThat(browser.texts("tbody tr")).hasSameSizeAs(proposal.plan().options());
    assertThat(browser.texts(".after rect")).hasSize(1000);
    assertThat(browser.text(".recommended td")).isEqualTo(browser.text(".after .big"));
    assertThat(proposal.plan().recommendation())
        .contains("from " + browser.text(".before .big") + " to " + browser.text(".after .big"));
    assertThat(browser.texts("dfn")).containsSubsequence("ratio", "cov", "k");
    assertThat(browser.run(CELLS_OUT_OF_SIGHT).asInt()).isZero();
  }

  @Test
  void theRegionsLieOnAMapThatMouseAndFingersMove() throws IOException {
    Path page =
        PlanFolder.write(
            Planner.plan(lisbon("lisbon"), null, Plans.DEFAULT), folder.resolve("city"));
    browser.open(page, 1200);
    browser.screenshot("plan-city");
    int atFirst = browser.pixels(MAP);

    assertThat(browser.run("return document.querySelector('.map canvas').ariaLabel").asText())
        .contains("Lisbon");
    assertThat(browser.text(".outside")).isEmpty();
    browser.drag(MAP, 0, 0, 500, 0);
    assertThat(browser.pixels(MAP)).isNotEqualTo(atFirst);
    assertThat(browser.text(".outside")).startsWith("Outside this view");

    browser.openOnPhone(page);
    browser.prefer("dark");
    browser.screenshot("plan-city-phone");
    browser.prefer("light");
    assertThat(browser.run(CELLS_OUT_OF_SIGHT).asInt()).isZero();
    browser.pinch(MAP, 30, 240);
    assertThat(browser.text(".outside")).startsWith("Outside this view");
    browser.click("[data-key=Home]");
    assertThat(browser.text(".outside")).isEmpty();
    browser.swipe(MAP, -120, 120);
    assertThat(browser.text(".outside")).startsWith("Outside this view");
  }

  @Test
  void keysThatAreNoCellsHaveNoMapAndStayText() throws IOException {
    RunBuilder run = new RunBuilder(folder.resolve("tenants"), 12);
    IntStream.range(0, 8).forEach(w -> run.lightKeys(w, 100).key(w, MARKUP, 1200));
    Proposal proposal = Planner.plan(run.build(), null, Plans.DEFAULT);
    browser.open(PlanFolder.write(proposal, folder.resolve("keys")), 1200);

    assertThat(browser.text(".limits li")).contains("<img src=x onerror=alert(1)>");
    assertThat(browser.texts("img, .map")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void leadsFromTheFindingToCommandsAndTheWholeCost(boolean phone) throws IOException {
    Path out = folder.resolve("it's a plan " + phone);
    RunFolder run = lisbon("steps-" + phone);
    Proposal proposal = Planner.plan(run, null, new PlanOptions(false, null, null, null, out));
    open(PlanFolder.write(proposal, out), phone, "plan-steps");

    assertThat(browser.text(".finding")).isEqualTo(Finding.of(run, "rides").sentences());
    assertThat(
            browser.texts(".steps li").stream().map(step -> step.lines().findFirst().orElseThrow()))
        .containsExactlyElementsOf(
            proposal.plan().offered().get(0).steps().stream().map(Plan.Step::text).toList());
    List<String> commands = browser.texts(".command code");
    assertThat(commands.get(1).lines()).containsExactlyElementsOf(Promise.PRODUCER_SETTINGS);
    assertThat(Plans.arguments(commands.get(2)))
        .containsExactly(
            "rollout",
            out.resolve("routing.json").toString(),
            "--topic",
            "rides",
            "--bootstrap-servers",
            "b:9092",
            "--dry-run");
    browser.click(".command button");
    assertThat(browser.run("return getSelection().toString()").asText()).isEqualTo(commands.get(0));
    assertThat(browser.text(".costs"))
        .contains(
            "Every producer and every consumer", "State does not move with a key", Promise.TEXT);
    assertThat(
            Pattern.compile("\\w+\\.json")
                .matcher(browser.text("main"))
                .results()
                .map(MatchResult::group))
        .containsOnly("routing.json");
    assertThat(browser.texts(".simulated")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theMapShowsTheRecommendedTableAndABetterScoreSaysWhyItLost(boolean phone)
      throws IOException {
    RunBuilder run = new RunBuilder(folder.resolve("collision-" + phone), 12);
    int busy = 0;
    for (int c = 0; c < 900; c++) {
      long cell = Geo.cellAt(38.5 + Math.floorDiv(c, 30) * 0.035, -9.4 + c % 30 * 0.045, 7);
      long events =
          partition(RoutingTable.stock(12), Cells.text(cell)) == 0 && busy++ < 6 ? 700 : 10;
      IntStream.range(0, 8).forEach(w -> run.add(w, cell, events));
    }
    Proposal proposal = Planner.plan(run.build(), null, Plans.DEFAULT);
    open(PlanFolder.write(proposal, folder.resolve("moves-" + phone)), phone, "plan-moves");

    assertThat(proposal.plan().recommended()).isEqualTo("few_cells");
    assertThat(browser.text(".mapped")).contains("after the recommended change");
    assertThat(proposal.map())
        .isNotEmpty()
        .allMatch(shape -> shape.on()[0] == partition(proposal.recommendedTable(), shape.cell()));
    assertThat(browser.texts("tbody th"))
        .anySatisfy(
            row -> assertThat(row).contains("Isolate hot cells", "Passed over: it moves more"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void saysAtTheTopThatPlacementIsSimulatedAndOffersChoices(boolean phone) throws IOException {
    Path run = folder.resolve("from-a-file");
    if (!Files.exists(run)) {
      Stream<String> rows =
          IntStream.range(0, 12_000)
              .mapToObj(i -> (1_700_000_000 + i / 4) + "," + (i % 2 == 0 ? "acme" : "t" + i % 999));
      Path file =
          Files.write(
              folder.resolve("orders.csv"), Stream.concat(Stream.of("time,tenant"), rows).toList());
      Cli.backfill(run, "--file", file, "--key-field", "tenant");
    }
    Path out = folder.resolve("choices-" + phone);
    Cli.run("plan", run, "--out", out).ok();
    open(out.resolve("plan.html"), phone, "plan-choices");

    assertThat(browser.text("h1 + .simulated")).startsWith("The placement is simulated");
    assertThat(browser.text(".recommendation")).doesNotContain("No change");
    assertThat(browser.texts(".offer"))
        .satisfiesExactly(
            spread ->
                assertThat(spread)
                    .contains("Spread 1 hot key", "hexskew rollout", "lose their order"),
            key ->
                assertThat(key)
                    .contains(
                        "Add a field",
                        "hexskew backfill",
                        "--file",
                        "--key-field tenant",
                        "The cost"));
  }

  private static void open(Path page, boolean phone, String screenshot) throws IOException {
    if (phone) {
      browser.openOnPhone(page);
    } else {
      browser.open(page, 1200);
    }
    assertThat(browser.texts(".outside")).allMatch(String::isEmpty);
    browser.screenshot(screenshot + (phone ? "-phone" : ""));
    assertThat(browser.errors()).isEmpty();
    assertThat(browser.run("return document.documentElement.scrollWidth").asInt())
        .isLessThanOrEqualTo(phone ? Browser.PHONE : 1200);
  }

  private static int partition(RoutingTable table, String key) {
    return table.partition(key.getBytes(StandardCharsets.UTF_8), null);
  }

  private RunFolder lisbon(String name) {
    RunBuilder run = new RunBuilder(folder.resolve(name), 12);
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 24_000; i++) {
      double degrees = i % 3 == 0 ? 0.01 : 0.2;
      double lat = 38.76 + degrees * (random.nextDouble() - 0.5);
      double lng = -9.2 + degrees * (random.nextDouble() - 0.5);
      run.located(i / 2000, Geo.cellAt(lat, lng, 8), Geo.cellAt(lat, lng, 12), 1);
    }
    return run.build();
  }

  private RunFolder zipf(int partitions) {
    RunBuilder run = new RunBuilder(folder.resolve("run-" + partitions), partitions).named(MARKUP);
    for (int c = 0; c < 2000; c++) {
      long cell = RunBuilder.cell(c, 7);
      for (int w = 0; w < 12; w++) {
        run.add(w, cell, 1 + 40_000L * (3 + (w + c) % 4) / ((c + 1L) * (c + 2)) + 20);
      }
    }
    return run.build();
  }
}
