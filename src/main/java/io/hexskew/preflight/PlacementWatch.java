package io.hexskew.preflight;

import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.PartitionSampler;
import io.hexskew.kafka.PartitionSampler.OffsetRange;
import io.hexskew.kafka.TopicOffsets;
import io.hexskew.kafka.TopicSampler;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.key.format.SchemaCache;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.model.CountMode;
import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import io.hexskew.model.Placing;
import io.hexskew.model.Rule;
import io.hexskew.model.Scope;
import io.hexskew.skew.PartitionLoads;
import io.hexskew.skew.ScoringConfig;
import java.io.Serializable;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps what a live job knows of placement current: a topic may have been empty at the start, a
 * producer may change, and any key may turn hot. Once a window it asks for the topics' end offsets,
 * and it samples a topic only when a partition has turned hot or cooled. Its calls block.
 */
public final class PlacementWatch {
  private static final Logger LOG = LoggerFactory.getLogger(PlacementWatch.class);
  private static final int NONE = -1;

  /** With so many records a partition, chance makes none look hot. */
  private static final int RECORDS_PER_PARTITION = 30;

  private static final int LEAST_RECORDS = 400;

  /** A topic that stays hot is sampled after 1, 2, 4 and more looks, up to so many. */
  private static final int LONGEST_PAUSE = 64;

  /** What a new sample showed. */
  public record Update(String topic, Scope.@Nullable Keying keys, Placing placing)
      implements Serializable {}

  private static final class Followed {
    Map<Integer, Long> ends = Map.of();
    long due;
    int hot = NONE;
    int pause = 1;
    int waited;

    /** Otherwise the hot partition moves all the time, and that is no news. */
    boolean placedByContent = true;
  }

  private final KafkaInput input;
  private final Map<String, Followed> followed = new HashMap<>();
  private final SchemaCache schemas = new SchemaCache(Clock.systemUTC());

  public PlacementWatch(KafkaInput input) {
    this.input = input;
  }

  /** A topic that cannot be asked about now is left for the next window. */
  public List<Update> look(Supplier<KafkaAdmin> admins, Set<String> topics, long now) {
    followed.keySet().retainAll(topics);
    List<String> due = new ArrayList<>();
    for (String topic : topics) {
      ScoringConfig scoring = input.options().of(topic).scoring();
      Followed state = followed.computeIfAbsent(topic, unused -> new Followed());
      if (scoring.count() != CountMode.OFFSETS && now >= state.due) {
        state.due = scoring.windows().end(now);
        due.add(topic);
      }
    }
    List<Update> updates = new ArrayList<>();
    if (due.isEmpty()) {
      return updates;
    }
    KafkaAdmin admin = admins.get();
    try (PartitionSampler sampler = new PartitionSampler(input.access())) {
      PlacementSurvey survey = new PlacementSurvey(admin, sampler, schemas);
      ends(admin, due)
          .forEach(
              (topic, answer) -> {
                try {
                  Map<Integer, Long> ends = admin.get(answer, "read topic " + topic);
                  List<OffsetRange> ranges = toSample(followed.get(topic), ends);
                  if (!ranges.isEmpty()) {
                    sample(survey, new TopicSampler(sampler), topic, ends.size(), ranges, updates);
                  }
                } catch (InputException | FailureException e) {
                  LOG.debug("Topic {} cannot be sampled now.", topic, e);
                }
              });
    } catch (InputException | FailureException e) {
      LOG.debug("The topics cannot be sampled now.", e);
    }
    return updates;
  }

  private static Map<String, CompletableFuture<Map<Integer, Long>>> ends(
      KafkaAdmin admin, List<String> topics) {
    Map<TopicPartition, OffsetSpec> wanted = new HashMap<>();
    admin
        .describe(topics)
        .forEach(
            (topic, description) -> {
              int partitions =
                  admin.get(
                      description
                          .thenApply(found -> KafkaAdmin.requireLeaders(found).partitions().size())
                          .exceptionally(unavailable -> 0),
                      "read topic " + topic);
              for (int p = 0; p < partitions; p++) {
                wanted.put(new TopicPartition(topic, p), OffsetSpec.latest());
              }
            });
    Map<String, CompletableFuture<Map<Integer, Long>>> ends = new HashMap<>();
    admin
        .listOffsets(wanted, IsolationLevel.READ_UNCOMMITTED)
        .forEach((topic, answer) -> ends.put(topic, answer.thenApply(TopicOffsets::offsets)));
    return ends;
  }

  /** What arrived since the last look that could judge; empty where it needs no sample. */
  private static List<OffsetRange> toSample(@Nullable Followed state, Map<Integer, Long> ends) {
    if (state == null) {
      return List.of();
    }
    boolean comparable =
        state.ends.size() == ends.size()
            && ends.entrySet().stream()
                .allMatch(end -> end.getValue() >= state.ends.getOrDefault(end.getKey(), 0L));
    if (!comparable) {
      state.ends = ends;
      return List.of();
    }
    List<OffsetRange> ranges = TopicSampler.between(state.ends, ends);
    long[] loads = PlacementSurvey.loads(ranges, ends.size());
    if (PartitionLoads.total(loads)
        < Math.max(LEAST_RECORDS, RECORDS_PER_PARTITION * ends.size())) {
      return List.of();
    }
    state.ends = ends;
    int busiest = PartitionLoads.busiest(loads);
    int hot = PartitionLoads.multiple(loads, busiest) > Rule.DEFAULT.calmRatio() ? busiest : NONE;
    boolean news =
        (hot == NONE) != (state.hot == NONE)
            || (state.placedByContent
                && hot != state.hot
                && PartitionLoads.multiple(loads, state.hot) <= Rule.DEFAULT.calmRatio());
    state.hot = news ? hot : state.hot;
    if (!news && (hot == NONE || ++state.waited < state.pause)) {
      return List.of();
    }
    state.pause = news ? 1 : Math.min(LONGEST_PAUSE, 2 * state.pause);
    state.waited = 0;
    return ranges;
  }

  private void sample(
      PlacementSurvey survey,
      TopicSampler sampler,
      String topic,
      int partitions,
      List<OffsetRange> ranges,
      List<Update> updates) {
    DecodingConfig config = input.options().of(topic).decoding();
    List<ConsumerRecord<byte[], byte[]>> tail =
        sampler.tail(topic, ranges, PlacementSurvey.tailOf(partitions)).records();
    Placing placing = survey.of(topic, partitions, ranges, tail, config).placing().withoutTable();
    Placing.Kind kind = placing.kind();
    followed.computeIfAbsent(topic, unused -> new Followed()).placedByContent =
        kind != Placing.Kind.NO_KEYS && kind != Placing.Kind.NOTHING;
    // A small sample that shows nothing does not refute an earlier one.
    if (placing.placedBy() != null
        || placing.partitioner() != null
        || placing.splitBy() != null
        || kind == Placing.Kind.NOTHING) {
      updates.add(new Update(topic, survey.keying(tail, placing, partitions, config), placing));
    }
  }
}
