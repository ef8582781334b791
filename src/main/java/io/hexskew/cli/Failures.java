package io.hexskew.cli;

import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import java.io.PrintWriter;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.runtime.client.JobCancellationException;
import org.apache.flink.util.SerializedThrowable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The one place where a failure becomes a message and an exit status. */
final class Failures {
  private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

  private Failures() {}

  static int misused(ParameterException failure, String[] unusedArguments) {
    CommandLine command = failure.getCommandLine();
    List<String> near =
        failure instanceof UnmatchedArgumentException unmatched
            ? unmatched.getSuggestions()
            : List.of();
    String hint =
        near.size() == 1
            ? "Did you mean " + near.get(0) + "?"
            : "See " + command.getCommandSpec().qualifiedName() + " --help.";
    command.getErr().println(failure.getMessage() + ". " + hint);
    return ExitCode.USAGE;
  }

  static int failed(Exception failure, CommandLine command, ParseResult unusedResult) {
    LOG.debug("The command failed", failure);
    PrintWriter err = command.getErr();
    for (Throwable link : ExceptionUtils.getThrowableList(failure)) {
      // What was thrown inside a job comes back wrapped.
      Throwable cause = SerializedThrowable.get(link, Failures.class.getClassLoader());
      for (Throwable inner : ExceptionUtils.getThrowableList(cause)) {
        if (inner instanceof InputException || inner instanceof FailureException) {
          err.println(inner.getMessage());
          return inner instanceof InputException ? ExitCode.USAGE : ExitCode.SOFTWARE;
        }
      }
      if (cause instanceof InterruptedException || cause instanceof JobCancellationException) {
        err.println("The job was stopped.");
        return ExitCode.SOFTWARE;
      }
    }
    err.println(
        "hexskew failed: "
            + ExceptionUtils.getRootCauseMessage(failure)
            + ". HEXSKEW_LOG=debug shows the whole trace.");
    return ExitCode.SOFTWARE;
  }
}
