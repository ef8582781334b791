package io.hexskew.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.key.format.SchemaCache;
import java.io.PrintWriter;
import java.util.Set;

/**
 * The entry point of {@code bin/hexskew}. It knows that no cluster is around it, so a command that
 * runs no job does not load Flink to find that out.
 */
public final class EmbeddedMain {
  private static final String SIMPLE_LOG = "org.apache.logging.log4j.simplelog.";

  /**
   * These log nothing but a missing schema, and setting up Log4j would take a fifth of their time.
   */
  private static final Set<String> SILENT = Set.of("why", "inspect", "report", "plan", "diff");

  private EmbeddedMain() {}

  public static void main(String[] args) {
    if (args.length > 0 && SILENT.contains(args[0]) && System.getenv("HEXSKEW_LOG") == null) {
      System.setProperty(
          "log4j2.loggerContextFactory",
          "org.apache.logging.log4j.simple.SimpleLoggerContextFactory");
      System.setProperty(SIMPLE_LOG + "level", "OFF");
      System.setProperty(SIMPLE_LOG + SchemaCache.class.getName() + ".level", "WARN");
    }
    if (args.length > 0 && args[0].equals("watch")) {
      System.setProperty("hexskew.log.checkpoints", "warn");
    }
    System.exit(
        Main.run(
            new PrintWriter(System.out, true, UTF_8),
            new PrintWriter(System.err, true, UTF_8),
            args));
  }
}
