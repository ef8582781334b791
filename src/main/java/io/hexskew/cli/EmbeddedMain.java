package io.hexskew.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;

/**
 * The entry point of {@code bin/hexskew}. It knows that no cluster is around it, so a command that
 * runs no job does not load Flink to find that out.
 */
public final class EmbeddedMain {
  private EmbeddedMain() {}

  public static void main(String[] args) {
    System.exit(
        Main.run(
            new PrintWriter(System.out, true, UTF_8),
            new PrintWriter(System.err, true, UTF_8),
            args));
  }
}
