package io.hexskew.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hexskew.demo.Broker;
import io.hexskew.model.Verdict;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Launched;
import io.hexskew.testing.Needs;
import io.hexskew.testing.Scrape;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.jar.JarFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The two artefacts, as users get them. */
class ReleaseIT {
  @TempDir Path folder;

  @Test
  @Tag("long")
  void theUnpackedArchiveRunsTheDemoFromAnotherFolder() throws IOException {
    Path unpacked = Files.createDirectory(folder.resolve("un packed"));
    Path work = Files.createDirectory(folder.resolve("work"));
    Path archive =
        Needs.file(
            Path.of("target", "hexskew-" + System.getProperty("hexskew.version") + ".tar.gz"));
    new Launched(
            Needs.program("tar"), folder, "-xzf", archive, "--strip-components=1", "-C", unpacked)
        .ended()
        .ok();

    try (Launched demo = new Launched(unpacked.resolve("bin/hexskew"), work, "demo")) {
      String out = demo.ended().ok().out();

      assertThat(
              out.lines()
                  .filter(line -> line.matches("  \\S+Z  .*"))
                  .map(line -> line.substring(13, 32)))
          .as("the night and the stadium page nobody")
          .containsExactly("17:15:00Z  firing  ", "21:15:00Z  resolved");
      assertThat(out)
          .containsSubsequence(
              "$ hexskew why",
              "mailer is stuck on push partition 4",
              "billing is ",
              "Key \"acme\"",
              "order_id",
              "$ hexskew scan",
              "acme",
              "Recommended: ",
              "s  firing ",
              "$ hexskew rollout",
              "The skew is gone",
              "s  resolved ",
              ", 0 of them out of order")
          .containsPattern("5 topics: .*3 skewed");
      assertThat(demo.err()).doesNotContain("WARN", "ERROR", "Exception");
    }
    assertThat(RunFolder.open(work.resolve("hexskew-demo")).windows("rides"))
        .anyMatch(
            window ->
                window.start().toString().endsWith("T14:05:00Z")
                    && window.verdict() == Verdict.BREACH);
    assertThat(work.resolve("hexskew-demo/report.html")).isNotEmptyFile();
    assertThat(work.resolve("tmp")).isEmptyDirectory();
  }

  @Test
  @Tag("long")
  void theLiveDemoServesGaugesAndTheWebUiUntilItIsStopped() throws IOException {
    int port = Broker.freePort();
    try (Launched demo =
        new Launched(Launched.release(), folder, "demo", "--live", "--metrics-port", port)) {
      await()
          .atMost(Duration.ofMinutes(4))
          .until(() -> Scrape.gauge(port, "firing").equals(Optional.of(1.0)));
      Matcher ui = Pattern.compile("Flink: (\\S+)").matcher(demo.out());
      assertThat(ui.find()).isTrue();
      try (InputStream page = URI.create(ui.group(1)).toURL().openStream()) {
        assertThat(new String(page.readAllBytes(), UTF_8)).contains("Apache Flink");
      }

      assertThat(demo.terminate().err()).doesNotContain("\tat ");
    }
    assertThat(folder.resolve("tmp")).isDirectoryNotContaining("glob:**/hexskew-demo*");
  }

  @Test
  void theJobJarHoldsNoFlinkBrokerOrLoggingBackEnd() throws IOException {
    try (JarFile jar = new JarFile(Needs.file(Path.of("target/hexskew-job.jar")).toFile())) {
      assertThat(jar.getManifest().getMainAttributes().getValue("Main-Class"))
          .isEqualTo(Main.class.getName());
      assertThat(jar.stream().map(ZipEntry::getName))
          .contains(
              "com/uber/h3core/H3Core.class",
              "org/apache/kafka/clients/consumer/KafkaConsumer.class")
          .noneMatch(
              name ->
                  name.matches(
                      "(org/apache/flink/runtime|kafka/server|scala|org/apache/logging|org/slf4j|io/hexskew/(demo|bench))/.*"));
    }
  }
}
