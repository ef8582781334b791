package io.hexskew.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.run.RunFolder;
import io.hexskew.testing.Browser;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanPageIT {
  private static final String MARKUP = "<img src=x onerror=alert(1)>&\"";

  @TempDir Path folder;

  @Test
  void showsBeforeAndAfterOfflineAndKeepsMarkupAsText() throws IOException {
    try (Browser browser = new Browser(folder)) {
      for (int partitions : new int[] {12, 1000}) {
        Proposal proposal = Planner.plan(zipf(partitions), null, new PlanOptions(true, 500.0));
        Path page = proposal.writeTo(folder.resolve("plan-" + partitions)).get(0);
        browser.open(page, 1200);
        browser.screenshot("plan-" + partitions);

        assertThat(browser.errors()).isEmpty();
        assertThat(browser.requests()).containsExactly(page.toUri().toString());
        assertThat(browser.text("h1")).isEqualTo("Plan for " + MARKUP);
        assertThat(browser.text(".advice")).isEqualTo(proposal.recommendation());
        assertThat(browser.texts("tbody tr")).hasSameSizeAs(proposal.plan().options());
        assertThat(browser.texts(".after rect")).hasSize(partitions);
        assertThat(browser.text(".recommended td")).isEqualTo(browser.text(".after .big"));
      }
    }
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
