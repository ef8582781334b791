package io.hexskew.preflight;

import static io.hexskew.preflight.LogSampler.at;
import static java.util.Objects.requireNonNull;

import io.hexskew.flink.source.Cursor;
import io.hexskew.flink.source.ReadSpec;
import io.hexskew.kafka.KafkaAccess;
import io.hexskew.kafka.KafkaErrors;
import io.hexskew.kafka.Offsets;
import io.hexskew.kafka.PartitionSampler;
import io.hexskew.model.CountMode;
import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import io.hexskew.model.Scope;
import io.hexskew.model.Tumbling;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.config.ConfigResource;
import org.jspecify.annotations.Nullable;

/** Settles where a job on one topic starts and ends, and what its user must be told. */
public final class TopicPreflight {
  /** How many records each reader may add to stage two's open windows ahead of the slowest. */
  private static final long LEAD_RECORDS = 2_000_000;

  private static final long MOST_LEAD_WINDOWS = 2048;

  /**
   * About this many records of a backfill are also counted at finer resolutions, for the planner.
   */
  private static final long FINER_RECORDS = 500_000;

  public record Result(Scope scope, ReadSpec.Start start) {}

  private final Offsets offsets;
  private final TopicDescription topic;
  private final RangeRequest request;
  private final Tumbling windows;
  private final List<Integer> partitions;
  private final List<String> notes = new ArrayList<>();

  private TopicPreflight(Offsets offsets, TopicDescription topic, RangeRequest request) {
    this.offsets = offsets;
    this.topic = topic;
    this.request = request;
    windows = request.windows();
    partitions = IntStream.range(0, topic.partitions().size()).boxed().toList();
  }

  public static Result of(Admin admin, KafkaAccess access, String topic, RangeRequest request) {
    TopicDescription described =
        requireNonNull(
            KafkaErrors.get(
                    admin.describeTopics(List.of(topic)).allTopicNames(),
                    access,
                    "read topic " + topic)
                .get(topic));
    TopicPreflight survey =
        new TopicPreflight(new Offsets(admin, access, topic), described, request);
    boolean reachable =
        described.partitions().stream().allMatch(p -> p.leader() != null && !p.leader().isEmpty());
    if (!reachable) {
      return survey.unreachable();
    }
    try (PartitionSampler sampler = new PartitionSampler(access, topic)) {
      return survey.run(
          new LogSampler(survey.offsets, sampler, survey.partitions, request.count()));
    }
  }

  private Result run(LogSampler glance) {
    Retention retention = retention();
    List<PartitionLog> logs = glance.logs();
    long now = request.now().toEpochMilli();
    long to = end();
    Retention.Whole whole = retention.whole(logs, request.grace(), now);
    boolean openStart = !request.live() && request.from() == null && whole == null;
    long first = logs.stream().mapToLong(PartitionLog::firstTime).min().orElseThrow();
    long from = openStart ? windows.start(Math.min(first, to)) : start(retention, whole);
    from = request.live() ? from : Math.min(from, to);

    Map<Integer, Long> starts =
        openStart ? offsets.earliest(partitions) : offsets.at(partitions, from);
    Map<Integer, Long> ends =
        request.to() == null ? offsets.latest(partitions) : offsets.at(partitions, to);
    long events =
        partitions.stream().mapToLong(p -> Math.max(0, at(ends, p) - at(starts, p))).sum();
    PartitionGrowth growth = new PartitionGrowth(logs, windows, from, now, notes);
    List<Scope.Width> widths =
        request.partitionsAt().isEmpty()
            ? growth.inferred(
                time -> glance.keysBefore(offsets.at(partitions, time), logs), request.live())
            : growth.stated(request.partitionsAt());
    // A live job has no use for the keys, but reading some shows at once whether it may.
    Scope.Keying keys = glance.keysBefore(ends, logs).keying(partitions.size());
    int finerSample =
        request.live() || request.fields().resolution() == null
            ? 0
            : (int) Math.min(1 << 20, 1 + events / FINER_RECORDS);
    noteLimits(logs);
    Scope scope =
        new Scope(
            topic.name(),
            Instant.ofEpochMilli(from),
            request.live() ? null : Instant.ofEpochMilli(to),
            openStart,
            !request.live() && request.to() == null,
            widths,
            events,
            keys,
            finerSample,
            notes);
    long[] startOffsets = partitions.stream().mapToLong(p -> at(starts, p)).toArray();
    return new Result(
        scope,
        new ReadSpec.Start(
            topic.topicId().toString(),
            startOffsets,
            lead(events, Math.max(from, Math.min(first, to)), to)));
  }

  /** A live job starts anyway: the topic shows as stalled, and the others are judged meanwhile. */
  private Result unreachable() {
    String problem = "A partition of topic " + topic.name() + " has no leader";
    if (!request.live()) {
      throw new FailureException(
          problem + ", so it cannot be read. Try again when its broker is back.");
    }
    Instant from = Instant.ofEpochMilli(wantedStart());
    notes.add(problem + ". The topic is stalled until it has one.");
    Scope scope =
        new Scope(
            topic.name(),
            from,
            null,
            false,
            false,
            List.of(new Scope.Width(from, partitions.size())),
            0,
            null,
            0,
            notes);
    long[] unknown = partitions.stream().mapToLong(p -> Cursor.UNKNOWN).toArray();
    return new Result(
        scope,
        new ReadSpec.Start(
            topic.topicId().toString(), unknown, Duration.ofMillis(16 * windows.size())));
  }

  private long wantedStart() {
    if (request.from() != null) {
      return windows.ceiling(request.from().toEpochMilli());
    }
    return request.lookBack() == null
        ? Long.MIN_VALUE
        : request.finished() - request.lookBack() * windows.size();
  }

  private long start(Retention retention, Retention.@Nullable Whole whole) {
    long wanted = wantedStart();
    if (request.resuming()) {
      return Math.max(wanted, 0);
    }
    if (retention.compacted()) {
      notes.add(
          "The topic is compacted, so its past cannot be counted. Judging starts with the next window, and holds only while hexskew keeps up.");
      return windows.end(request.now().toEpochMilli());
    }
    if (whole == null || wanted >= whole.time()) {
      return wanted;
    }
    Instant earliest = Instant.ofEpochMilli(windows.ceiling(whole.time()));
    String reason =
        "older records are gone from partition "
            + whole.partition()
            + ", and counting without them would misstate the skew";
    if (request.from() != null) {
      throw new InputException(
          "The earliest --from for topic "
              + topic.name()
              + " is "
              + earliest
              + ": "
              + reason
              + ".");
    }
    notes.add("The range starts at " + earliest + ": " + reason + ".");
    return earliest.toEpochMilli();
  }

  private long end() {
    long wanted =
        request.to() == null ? request.finished() : windows.start(request.to().toEpochMilli());
    if (wanted > request.finished()) {
      notes.add(
          "The range ends at "
              + Instant.ofEpochMilli(request.finished())
              + ", with the last window that is over.");
    }
    return Math.min(wanted, request.finished());
  }

  private Retention retention() {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic.name());
    Retention retention =
        Retention.of(
            requireNonNull(
                KafkaErrors.get(
                        offsets.admin().describeConfigs(List.of(resource)).all(),
                        offsets.access(),
                        "read the settings (DescribeConfigs) of topic " + topic.name())
                    .get(resource)));
    if (retention.compacted()
        && !request.resuming()
        && (!request.live() || request.from() != null)) {
      throw new InputException(
          "Topic "
              + topic.name()
              + " is compacted: it keeps only the last record of each key, so its history cannot be counted. Use watch without --from.");
    }
    return retention;
  }

  private void noteLimits(List<PartitionLog> logs) {
    if (request.count() == CountMode.OFFSETS) {
      notes.add(
          "Counted by offsets: transaction markers and aborted records inflate the counts, and cells, bytes and causes are unknown.");
    }
    if (!request.live()
        && logs.stream().anyMatch(log -> log.held() > 0)
        && logs.stream().allMatch(log -> log.firstTime() > request.now().toEpochMilli())) {
      throw new InputException(
          "The records of topic "
              + topic.name()
              + " have no timestamps, or only future ones, so they fit no window.");
    }
  }

  private Duration lead(long events, long from, long to) {
    long newest =
        offsets.find(partitions, unused -> OffsetSpec.maxTimestamp()).values().stream()
            .mapToLong(found -> found.timestamp())
            .max()
            .orElseThrow();
    double spanned = Math.max(1, (double) (Math.min(newest, to) - from) / windows.size());
    long lead = (long) (LEAD_RECORDS * request.parallelism() * spanned / Math.max(1, events));
    return Duration.ofMillis(windows.size() * Math.max(2, Math.min(lead, MOST_LEAD_WINDOWS)));
  }
}
