package io.hexskew.report;

import static io.hexskew.finding.MadeCluster.even;
import static io.hexskew.finding.MadeCluster.with;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.finding.MadeCluster;
import io.hexskew.finding.MadeCluster.Load;
import io.hexskew.model.GroupFinding;
import io.hexskew.model.Rule;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The report of a scan of 32 topics, on a desktop and on a phone. */
@Tag("long")
class ClusterReportIT extends BrowserCase {
  private static Path report;

  @BeforeAll
  static void scan(@TempDir Path run) throws IOException {
    MadeCluster cluster = new MadeCluster(run);
    for (int i = 0; i < 24; i++) {
      cluster.hour("skewed-" + i, new Load("tenant-" + i, i % 12, 700 + 10 * i, 100));
    }
    cluster
        .hour("payments")
        .group("payments", "billing", GroupFinding.STUCK, 4, 3_840)
        .group("payments", "audit", GroupFinding.KEEPING_UP, 0, 1)
        .hour("uploads", new Load("videos", 0, 2, 86_000))
        .topic(
            "waves",
            12,
            24,
            w -> w % 9 < 4 ? with(even(12, 100), new Load("import", 5, 4_000, 100)) : even(12, 100))
        .group("waves", "search", GroupFinding.KEEPING_UP, 5, 2)
        .topic("wide", 200, 12, w -> with(even(190, 10), new Load("whale", 150, 3_000, 100)))
        .topic("idle", 12, 12, w -> List.of())
        .topic("quiet", 12, 12, w -> even(12, 1).subList(0, 4))
        .topic("single", 1, 12, w -> even(1, 100))
        .hour("calm");
    report = Report.write(cluster.scanned(Duration.ofMinutes(-58)));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void itLeadsWithWhatHurtsAndEachFindingLeadsOn(boolean phone) throws IOException {
    show(report, phone, "cluster");

    assertThat(browser.text("nav .headline"))
        .isEqualTo("Consumer group billing is 1h 4m behind on payments, which is not skewed.");
    assertThat(browser.texts("nav > .scroll tbody th").subList(0, 4))
        .containsExactly("payments", "wide", "waves", "uploads");
    assertThat(isOnScreen("nav .lag.hurt")).isTrue();
    assertThat(browser.text("nav"))
        .contains("one busy key", "large records", "#0 of 12", "no group", "keeps up")
        .doesNotContain("hot_key", "large_records");

    browser.click("nav a[href='#topic-payments']");
    assertThat(isOnScreen("#topic-payments .groups")).isTrue();
    assertThat(browser.text("#topic-payments .groups"))
        .contains(
            "measured at 2026-03-02 11:02 UTC",
            "billing is 1h 4m behind on partition 4",
            "stuck",
            "audit keeps up");
    browser.click("#topic-payments .back");
    assertThat(isOnScreen("nav .headline")).isTrue();

    assertThat(browser.text("#topic-uploads .verdict"))
        .contains("59% of all bytes", "structural", "#0");
    assertThat(browser.text("#topic-uploads .timeline .readout")).contains("breach");
    assertThat(browser.texts("#topic-uploads .top.keys code").get(0)).isEqualTo("videos");
    assertThat(browser.text("#topic-wide .verdict"))
        .contains("10 of its 200 partitions got no record: 190 to 199.");
    assertThat(browser.texts("#topic-wide .what-if table")).isEmpty();
    assertThat(browser.text("#topic-wide .what-if"))
        .contains(
            "--threshold makes no difference", "the lasting test (--lasting-ratio 2) keeps firing");

    browser.run("document.querySelectorAll('nav details').forEach(fold => fold.open = true)");
    assertThat(browser.texts("nav .next code"))
        .hasSize(2)
        .allMatch(
            command ->
                command.matches(
                    "hexskew scan --bootstrap-servers kafka:9092 --topic (idle|quiet) --from \\S+ --window \\w+"));
    assertThat(browser.run("return document.documentElement.scrollWidth <= innerWidth").asBoolean())
        .isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anOldRangeKeepsTodaysLagApartAndItsIncidentsAgree(boolean phone) throws IOException {
    MadeCluster cluster = new MadeCluster(folder, Rule.DEFAULT);
    cluster
        .topic(
            "waves",
            12,
            24,
            w ->
                w % 10 < 4
                    ? with(even(12, 100), new Load("import", 5, 1_000 + 100 * w, 100))
                    : even(12, 100))
        .group("waves", "billing", GroupFinding.HOT_PARTITION, 5, 600)
        .topic("quiet", 12, 12, w -> even(12, 1).subList(0, 4));
    show(Report.write(cluster.scanned(Duration.ofDays(1))), phone, "cluster-old");

    assertThat(browser.text("nav"))
        .contains("long after the range ended", "Now, not in this range");
    assertThat(browser.text("#topic-waves .groups")).contains("long after this range");
    assertThat(browser.text("#topic-waves .headline")).contains("3 incidents");
    assertThat(List.of("nav tbody tr", "#topic-waves .said", "#topic-waves .top.keys tbody tr"))
        .allSatisfy(view -> assertThat(browser.text(view)).contains("import", "72%"));
    assertThat(browser.text("#topic-quiet .next")).startsWith("To get a verdict, run:");
  }

  private static void show(Path page, boolean phone, String name) throws IOException {
    if (phone) {
      browser.openOnPhone(page);
    } else {
      browser.open(page, 1280);
    }
    browser.screenshot(name + (phone ? "-phone" : ""));
  }

  private static boolean isOnScreen(String selector) {
    return browser
        .run(
            "const top = document.querySelector(arguments[0]).getBoundingClientRect().top; return top >= 0 && top < innerHeight",
            selector)
        .asBoolean();
  }
}
