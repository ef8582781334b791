package io.hexskew.read;

import static java.util.Objects.requireNonNull;

import io.hexskew.count.Cluster;
import io.hexskew.count.MarkerCheck;
import io.hexskew.count.SampleCost;
import io.hexskew.count.WindowOffsets;
import io.hexskew.count.WindowReading;
import io.hexskew.count.WindowSample;
import io.hexskew.count.WindowSummary;
import io.hexskew.kafka.FetchBudget;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.PartitionSampler;
import io.hexskew.kafka.PartitionSampler.OffsetRange;
import io.hexskew.kafka.PartitionSampler.Read;
import io.hexskew.kafka.TopicOffsets;
import io.hexskew.kafka.TopicSampler;
import io.hexskew.key.format.SchemaCache;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.launch.spec.TopicSpec;
import io.hexskew.model.CountMode;
import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import io.hexskew.model.Json;
import io.hexskew.model.RecentWindows;
import io.hexskew.model.Scope;
import io.hexskew.model.Tumbling;
import io.hexskew.model.Window;
import io.hexskew.model.Words;
import io.hexskew.skew.Scorer;
import io.hexskew.skew.ScoringConfig;
import java.time.Clock;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/**
 * Counts one short window of topics whose history is gone, as Kafka Streams deletes what it has
 * read of a repartition topic. The window is what arrives within a few seconds. Where that is too
 * little, it is the latest span that every partition still holds whole.
 */
public final class RecentTraffic implements AutoCloseable {
  private static final Duration WATCHED = Duration.ofSeconds(3);
  private static final Duration LONGEST_SPAN = Duration.ofMinutes(32);

  /** The offsets [from, to) of each partition, which were written in [start, end). */
  private record Span(long start, long end, Map<Integer, Long> from, Map<Integer, Long> to) {}

  private final KafkaAdmin admin;
  private final KafkaInput input;
  private final Clock clock;
  private final PartitionSampler sampler;
  private final SchemaCache schemas;

  public RecentTraffic(KafkaAdmin admin, KafkaInput input, Clock clock) {
    this.admin = admin;
    this.input = input;
    this.clock = clock;
    sampler =
        new PartitionSampler(
            input.access(),
            new FetchBudget((double) input.sampleBytesPerSecond(), clock),
            bytes -> {});
    schemas = new SchemaCache(clock);
  }

  /** Leaves out topics that cannot be read, or have too few records for a verdict. */
  public RecentWindows of(List<Scope> topics) {
    Map<String, RecentWindows.Entry> found = new TreeMap<>();
    long start = clock.millis();
    var before = ends(topics);
    try {
      Thread.sleep(topics.isEmpty() ? 0 : WATCHED.toMillis());
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
    long end = clock.millis();
    var after = ends(topics);
    for (Scope scope : topics) {
      String topic = scope.topic();
      try {
        Span arrived =
            new Span(start, end, await(before.get(topic), topic), await(after.get(topic), topic));
        counted(scope, arrived)
            .or(() -> remains(scope, arrived.to()))
            .ifPresent(
                window ->
                    found.put(topic, new RecentWindows.Entry(scopeOf(window, scope), window)));
      } catch (InputException | FailureException unreadable) {
        // Its finding stays "no verdict".
      }
    }
    return new RecentWindows(Json.SCHEMA, found);
  }

  @Override
  public void close() {
    sampler.close();
  }

  /** Tries ever shorter spans before the newest record. */
  private Optional<Window> remains(Scope scope, Map<Integer, Long> ends) {
    TopicOffsets offsets = admin.offsets(scope.topic());
    Map<Integer, Long> starts = offsets.earliest(ends.keySet());
    long from = requireNonNull(input.from()).toEpochMilli();
    if (!isEnough(scope, TopicSampler.between(starts, ends))) {
      return Optional.empty();
    }
    long end =
        new TopicSampler(sampler)
                .tail(
                    scope.topic(),
                    TopicSampler.between(starts, ends),
                    new TopicSampler.Size(0, 2, 4 << 20))
                .records()
                .stream()
                .mapToLong(record -> Math.min(record.timestamp(), clock.millis()) + 1)
                .max()
                .orElse(from);
    for (long length = Math.min(end - from, LONGEST_SPAN.toMillis());
        length >= 1_000;
        length /= 2) {
      Span span = new Span(end - length, end, offsets.at(ends, end - length), ends);
      if (!isEnough(scope, TopicSampler.between(span.from(), ends))) {
        break;
      }
      Optional<Window> window =
          beginsWhole(scope.topic(), span) ? counted(scope, span) : Optional.empty();
      if (window.isPresent()) {
        return window;
      }
    }
    return Optional.empty();
  }

  /** Whether each busy partition still has the records just before the span. */
  private boolean beginsWhole(String topic, Span span) {
    Set<Integer> missing = new HashSet<>();
    List<Read> reads = new ArrayList<>();
    for (OffsetRange range : TopicSampler.between(span.from(), span.to())) {
      int p = range.partition();
      if (range.from() > 0 && range.size() > WindowEnds.FEW) {
        missing.add(p);
        long first = Math.max(0, range.from() - SampledReading.COMPACTED_GAP);
        reads.add(
            new Read(topic, new OffsetRange(p, first, range.from()), record -> !missing.remove(p)));
      }
    }
    return sampler.read(topic, reads, () -> false) && missing.isEmpty();
  }

  /** Empty where the span has too few records, or has lost some. */
  private Optional<Window> counted(Scope scope, Span span) {
    List<OffsetRange> ranges = TopicSampler.between(span.from(), span.to());
    if (!isEnough(scope, ranges)) {
      return Optional.empty();
    }
    TopicSpec options = input.options().of(scope.topic());
    ScoringConfig config = options.scoring();
    WindowOffsets offsets =
        new WindowOffsets(
            scope.topic(),
            span.start(),
            ranges.stream()
                .map(r -> new WindowOffsets.Range(r.partition(), r.from(), r.to()))
                .toList(),
            scope.partitions());
    ClusterReads reads =
        new ClusterReads(scope.topic(), RecordDecoder.ofSample(options.decoding(), schemas, scope));
    WindowReading reading =
        config.count() == CountMode.OFFSETS
            ? new MarkerCheck(offsets, MarkerCheck.Extent.NOTHING)
            : SchemaCache.awaiting(() -> sample(offsets, config, reads));
    if (reading instanceof WindowSample sample && sample.longestGap() >= WindowEnds.TOLERATED_GAP) {
      return Optional.empty();
    }
    // Of windows this long, the first ends where the span does.
    Scorer scorer =
        new Scorer(
            scope.topic(),
            new Tumbling(span.end()),
            config.rule(),
            config.count(),
            scope.placing());
    WindowSummary summary =
        reading.counts().stream()
            .map(bucket -> WindowSummary.of(bucket, config.topCells()))
            .reduce(
                WindowSummary.empty(span.start()),
                (some, more) -> some.plus(more, config.topCells()));
    return Optional.of(scorer.score(summary, scope.partitions(), null, Map.of()))
        .filter(window -> window.verdict().judged());
  }

  private WindowSample sample(WindowOffsets offsets, ScoringConfig config, ClusterReads reads) {
    WindowSample sample =
        new WindowSample(
            offsets,
            SampledReading.judging(config, offsets.partitions(), time -> false),
            new WindowSample.Prior(
                SampleCost.typical(offsets.partitions()), true, Set.of(), Map.of()));
    for (List<Cluster> next = sample.next(); !next.isEmpty(); next = sample.next()) {
      if (!sampler.read(offsets.topic(), reads.of(next), () -> false)) {
        throw new FailureException("Topic " + offsets.topic() + " is too slow to read.");
      }
    }
    return sample;
  }

  private boolean isEnough(Scope scope, List<OffsetRange> ranges) {
    long least = input.options().of(scope.topic()).scoring().rule().minEventsOn(scope.partitions());
    return ranges.stream().mapToLong(OffsetRange::size).sum() >= least;
  }

  private Map<String, CompletableFuture<Map<Integer, ListOffsetsResultInfo>>> ends(
      List<Scope> topics) {
    Map<TopicPartition, OffsetSpec> wanted = new HashMap<>();
    for (Scope scope : topics) {
      IntStream.range(0, scope.partitions())
          .forEach(p -> wanted.put(new TopicPartition(scope.topic(), p), OffsetSpec.latest()));
    }
    return admin.listOffsets(wanted, IsolationLevel.READ_UNCOMMITTED);
  }

  private Map<Integer, Long> await(
      @Nullable CompletableFuture<Map<Integer, ListOffsetsResultInfo>> ends, String topic) {
    return TopicOffsets.offsets(
        admin.get(requireNonNull(ends), "look up the offsets of topic " + topic));
  }

  private static Scope scopeOf(Window window, Scope scope) {
    Duration length =
        Duration.between(window.start(), window.end())
            .plusMillis(500)
            .truncatedTo(ChronoUnit.SECONDS);
    String note =
        "Its older records have been deleted or compacted, so it was judged on its latest "
            + Words.span(length)
            + " alone. To judge it for longer, use watch.";
    return new Scope(
        scope.topic(),
        window.start(),
        window.end(),
        false,
        false,
        List.of(new Scope.Width(window.start(), scope.partitions())),
        window.events(),
        scope.keys(),
        scope.placing(),
        0,
        List.of(note));
  }
}
