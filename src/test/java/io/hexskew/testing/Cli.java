package io.hexskew.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.cli.Main;
import io.hexskew.run.RunFolder;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Runs hexskew's commands in this process. */
public final class Cli {
  public record Result(int status, String out, String err) {
    public Result ok() {
      assertThat(status).as(err).isZero();
      return this;
    }

    /** Checks for a user's mistake: status 2 and no stack trace. Returns what was said. */
    public String refused() {
      assertThat(status).as(out + err).isEqualTo(2);
      assertThat(err).doesNotContain("\tat ", "Exception");
      return err;
    }
  }

  private Cli() {}

  /** Each argument is used as its text; a collection stands for its elements. */
  public static Result run(Object... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.run(new PrintWriter(out), new PrintWriter(err), words(args).toArray(String[]::new));
    return new Result(status, out.toString(), err.toString());
  }

  /** Backfills into {@code out}, which must succeed. */
  public static RunFolder backfill(Path out, Object... args) {
    run("backfill", "--out", out, words(args)).ok();
    return RunFolder.open(out);
  }

  public static List<String> words(Object... args) {
    return Stream.of(args)
        .flatMap(
            arg ->
                arg instanceof Collection<?> several
                    ? words(several.toArray()).stream()
                    : Stream.of(arg.toString()))
        .toList();
  }
}
