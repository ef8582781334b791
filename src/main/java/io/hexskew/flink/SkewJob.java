package io.hexskew.flink;

import io.hexskew.count.PartialCounts;
import io.hexskew.flink.operator.Gate;
import io.hexskew.flink.operator.LagOperator;
import io.hexskew.flink.operator.ScoreOperator;
import io.hexskew.flink.operator.ScorerInput;
import io.hexskew.flink.operator.Summarise;
import io.hexskew.flink.sink.Line;
import io.hexskew.flink.sink.Outputs;
import io.hexskew.flink.source.Reading;
import io.hexskew.kafka.lag.LagSpec;
import io.hexskew.model.Scope;
import io.hexskew.skew.ScoringConfig;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;

/**
 * The job graph. A source has one watermark, so each topic gets a chain of its own and one that
 * stalls holds up no other.
 */
public final class SkewJob {
  /** Stored state depends on this number. */
  public static final int MAX_PARALLELISM = 128;

  private SkewJob() {}

  /** Settings on which the job's results or stored state depend, whatever the cluster says. */
  public static Configuration requiredSettings() {
    return new Configuration()
        .set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.STREAMING)
        .set(PipelineOptions.MAX_PARALLELISM, MAX_PARALLELISM)
        .set(PipelineOptions.GENERIC_TYPES, false)
        .set(PipelineOptions.AUTO_GENERATE_UIDS, false)
        .set(PipelineOptions.OBJECT_REUSE, true)
        .set(PipelineOptions.ALLOW_UNALIGNED_SOURCE_SPLITS, true)
        .set(CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE, CheckpointingMode.EXACTLY_ONCE)
        .set(CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH, true)
        // An unaligned checkpoint lets a restored source's watermark overtake counts in flight.
        .set(CheckpointingOptions.ENABLE_UNALIGNED, false);
  }

  public static void build(
      StreamExecutionEnvironment env,
      List<Feed> feeds,
      ScoringConfig judging,
      List<Outputs> outputs) {
    boolean keepCells = outputs.stream().anyMatch(Outputs::keepsCells);
    for (Feed feed : feeds) {
      String topic = feed.scope().topic();
      SingleOutputStreamOperator<PartialCounts> counts = count(env, feed, judging);
      SingleOutputStreamOperator<ScorerInput> summaries = merge(counts, topic, judging, keepCells);
      DataStream<ScorerInput> evidence = summaries.union(notices(counts, feed));
      DataStream<Line> lines = score(evidence, feed.scope(), judging);
      for (Outputs output : outputs) {
        output.results(topic, lines);
        output.cells(topic, summaries.getSideOutput(Summarise.CELLS));
      }
    }
  }

  /** Stage one happens inside the source. */
  private static SingleOutputStreamOperator<PartialCounts> count(
      StreamExecutionEnvironment env, Feed feed, ScoringConfig judging) {
    String topic = feed.scope().topic();
    WatermarkStrategy<Reading> ownClock =
        WatermarkStrategy.<Reading>noWatermarks()
            .withWatermarkAlignment(
                topic, feed.lead(), Duration.ofMillis(judging.live() ? 1000 : 200));
    return env.fromSource(
            feed.source(), ownClock, "count " + topic, TypeInformation.of(Reading.class))
        .uid("count/" + topic)
        .transform("gate " + topic, TypeInformation.of(PartialCounts.class), new Gate())
        .uid("gate/" + topic);
  }

  /** Stage two: all counts of a cell meet, and leave as a summary of bounded size. */
  private static SingleOutputStreamOperator<ScorerInput> merge(
      DataStream<PartialCounts> counts, String topic, ScoringConfig judging, boolean keepCells) {
    return counts
        .keyBy(PartialCounts::bucket, Types.INT)
        .window(TumblingEventTimeWindows.of(Duration.ofMillis(judging.windows().size())))
        .reduce(PartialCounts::plus, new Summarise(topic, judging.topCells(), keepCells))
        .name("merge " + topic)
        .uid("merge/" + topic);
  }

  /** What the scorer must know besides counts: the source's notices, and consumer lag. */
  private static DataStream<ScorerInput> notices(
      SingleOutputStreamOperator<PartialCounts> counts, Feed feed) {
    DataStream<ScorerInput> notices = counts.getSideOutput(Gate.NOTICES);
    LagSpec lag = feed.lag();
    if (lag == null) {
      return notices;
    }
    return notices.union(
        notices
            .global()
            .transform(
                "lag " + lag.topic(),
                TypeInformation.of(ScorerInput.class),
                new LagOperator(lag, feed.scope().partitions()))
            .uid("lag/" + lag.topic())
            .forceNonParallel());
  }

  private static DataStream<Line> score(
      DataStream<ScorerInput> evidence, Scope scope, ScoringConfig judging) {
    String topic = scope.topic();
    return evidence
        .keyBy(unused -> topic, Types.STRING)
        .transform(
            "score " + topic, TypeInformation.of(Line.class), new ScoreOperator(scope, judging))
        .uid("score/" + topic)
        .forceNonParallel();
  }
}
