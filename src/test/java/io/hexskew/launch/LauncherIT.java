package io.hexskew.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.testing.Cli;
import io.hexskew.testing.Launched;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
