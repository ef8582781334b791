package io.hexskew.plan.fix;

import io.hexskew.key.Shown;
import io.hexskew.model.Scope;
import io.hexskew.model.Words;
import io.hexskew.run.RunFolder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The whole commands that a plan's steps show, quoted for the shell. */
public final class Commands {
  private static final String SERVERS = "--bootstrap-servers";
  private static final String CONFIG = "--kafka-config";

  private final List<String> origin;
  private final Scope scope;
  private final Duration window;
  private final Path out;

  /** {@code out} is the plan's folder. */
  public Commands(RunFolder run, Scope scope, Path out) {
    origin = List.of();
    window = run.manifest().optionsOf(scope.topic()).window();
    this.scope = scope;
    this.out = out.toAbsolutePath().normalize();
  }

  /** False for a run of files, or of an earlier release. Commands then use {@code $BROKERS}. */
  public boolean knowsBrokers() {
    return origin.contains(SERVERS) || origin.contains(CONFIG);
  }

  /** {@code file} lies within the plan's folder. */
  public String rollout(String file) {
    return onTopic("rollout " + Shown.shellWord(out.resolve(file).toString()));
  }

  public String scan() {
    return onTopic("scan");
  }

  /** Backfills the same range with more options, and plans from that. */
  String replan(String... options) {
    String run = Shown.shellWord(out.resolve("run").toString());
    return "%s --from %s --to %s --window %s %s --out %s\nhexskew plan %s --out %s"
        .formatted(
            onTopic("backfill"),
            scope.from(),
            scope.to(),
            Shown.shellWord(Words.span(window)),
            String.join(" ", options),
            run,
            run,
            Shown.shellWord(out.resolve("next").toString()));
  }

  String grow(int partitions) {
    String servers = given(SERVERS, "--bootstrap-server");
    return "kafka-topics.sh%s%s --alter --topic %s --partitions %d"
        .formatted(
            servers.isEmpty() ? " --bootstrap-server \"$BROKERS\"" : servers,
            given(CONFIG, "--command-config"),
            Shown.shellWord(scope.topic()),
            partitions);
  }

  private String onTopic(String verb) {
    return "hexskew %s --topic %s%s%s"
        .formatted(
            verb,
            Shown.shellWord(scope.topic()),
            knowsBrokers() ? given(SERVERS, SERVERS) : " " + SERVERS + " \"$BROKERS\"",
            given(CONFIG, CONFIG));
  }

  /** The run's value of an option, under another name; empty where it has none. */
  private String given(String option, String as) {
    int at = origin.indexOf(option);
    return at < 0 ? "" : " " + as + " " + Shown.shellWord(origin.get(at + 1));
  }
}
