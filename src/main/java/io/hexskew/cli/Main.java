package io.hexskew.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.launch.FlinkHost;
import io.hexskew.model.FailureException;
import java.io.PrintWriter;
import java.io.StringWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The commands, and the entry point of the jar on a cluster. */
@Command(
    name = "hexskew",
    description = "Finds, explains and fixes partition skew in Kafka topics sharded by H3 cell.",
    subcommands = {
      DemoCommand.class,
      WhyCommand.class,
      ScanCommand.class,
      WatchCommand.class,
      BackfillCommand.class,
      InspectCommand.class,
      MaskCommand.class,
      ReportCommand.class,
      PlanCommand.class,
      RolloutCommand.class,
      DiffCommand.class
    },
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100)
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    if (FlinkHost.isEmbedded()) {
      EmbeddedMain.main(args);
    }
    PrintWriter out = new PrintWriter(System.out, true, UTF_8);
    if (FlinkHost.isUnderFlinkRun()) {
      int status = run(out, new PrintWriter(System.err, true, UTF_8), args);
      if (status != 0) {
        System.exit(status);
      }
      return;
    }
    // This process is a job manager, which must outlive a mistake and shows only what is thrown.
    StringWriter said = new StringWriter();
    if (run(out, new PrintWriter(said), args) != 0) {
      throw new FailureException(said.toString().strip());
    }
    out.append(said.toString()).flush();
  }

  /**
   * Runs a command and returns its exit status. Interrupting the thread cancels an embedded job.
   */
  public static int run(PrintWriter out, PrintWriter err, String... args) {
    int status =
        new CommandLine(new Main())
            .setOut(out)
            .setErr(err)
            .setExpandAtFiles(false)
            .setParameterExceptionHandler(Failures::misused)
            .setExecutionExceptionHandler(Failures::failed)
            .execute(args);
    out.flush();
    err.flush();
    return status;
  }

  @SuppressWarnings("SystemConsoleNull") // On Java 17 it is null without a terminal.
  static boolean isInteractive() {
    return System.console() != null;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"hexskew " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
