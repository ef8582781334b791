package io.hexskew.preflight;

import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.PartitionSampler;
import io.hexskew.kafka.PartitionSampler.OffsetRange;
import io.hexskew.kafka.PublishedTables;
import io.hexskew.kafka.TopicSampler;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.key.format.SchemaCache;
import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import io.hexskew.model.Placing;
import io.hexskew.model.Scope;
import io.hexskew.placement.KeySample;
import io.hexskew.placement.PlacementSearch;
import io.hexskew.placement.PlacementSearch.Result;
import io.hexskew.placement.PlacingKey;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.skew.PartitionLoads;
import java.time.Clock;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Runs the {@link PlacementSearch} on topics of a cluster, and fetches what it lacks: a published
 * table, or more records of a hot partition. Not thread-safe.
 */
public final class PlacementSurvey {
  /** Enough to see an id recur that has some ten thousand values. */
  private static final TopicSampler.Size CLOSER_LOOK = new TopicSampler.Size(1600, 0, 2 << 20);

  private final KafkaAdmin admin;
  private final TopicSampler sampler;
  private final SchemaCache schemas;
  private @Nullable Boolean hasRoutingTopic;

  public PlacementSurvey(KafkaAdmin admin, PartitionSampler sampler) {
    this(admin, sampler, new SchemaCache(Clock.systemUTC()));
  }

  PlacementSurvey(KafkaAdmin admin, PartitionSampler sampler, SchemaCache schemas) {
    this.schemas = schemas;
    this.admin = admin;
    this.sampler = new TopicSampler(sampler);
  }

  /**
   * @param ranges what each partition received in one span of time
   * @param tail the last records of those ranges
   */
  public Result of(
      String topic,
      int partitions,
      List<OffsetRange> ranges,
      List<ConsumerRecord<byte[], byte[]>> tail,
      DecodingConfig config) {
    long[] loads = loads(ranges, partitions);
    long[] starts = new long[partitions];
    ranges.forEach(range -> starts[range.partition()] = range.from());
    List<ConsumerRecord<byte[], byte[]>> records =
        tail.stream()
            .filter(r -> r.partition() < partitions && r.offset() >= starts[r.partition()])
            .toList();
    PlacementSearch search = new PlacementSearch(config, schemas);
    Supplier<Optional<RoutingTable>> published = () -> published(topic);
    Result found = search.find(records, loads, published);

    int hot = PartitionLoads.busiest(loads);
    long seen = records.stream().filter(record -> record.partition() == hot).count();
    if (found.placing().splitFor(hot) != null
        || 2 * seen > Math.min(loads[hot], CLOSER_LOOK.records())
        || !found.maySplit()) {
      return found;
    }
    // The key may have been hot earlier in the range, or have too many entities for a short tail.
    OffsetRange range = new OffsetRange(hot, starts[hot], starts[hot] + loads[hot]);
    Placing closer =
        search
            .find(
                Stream.concat(
                        records.stream().filter(record -> record.partition() != hot),
                        sampler.spread(topic, List.of(range), CLOSER_LOOK).records().stream())
                    .toList(),
                loads,
                published)
            .placing();
    return closer.splitBy() != null && Objects.equals(closer.placedBy(), found.placing().placedBy())
        ? found.with(found.placing().withSplit(closer.splitBy(), closer.hotPartition()))
        : found;
  }

  /** How much of each partition's end a survey needs. */
  static TopicSampler.Size tailOf(int partitions) {
    return new TopicSampler.Size(0, Math.max(4, Math.min(200, 4000 / partitions)), 4 << 20);
  }

  public static long[] loads(List<OffsetRange> ranges, int partitions) {
    long[] loads = new long[partitions];
    ranges.forEach(range -> loads[range.partition()] = range.size());
    return loads;
  }

  /** How the records are keyed, or what is counted in place of their keys. */
  public Scope.@Nullable Keying keying(
      List<ConsumerRecord<byte[], byte[]>> records,
      Placing placing,
      int partitions,
      DecodingConfig config) {
    PlacingKey placer = PlacingKey.of(placing, config, schemas);
    List<KeySample.Sampled> sampled =
        records.stream()
            .map(
                r ->
                    new KeySample.Sampled(
                        placer == null ? r.key() : placer.of(r), r.partition(), r.timestamp()))
            .toList();
    return new KeySample(config.keys(), sampled).keying(partitions, config.maskKeys());
  }

  /** Trouble with the routing topic is no reason to refuse another. */
  private Optional<RoutingTable> published(String topic) {
    try {
      if (hasRoutingTopic == null) {
        hasRoutingTopic = admin.topics().contains(PublishedTables.DEFAULT_TOPIC);
      }
      return hasRoutingTopic
          ? PublishedTables.read(admin.access(), PublishedTables.DEFAULT_TOPIC, topic)
          : Optional.empty();
    } catch (InputException | FailureException unreadable) {
      hasRoutingTopic = false;
      return Optional.empty();
    }
  }
}
