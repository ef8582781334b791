package io.hexskew.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs an installed program or a script to its end. */
public final class Program {
  private Program() {}

  public static Cli.Result run(Object... command) {
    return run(new ProcessBuilder(Cli.words(command)));
  }

  public static Cli.Result run(ProcessBuilder command) {
    try {
      Path out = Files.createTempFile("hexskew", ".out");
      Path err = Files.createTempFile("hexskew", ".err");
      Process process = command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      try {
        boolean ended = process.waitFor(2 * Kafka.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        assertThat(ended)
            .as("%s ends; it said: %s", command.command(), Files.readString(err))
            .isTrue();
        return new Cli.Result(process.exitValue(), Files.readString(out), Files.readString(err));
      } finally {
        kill(process);
        Files.delete(out);
        Files.delete(err);
      }
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** Starts a server whose output is added to {@code log}. It ends with this JVM at the latest. */
  public static Process start(ProcessBuilder command, Path log) {
    try {
      Process process =
          command
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
              .start();
      Runtime.getRuntime().addShutdownHook(new Thread(() -> kill(process)));
      return process;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** As kill -9, of the process and those that it started. */
  public static void kill(Process process) {
    if (process.isAlive()) {
      List<ProcessHandle> children = process.descendants().toList();
      process.destroyForcibly().onExit().join();
      children.forEach(ProcessHandle::destroyForcibly);
    }
  }
}
