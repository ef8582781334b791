package io.hexskew.plan.fix;

import io.hexskew.key.Shown;
import io.hexskew.model.Scope;
import io.hexskew.model.Words;
import io.hexskew.routing.CellPartitioner;
import io.hexskew.run.Origin;
import io.hexskew.run.RunFolder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The whole commands that a plan's steps show, quoted for the shell. */
public final class Commands {
  /** Stands for the brokers where the run does not know them: it read files, or is an old one. */
  public static final String BROKERS = "\"$BROKERS\"";

  private final Origin origin;
  private final String name;
  private final String topic;
  private final Path out;

  /** {@code out} is the plan's folder. */
  public Commands(RunFolder run, Scope scope, Path out) {
    Duration window = run.manifest().optionsOf(scope.topic()).window();
    origin =
        run.origin()
            .with("from", scope.from().toString())
            .with("to", String.valueOf(scope.to()))
            .with("window", Words.span(window).replace(" ", ""));
    name = scope.topic();
    topic = " --topic " + Shown.shellWord(name);
    this.out = out.toAbsolutePath().normalize();
  }

  /** {@code file} lies within the plan's folder. */
  public String rollout(String file) {
    return "hexskew rollout " + path(file) + topic + brokers();
  }

  /** A producer's settings for a table that it reads from a file. */
  public String fileSettings(String file) {
    return "partitioner.class=%s\n%s=%s\nhexskew.routing.topics=%s"
        .formatted(CellPartitioner.class.getName(), CellPartitioner.FILE, out.resolve(file), name);
  }

  public String scan() {
    return "hexskew scan" + topic + brokers();
  }

  /** Backfills the same range with other options, and plans from that. */
  String replan(Map<String, String> options) {
    Origin changed = origin;
    for (Map.Entry<String, String> option : options.entrySet()) {
      changed = changed.with(option.getKey(), option.getValue());
    }
    String source = origin.isFiles() ? quoted(origin.arguments()) : brokers();
    return "hexskew backfill%s%s%s --out %4$s\nhexskew plan %4$s --out %5$s"
        .formatted(topic, source, quoted(changed.options()), path("run"), path("next"));
  }

  /** With Kafka's own tool. */
  String grow(int partitions) {
    List<String> servers = origin.flags().get("bootstrap-servers");
    List<String> config = origin.flags().get("kafka-config");
    return "kafka-topics.sh --bootstrap-server%s%s --alter%s --partitions %d"
        .formatted(
            servers == null ? " " + BROKERS : quoted(servers),
            config == null ? "" : " --command-config" + quoted(config),
            topic,
            partitions);
  }

  private String brokers() {
    return origin.isFiles() || origin.arguments().isEmpty()
        ? " --bootstrap-servers " + BROKERS
        : quoted(origin.arguments());
  }

  private String path(String file) {
    return Shown.shellWord(out.resolve(file).toString());
  }

  private static String quoted(List<String> words) {
    return words.isEmpty() ? "" : " " + Shown.shellWords(words);
  }
}
