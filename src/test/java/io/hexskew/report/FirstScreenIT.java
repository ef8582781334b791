package io.hexskew.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.key.grid.Geo;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.Alert;
import io.hexskew.run.RunFolder;
import io.hexskew.run.RunLayout;
import io.hexskew.testing.Browser;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a report opens on must agree with its verdict, whatever the keys and the problem. */
class FirstScreenIT extends BrowserCase {
  private static final String READOUT = ".timeline .readout";

  @Test
  void aResolvedIncidentReadsAsOverAndAWorseBurstDoesNotStandInForIt() throws IOException {
    RunFolder run = backfill(lisbon(), "lisbon", "--grid", "geohash", "--resolution", 6);
    Alert alert = run.alerts(run.topics().get(0)).get(0);
    String district = Grid.GEOHASH.text(Geo.cellAt(Grid.GEOHASH, 38.7139, -9.1394, 6));

    assertThat(browser.text(".verdict .badge")).isEqualTo("Skewed, now resolved");
    assertThat(browser.text(".verdict .incident"))
        .startsWith("Resolved Critical from 2026-03-02 01:00 until 2026-03-02 01:45")
        .contains(
            "took 60% of the records (7.2× its fair share) from 01:00 UTC to 01:30 UTC",
            "place\nin Lisbon");
    assertThat(browser.text(READOUT))
        .startsWith("The incident at its worst: 2026-03-02 01:")
        .endsWith("partition " + alert.hotPartition() + " is the busiest");
    assertThat(browser.text("select.period :checked")).isEqualTo("During the incident");
    assertThat(browser.text(".top.cells tbody tr")).contains(district + " in Lisbon");
    assertThat(browser.text(".partitions b")).isEqualTo("" + alert.hotPartition());
    assertThat(browser.text(".breaches tbody")).startsWith("2026-03-02 00:20").contains("burst");

    browser.click("select.period [value='1']");
    assertThat(browser.text(".top.cells tbody tr")).doesNotContain(district);
    assertThat(browser.texts("dfn")).containsExactly("ratio", "cov", "k");
    assertThat(browser.text("main")).doesNotContainIgnoringCase("episode");
  }

  @Test
  @Tag("long")
  void anIncidentOnBytesOpensOnBytesAndItsKeyStaysText() throws IOException {
    String key = "</script><img src=x>" + "w".repeat(200);
    List<String> rows = new ArrayList<>(List.of("time,tenant,body"));
    for (int window = 0; window < 6; window++) {
      for (int i = 0; i < 1200; i++) {
        rows.add(MadeRun.start(window) + ",tenant-" + i + ",x");
      }
      rows.addAll(
          Collections.nCopies(20, MadeRun.start(window) + "," + key + "," + "x".repeat(3000)));
    }
    Path file = Files.write(folder.resolve("uploads.csv"), rows);
    RunFolder run = backfill(file, "bytes", "--key-field", "tenant");
    int hot = run.alerts(run.topics().get(0)).get(0).hotPartition();

    assertThat(browser.text(".verdict .incident")).contains("large records", "acute, on bytes");
    assertThat(browser.text(READOUT))
        .containsPattern("ratio 1\\.\\d×, in bytes 7\\.\\d×")
        .endsWith("partition " + hot + " is the busiest");
    assertThat(browser.text(".partitions b")).isEqualTo("" + hot);
    assertThat(browser.text(".top.keys")).startsWith("Top keys, by bytes");
    assertThat(browser.text(".top.keys code")).startsWith("</script><img src=x>w").contains("w…w");
    assertThat(browser.texts("img")).isEmpty();

    browser.openOnPhone(run.path().resolve(RunLayout.REPORT));
    browser.screenshot("bytes-phone");
    assertThat(browser.run("return document.documentElement.scrollWidth").asInt())
        .isEqualTo(Browser.PHONE);
  }

  @Test
  @Tag("long")
  void aTopicOfPathsHasItsKeysAndNoMap() throws IOException {
    Path requests = Needs.shared("data/web-requests.csv.gz");
    backfill(requests, "web-requests", "--key-field", "path", "--window", "1h");

    browser.click("select.period [value='1']");
    assertThat(browser.text("select.period :checked")).isEqualTo("All windows");
    assertThat(browser.text(".top.keys tbody tr")).contains("/favicon.ico", "807");
    assertThat(browser.texts(".per-key")).hasSize(1);
    assertThat(browser.texts(".map")).isEmpty();
  }

  private RunFolder backfill(Path file, String name, Object... flags) throws IOException {
    RunFolder run = Cli.backfill(folder.resolve(name), "--file", file, Cli.words(flags));
    open(run.path().resolve(RunLayout.REPORT), name);
    return run;
  }

  /** Two hours: a stadium's burst at 00:20, and a smaller but longer one downtown from 01:00. */
  private Path lisbon() throws IOException {
    Random random = new Random(1);
    List<String> rows = new ArrayList<>(List.of("time,lat,lng"));
    for (int window = 0; window < 24; window++) {
      String time = MadeRun.start(window) + ",";
      for (int i = 0; i < 240; i++) {
        double lat = 38.76 + 0.025 * random.nextGaussian();
        rows.add(time + lat + "," + (-9.19 + 0.04 * random.nextGaussian()));
      }
      rows.addAll(Collections.nCopies(window == 4 ? 3000 : 0, time + "38.7527,-9.1847"));
      rows.addAll(
          Collections.nCopies(window >= 12 && window < 18 ? 300 : 0, time + "38.7139,-9.1394"));
    }
    return Files.write(folder.resolve("rides.csv"), rows);
  }
}
