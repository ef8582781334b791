package io.hexskew.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hexskew.testing.Cli;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Launched;
import io.hexskew.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the start script keeps its class archive: beside a script for a JVM, and then a real one. */
class ClassArchiveIT {
  private static final String USED = "-XX:SharedArchiveFile=";

  /** Prints its arguments and ends with 3, or makes an archive unless it is told to fail. */
  private static final String JAVA =
      """
      #!/bin/sh
      case "$*" in
        *WarmUp) [ ! -e "$JAVA_HOME/fails" ] && echo classes > new.jsa ;;
        *) echo "$@"; exit 3 ;;
      esac
      """;

  @TempDir Path folder;
  private Path home;
  private Path cache;

  @BeforeEach
  void install() throws IOException {
    home = folder.resolve("in stalled");
    cache = folder.resolve("ca che");
    Files.createDirectories(home.resolve("bin"));
    Files.writeString(Files.createDirectory(home.resolve("lib")).resolve("a.jar"), "one");
    executable("bin/hexskew", Files.readString(Path.of("src/main/bin/hexskew")));
    executable("bin/java", JAVA);
  }

  @Test
  void theFirstCommandLeavesAnArchiveForTheNext() throws IOException {
    Cli.Result first = scripted("diff");
    assertThat(first.status()).isEqualTo(3);
    assertThat(first.out()).doesNotContain(USED);
    assertThat(first.err()).isEmpty();

    await().atMost(Kafka.PATIENCE).until(() -> cached().size() == 1 && isArchive(cached().get(0)));

    assertThat(scripted("watch").out()).contains(USED + cached().get(0));
    assertThat(Files.getPosixFilePermissions(cache))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
  }

  @ParameterizedTest
  @CsvSource({"XDG_CACHE_HOME, hexskew", "HOME, .cache/hexskew"})
  void byDefaultTheArchiveIsInTheUsersCache(String variable, String below) throws IOException {
    cache = folder.resolve(below);

    run(
            List.of("env", "-u", "HEXSKEW_CACHE", "-u", "XDG_CACHE_HOME"),
            List.of(variable + "=" + folder, "JAVA_HOME=" + home),
            home.resolve("bin/hexskew"),
            "--warm-up")
        .ok();

    assertThat(cached()).singleElement().matches(ClassArchiveIT::isArchive);
  }

  @Test
  void anUpgradeReplacesTheArchive() throws IOException {
    scripted("--warm-up").ok();
    List<Path> before = cached();
    Files.writeString(home.resolve("lib/a.jar"), "another");

    assertThat(scripted("watch").out()).doesNotContain(USED);
    scripted("--warm-up").ok();
    assertThat(cached()).hasSize(1).doesNotContainAnyElementsOf(before);
  }

  @Test
  void anArchiveThatWasCutShortIsNotUsed() throws IOException {
    scripted("--warm-up").ok();
    assertThat(scripted("watch").out()).contains(USED);
    Files.writeString(cached().get(0), "cla");

    assertThat(scripted("watch").out()).doesNotContain(USED);
  }

  @Test
  void aCacheThatOthersCanWriteToIsNotTrusted() throws IOException {
    scripted("--warm-up").ok();
    Files.setPosixFilePermissions(cache, PosixFilePermissions.fromString("rwxrwxrwx"));

    assertThat(scripted("watch").out()).doesNotContain(USED);
    assertThat(scripted("--warm-up").err()).contains("only you can write to");
  }

  @Test
  void aFailedWarmUpSaysSoAndLeavesNothing() throws IOException {
    Files.createFile(home.resolve("fails"));

    Cli.Result result = scripted("--warm-up");

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains("made no class archive");
    assertThat(cached()).isEmpty();
  }

  @Test
  @Tag("long")
  void aRealArchiveIsUsedAndADamagedOneIsPassedOverInSilence() throws IOException {
    Cli.Result made = run(Launched.release(), "--warm-up").ok();
    assertThat(made.out() + made.err()).isEmpty();
    assertThat(run("JAVA_OPTS=-Xlog:class+load", Launched.release(), "--version").ok().out())
        .contains("io.hexskew.cli.Main source: shared objects file");

    Path archive = cached().get(0);
    byte[] whole = Files.readAllBytes(archive);
    byte[] overwritten = whole.clone();
    Arrays.fill(overwritten, whole.length / 4, whole.length / 2, (byte) 7);
    for (byte[] damaged : List.of(overwritten, Arrays.copyOf(whole, whole.length / 2))) {
      Files.delete(archive);
      Files.write(archive, damaged);
      Cli.Result result = run(Launched.release(), "--version").ok();
      assertThat(result.out() + result.err()).matches("hexskew \\S+\\R");
    }
  }

  private Cli.Result scripted(String command) throws IOException {
    return run("JAVA_HOME=" + home, home.resolve("bin/hexskew"), command);
  }

  private Cli.Result run(Object... words) throws IOException {
    try (Launched process =
        new Launched(Needs.program("env"), folder, "HEXSKEW_CACHE=" + cache, Cli.words(words))) {
      return process.ended();
    }
  }

  private List<Path> cached() throws IOException {
    if (!Files.exists(cache)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(cache)) {
      return files.toList();
    }
  }

  private static boolean isArchive(Path file) {
    return file.toString().endsWith(".jsa");
  }

  private void executable(String name, String text) throws IOException {
    Files.setPosixFilePermissions(
        Files.writeString(home.resolve(name), text), PosixFilePermissions.fromString("rwxr-xr-x"));
  }
}
