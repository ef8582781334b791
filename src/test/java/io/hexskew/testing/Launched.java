package io.hexskew.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A command of the built release, in a process of its own. */
public final class Launched implements AutoCloseable {
  private final Process process;
  private final Path out;
  private final Path err;

  public Launched(Path launcher, Path workingFolder, Object... args) throws IOException {
    this(1024, launcher, workingFolder, args);
  }

  public Launched(int heapMegabytes, Path launcher, Path workingFolder, Object... args)
      throws IOException {
    out = Files.createTempFile(workingFolder, "out", ".txt");
    err = Files.createTempFile(workingFolder, "err", ".txt");
    ProcessBuilder builder =
        new ProcessBuilder(Cli.words(launcher, Cli.words(args))).directory(workingFolder.toFile());
    builder
        .environment()
        .put(
            "JAVA_OPTS",
            "-Xmx"
                + heapMegabytes
                + "m -Djava.io.tmpdir="
                + Files.createDirectories(workingFolder.resolve("tmp")));
    // No test writes to the user's cache, or leaves a warm-up running.
    builder.environment().putIfAbsent("HEXSKEW_CACHE", "off");
    process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
  }

  /** A main class of the tests' own class path. */
  public static Launched main(Class<?> main, Path folder, Object... args) throws IOException {
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .map(entry -> Path.of(entry).toAbsolutePath().toString())
            .collect(Collectors.joining(File.pathSeparator));
    return new Launched(
        Path.of(System.getProperty("java.home"), "bin", "java"),
        folder,
        List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Djava.io.tmpdir=" + folder),
        List.of("-cp", classPath, main.getName()),
        Cli.words(args));
  }

  /** The unpacked release that {@code mvn package} leaves. */
  public static Path release() {
    return Needs.file(Path.of("target/release/release/bin/hexskew"));
  }

  public String out() throws IOException {
    return Files.readString(out);
  }

  public String err() throws IOException {
    return Files.readString(err);
  }

  public Cli.Result ended() throws IOException {
    int status = process.onExit().orTimeout(5, TimeUnit.MINUTES).join().exitValue();
    return new Cli.Result(status, out(), err());
  }

  public ProcessHandle handle() {
    return process.toHandle();
  }

  /** Sends a signal by its name, such as STOP. */
  public void signal(String name) throws IOException {
    Process kill =
        new ProcessBuilder(
                "bash", "-c", "kill -s \"$0\" \"$1\"", name, String.valueOf(process.pid()))
            .start();
    assertThat(kill.onExit().join().exitValue()).isZero();
  }

  /** Asks it to end, as Ctrl-C does. */
  public Cli.Result terminate() throws IOException {
    process.destroy();
    return ended();
  }

  /** Kills it with signal 9. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
