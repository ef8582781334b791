package io.hexskew.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.testing.Browser;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Tests that open one report each. None may log an error or request anything but that file. */
abstract class BrowserCase {
  static Browser browser;
  @TempDir Path folder;

  @BeforeAll
  static void startBrowser(@TempDir Path scratch) throws IOException {
    browser = new Browser(scratch);
  }

  @AfterAll
  static void stopBrowser() {
    if (browser != null) {
      browser.close();
      browser = null;
    }
  }

  @AfterEach
  void nothingWentWrong() {
    assertThat(browser.errors()).isEmpty();
    assertThat(browser.requests())
        .hasSizeLessThan(2)
        .allMatch(url -> url.matches("file:.*/report.html"));
  }

  static void open(Path report, String screenshot) throws IOException {
    browser.open(report, 1280);
    browser.screenshot(screenshot);
  }
}
