package io.hexskew.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.testing.Cli;
import io.hexskew.testing.History;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Launched;
import io.hexskew.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The release's start script and the class path that it makes. */
class LauncherIT {
  @TempDir Path folder;

  @Test
  void runningOutOfMemoryIsNotTakenForACrossedGuardrail() throws IOException {
    Path huge = Files.writeString(folder.resolve("job.yaml"), "#".repeat(40_000_000));
    try (Launched launched =
        new Launched(32, Launched.release(), folder, "watch", "--config", huge)) {
      Cli.Result result = launched.ended();

      assertThat(result.status()).isEqualTo(137);
      assertThat(result.err()).contains("hexskew ran out of memory", "JAVA_OPTS");
      assertThat(result.out()).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "backfill, JAVA_OPTS, -Xmx256m, Parallel",
    "watch, JAVA_OPTS, -Xmx256m, G1|Serial",
    "backfill, JAVA_OPTS, -XX:MaxGCPauseMillis=50, G1|Serial",
    "backfill, JAVA_OPTS, -XX:+UseG1GC, G1",
    "backfill, JAVA_OPTS, @options, Serial",
    "backfill, JAVA_TOOL_OPTIONS, -XX:+UseSerialGC, Serial",
    "backfill, JDK_JAVA_OPTIONS, -XX:+UseSerialGC, Serial",
    "backfill, _JAVA_OPTIONS, -XX:+UseSerialGC, Serial"
  })
  void aBackfillTakesTheParallelCollectorUnlessTheUserTunesTheJvm(
      String command, String variable, String option, String collector) throws IOException {
    Files.writeString(folder.resolve("options"), "-XX:+UseSerialGC");
    String setting = variable + "=" + option + " -Xlog:gc";
    try (Launched launched =
        new Launched(
            Needs.program("env"), folder, setting, Launched.release(), command, "--help")) {
      assertThat(launched.ended().ok().out()).containsPattern("Using (" + collector + ")");
    }
  }

  @ParameterizedTest
  @CsvSource({"'', false", "HEXSKEW_LOG=info, true"})
  void kafkasLogShowsOnlyOnRequest(String setting, boolean shown) throws IOException {
    Kafka kafka = Kafka.shared();
    String topic = kafka.topic("logged", 2);
    kafka.produce(History.minutes(topic, 0, 1, 5, 5));
    try (Launched launched =
        new Launched(
            Needs.program("env"),
            folder,
            List.of("-u", "HEXSKEW_LOG"),
            setting.lines().toList(),
            Launched.release(),
            "inspect",
            kafka.flags(topic))) {
      assertThat(launched.ended().ok().err().contains("Kafka version")).isEqualTo(shown);
    }
  }

  /** Of two versions of a library, the order of files in a folder would choose. */
  @Test
  void noClassIsInTwoJars() throws IOException {
    Map<String, Path> homes = new HashMap<>();
    Set<String> clashes = new TreeSet<>();
    try (Stream<Path> jars = Files.list(Launched.release().getParent().resolveSibling("lib"))) {
      for (Path jar : jars.toList()) {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
          zip.stream()
              .map(ZipEntry::getName)
              .filter(name -> name.endsWith(".class") && !name.endsWith("-info.class"))
              // Flink's Jackson has one that it forgot to relocate, a logger for newer JDKs.
              .filter(name -> !name.startsWith("META-INF/versions/9/org/yaml/"))
              .map(name -> homes.putIfAbsent(name, jar))
              .filter(other -> other != null)
              .forEach(other -> clashes.add(other.getFileName() + " and " + jar.getFileName()));
        }
      }
    }

    assertThat(homes).containsKey("net/jpountz/lz4/LZ4Factory.class");
    assertThat(clashes).isEmpty();
  }
}
