package io.hexskew.flink;

import io.hexskew.flink.message.Message;
import io.hexskew.flink.operator.LagOperator;
import io.hexskew.flink.operator.MaskingOperator;
import io.hexskew.flink.operator.MergeOperator;
import io.hexskew.flink.operator.ScoreOperator;
import io.hexskew.flink.sink.Line;
import io.hexskew.flink.sink.Outputs;
import io.hexskew.flink.source.CountsFileSource;
import io.hexskew.flink.source.TopicSource;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.launch.spec.OptionsByTopic;
import io.hexskew.launch.spec.TopicSubscription;
import io.hexskew.preflight.TopicStart;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * The job graph: count, merge, score. A topic is data in it, so its size does not depend on the
 * topics.
 */
public final class SkewJob {
  /** Stored state depends on this number. */
  public static final int MAX_PARALLELISM = 128;

  /** The uids of the operators that hold state. */
  public static final String COUNT = "count";

  public static final String MERGE = "merge";
  public static final String LAG = "lag";
  public static final String SCORE = "score";

  private SkewJob() {}

  /** Settings on which the job's results or stored state depend, whatever the cluster says. */
  public static Configuration requiredSettings() {
    return new Configuration()
        .set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.STREAMING)
        .set(PipelineOptions.MAX_PARALLELISM, MAX_PARALLELISM)
        .set(PipelineOptions.GENERIC_TYPES, false)
        .set(PipelineOptions.AUTO_GENERATE_UIDS, false)
        .set(PipelineOptions.OBJECT_REUSE, true)
        .set(CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE, CheckpointingMode.EXACTLY_ONCE)
        .set(CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH, true)
        // An unaligned checkpoint would store messages, and let progress overtake counts on
        // restore.
        .set(CheckpointingOptions.ENABLE_UNALIGNED, false);
  }

  /** Files have no consumers. */
  public static void overFiles(
      StreamExecutionEnvironment env,
      CountsFileSource source,
      String topic,
      OptionsByTopic options,
      List<Outputs> outputs) {
    SingleOutputStreamOperator<Message> merged = merge(count(env, source), options, outputs);
    publish(score(merged, TopicSubscription.of(topic), options), merged, outputs);
  }

  public static void overKafka(
      StreamExecutionEnvironment env,
      KafkaInput input,
      Collection<TopicStart> checked,
      List<Outputs> outputs) {
    SingleOutputStreamOperator<Message> merged =
        merge(count(env, new TopicSource(input, checked)), input.options(), outputs);
    DataStream<Message> evidence = input.live() ? merged.union(lag(merged, input)) : merged;
    publish(score(evidence, input.topics(), input.options()), merged, outputs);
  }

  /**
   * Records are counted inside the source. Progress travels as messages, so it has no watermarks.
   */
  private static DataStream<Message> count(
      StreamExecutionEnvironment env, Source<Message, ?, ?> source) {
    return env.fromSource(source, WatermarkStrategy.noWatermarks(), "count", Message.TYPE)
        .uid(COUNT);
  }

  private static SingleOutputStreamOperator<Message> merge(
      DataStream<Message> counts, OptionsByTopic options, List<Outputs> outputs) {
    boolean keepCells = outputs.stream().anyMatch(Outputs::keepsCells);
    return counts
        .keyBy(MergeOperator::key, Types.STRING)
        .transform(
            "merge",
            Message.TYPE,
            MaskingOperator.of(new MergeOperator(options, keepCells), options))
        .uid(MERGE);
  }

  private static DataStream<Message> lag(DataStream<Message> merged, KafkaInput input) {
    return merged
        .filter(LagOperator::opensOrDropsTopic)
        .name("topics")
        .uid("topics")
        .keyBy(Message::topic, Types.STRING)
        .transform("lag", Message.TYPE, new LagOperator(input))
        .setParallelism(1)
        .uid(LAG);
  }

  private static DataStream<Line> score(
      DataStream<Message> evidence, TopicSubscription topics, OptionsByTopic options) {
    return evidence
        .keyBy(Message::topic, Types.STRING)
        .transform(
            "score",
            TypeInformation.of(Line.class),
            MaskingOperator.of(new ScoreOperator(topics, options, Clock.systemUTC()), options))
        .uid(SCORE);
  }

  private static void publish(
      DataStream<Line> lines, SingleOutputStreamOperator<Message> merged, List<Outputs> outputs) {
    for (Outputs output : outputs) {
      output.results(lines);
      output.cells(merged.getSideOutput(MergeOperator.CELLS));
    }
  }
}
