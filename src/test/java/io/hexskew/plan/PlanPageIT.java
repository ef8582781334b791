package io.hexskew.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.key.grid.Geo;
import io.hexskew.model.Alert.Basis;
import io.hexskew.plan.page.PlanFolder;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Browser;
import java.io.IOException;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
        PlanFolder.write(Planner.plan(lisbon(), null, Plans.DEFAULT), folder.resolve("city"));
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

  private RunFolder lisbon() {
    RunBuilder run = new RunBuilder(folder.resolve("lisbon"), 12);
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
