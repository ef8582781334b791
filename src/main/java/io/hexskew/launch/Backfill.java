package io.hexskew.launch;

import io.hexskew.flink.SkewJob;
import io.hexskew.flink.format1.Format1Counts;
import io.hexskew.flink.sink.Outputs;
import io.hexskew.flink.sink.RunOutputs;
import io.hexskew.flink.source.CountsFileSource;
import io.hexskew.flink.source.CountsFormat;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.launch.spec.OptionsByTopic;
import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import io.hexskew.model.Json;
import io.hexskew.model.Manifest;
import io.hexskew.model.RunEnd;
import io.hexskew.model.Scope;
import io.hexskew.model.TopicOptions;
import io.hexskew.preflight.Preflight;
import io.hexskew.preflight.TopicStart;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.run.RunLayout;
import io.hexskew.skew.ScoringConfig;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A backfill whose topics and ranges are settled, and which is ready to write its run folder. */
public final class Backfill {
  private static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(30);
  private static final Logger LOG = LoggerFactory.getLogger(Backfill.class);
  private static final int RESTARTS = 3;

  private final Manifest manifest;
  private final boolean resumed;

  /** Why each of these topics is not read. */
  private final Map<String, String> refused;

  private final BiConsumer<StreamExecutionEnvironment, List<Outputs>> graph;

  private Backfill(
      Manifest manifest,
      @Nullable Manifest resumed,
      Map<String, String> refused,
      BiConsumer<StreamExecutionEnvironment, List<Outputs>> graph) {
    if (resumed != null && !Json.write(resumed).equals(Json.write(manifest))) {
      throw changed();
    }
    this.manifest = manifest;
    this.resumed = resumed != null;
    this.refused = refused;
    this.graph = graph;
  }

  /** {@code resumed} is the manifest of the run that a savepoint continues. */
  public static Backfill ofFiles(
      Path staged,
      Scope scope,
      OptionsByTopic options,
      @Nullable RoutingTable routing,
      @Nullable Manifest resumed)
      throws IOException {
    CountsFileSource source =
        new CountsFileSource(staged, new CountsFormat(scope, Format1Counts.layoutOf(staged)));
    return new Backfill(
        manifest(List.of(scope), options, routing),
        resumed,
        Map.of(),
        (env, outputs) -> SkewJob.overFiles(env, source, scope.topic(), options, outputs));
  }

  /** Checks the topics. One that fails gets no verdict, unless it is the only one named. */
  public static Backfill ofTopics(KafkaAdmin admin, KafkaInput input) {
    List<String> topics = input.topics().resolve(admin::topics);
    if (topics.isEmpty()) {
      throw new InputException(
          "No topic at "
              + input.access().servers()
              + " matches --topic-pattern. It must match a whole name.");
    }
    Instant now = Instant.now();
    Preflight checked = Preflight.of(admin, input, topics, now);
    // With no topic readable, it is the cluster that fails.
    if (input.topics().isOneNamedTopic()
        || (checked.passed().isEmpty()
            && checked.refused().values().stream().noneMatch(InputException.class::isInstance))) {
      checked
          .refused()
          .values()
          .forEach(
              problem -> {
                throw problem;
              });
    }
    Map<String, String> refused = new TreeMap<>();
    checked
        .refused()
        .forEach((topic, problem) -> refused.put(topic, String.valueOf(problem.getMessage())));
    List<Scope> scopes = new ArrayList<>();
    for (String topic : topics) {
      TopicStart start = checked.passed().get(topic);
      scopes.add(
          start == null
              ? Scope.unread(topic, input.options().of(topic).scoring().windows(), now)
              : start.scope());
    }
    return new Backfill(
        manifest(scopes, input.options(), input.routing()),
        null,
        refused,
        (env, outputs) -> SkewJob.overKafka(env, input, checked.passed().values(), outputs));
  }

  /** Continues a run over topics from a savepoint, which holds all their positions. */
  public static Backfill resuming(KafkaInput input, Manifest resumed) {
    List<String> topics = resumed.topics().stream().map(Scope::topic).toList();
    if (!topics.containsAll(input.topics().named())
        || !topics.stream().allMatch(input.topics()::includes)) {
      throw changed();
    }
    return new Backfill(
        manifest(resumed.topics(), input.options(), input.routing()),
        resumed,
        Map.of(),
        (env, outputs) -> SkewJob.overKafka(env, input, List.of(), outputs));
  }

  public Manifest manifest() {
    return manifest;
  }

  /**
   * Returns whether the run has finished, which it has not where nobody waits for the job.
   *
   * @param progress receives the number of events scored, now and then
   */
  public boolean run(
      FlinkHost host, OutFolder out, List<Outputs> besides, @Nullable LongConsumer progress)
      throws Exception {
    boolean empty = manifest.topics().stream().allMatch(scope -> scope.expectedEvents() == 0);
    if (!resumed) {
      out.begin(manifest);
      out.endUnread(
          manifest.topics().stream()
              .map(Scope::topic)
              .filter(topic -> empty || refused.containsKey(topic))
              .map(topic -> new RunEnd(Json.SCHEMA, topic, 0, 0, refused.get(topic)))
              .toList());
    }
    if (!empty) {
      Submission job = null;
      try {
        job = submit(host, out, besides);
      } finally {
        // Under flink info, the submission ends with an Error.
        if (job == null && !resumed) {
          out.clear();
        }
      }
      if (!Submission.isAttended()) {
        return false;
      }
      job.awaitEnd(progress);
    }
    if (!out.isFinished(manifest)) {
      throw new FailureException(
          "The backfill was stopped before its end. Restore it from its savepoint, with the same --out, to finish the run.");
    }
    out.removeCheckpoints();
    return true;
  }

  private Submission submit(FlinkHost host, OutFolder out, List<Outputs> besides) throws Exception {
    Configuration defaults =
        new Configuration()
            .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, CHECKPOINT_INTERVAL)
            .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, out.checkpoints().toString());
    StreamExecutionEnvironment env =
        new Restore(host.restartingAtMost(RESTARTS), defaults, LOG::warn)
            .ofBackfill(manifest)
            .environment(defaults);
    List<Outputs> outputs = new ArrayList<>(List.of(new RunOutputs(out.path(), out.keepsCells())));
    outputs.addAll(besides);
    graph.accept(env, outputs);
    return Submission.of(
        env, Submission.name("backfill", manifest.topics().stream().map(Scope::topic).toList()));
  }

  private static Manifest manifest(
      List<Scope> scopes, OptionsByTopic options, @Nullable RoutingTable routing) {
    TopicOptions defaults = published(options.defaults().scoring());
    Map<String, TopicOptions> overrides = new TreeMap<>();
    scopes.forEach(
        scope -> overrides.put(scope.topic(), published(options.of(scope.topic()).scoring())));
    overrides.values().removeIf(defaults::equals);
    return new Manifest(
        Json.SCHEMA,
        defaults.window(),
        defaults.grace(),
        defaults.rule(),
        defaults.count(),
        routing == null ? null : routing.version(),
        scopes,
        overrides);
  }

  private static TopicOptions published(ScoringConfig scoring) {
    return new TopicOptions(
        Duration.ofMillis(scoring.windows().size()),
        scoring.grace(),
        scoring.rule(),
        scoring.count());
  }

  private static InputException changed() {
    return new InputException(
        "A restored backfill must keep the topics and options in its "
            + RunLayout.MANIFEST
            + "; only the parallelism may change.");
  }
}
