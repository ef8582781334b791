package io.hexskew.preflight;

import static io.hexskew.preflight.LogSampler.at;

import io.hexskew.kafka.PartitionSampler;
import io.hexskew.kafka.PartitionSampler.OffsetRange;
import io.hexskew.kafka.Retention;
import io.hexskew.kafka.TopicOffsets;
import io.hexskew.kafka.TopicSampler;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.model.CountMode;
import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import io.hexskew.model.Notice;
import io.hexskew.model.Placing;
import io.hexskew.model.Scope;
import io.hexskew.model.Tumbling;
import io.hexskew.placement.KeySample;
import io.hexskew.routing.internal.RoutingTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Settles where a job on one topic starts and ends, and what its user must be told. */
final class TopicPreflight {
  /** How many records each reader may add to the open windows ahead of the slowest. */
  private static final long LEAD_RECORDS = 2_000_000;

  private static final long MOST_LEAD_WINDOWS = 2048;

  /**
   * About this many records of a backfill are also counted at finer resolutions, for the planner.
   */
  private static final long FINER_RECORDS = 200_000;

  /** What placed fewer records than this is judged with the records before them. */
  private static final long FEW_RECORDS = 400;

  private final TopicBatch batch;
  private final TopicDescription topic;
  private final RangeRequest request;
  private final Tumbling windows;
  private final long now;
  private final List<Integer> partitions;
  private final boolean compacted;
  private final LogSampler sampler;
  private final List<PartitionLog> logs;
  private final TopicOffsets offsets;
  private final RetainedHistory.@Nullable Whole whole;
  private final List<String> notes = new ArrayList<>();

  private TopicPreflight(
      TopicBatch batch, PartitionSampler records, String name, RangeRequest request) {
    this.batch = batch;
    this.request = request;
    windows = request.windows();
    now = request.now().toEpochMilli();
    topic = batch.describe(name);
    partitions = IntStream.range(0, topic.partitions().size()).boxed().toList();
    Retention retention = retention(name);
    sampler = new LogSampler(batch.offsets(name), records, partitions, request.count());
    logs = sampler.logs(batch, request);
    compacted = retention == null ? sampler.showsCompaction(logs) : retention.compacted();
    offsets = batch.offsets(name).inSeconds(PartitionLog.mostlyInSeconds(logs));
    whole = new RetainedHistory(retention).whole(logs, request.grace(), now);
  }

  static TopicStart check(
      TopicBatch batch,
      PartitionSampler records,
      PlacementSurvey survey,
      String topic,
      RangeRequest request) {
    return new TopicPreflight(batch, records, topic, request).run(survey);
  }

  /**
   * Null where the brokers do not tell: Read alone does not allow it, and some services never do.
   */
  private @Nullable Retention retention(String name) {
    try {
      return batch.retention(name);
    } catch (InputException | FailureException untold) {
      notes.add(
          "Its settings cannot be read (DescribeConfigs), so what retention and compaction have removed is judged from its records, and when a lagging group will lose records is unknown.");
      return null;
    }
  }

  private TopicStart run(PlacementSurvey survey) {
    refuseWhatHasNoHistory();
    long to = end();
    boolean openStart = !request.live() && request.from() == null && whole == null;
    long first = logs.stream().mapToLong(PartitionLog::firstTime).min().orElseThrow();
    long from = openStart ? windows.start(Math.min(first, to)) : start();
    from = request.live() ? from : Math.min(from, to);

    Map<Integer, Long> latest = batch.latest(topic.name());
    Map<Integer, Long> starts = openStart ? batch.earliest(topic.name()) : offsetsAt(latest, from);
    Map<Integer, Long> ends = request.to() == null ? latest : offsetsAt(latest, to);
    long events =
        partitions.stream().mapToLong(p -> Math.max(0, at(ends, p) - at(starts, p))).sum();
    // Records from before the range help to tell the partitioner, unless they may be remote.
    Map<Integer, Long> oldest =
        batch.isTiered(topic.name()) ? starts : batch.earliest(topic.name());
    List<Scope.Width> widths = widths(from, oldest, latest);
    DecodingConfig decoding = request.options().decoding();
    List<ConsumerRecord<byte[], byte[]>> newest = sampler.before(ends, oldest);
    KeySample last = keysOf(newest);
    new ValueCheck(decoding, request.input().topics().isOneNamedTopic(), request.live())
        .note(newest)
        .ifPresent(notes::add);
    Placing placing =
        placing(
            survey,
            widths,
            to,
            TopicSampler.between(events < FEW_RECORDS ? oldest : starts, ends),
            newest);
    Scope.Keying keys = survey.keying(newest, placing, partitions.size(), decoding);
    boolean locates = !decoding.fields().isEmpty() || placing.position() != null;
    int finerSample =
        request.live() || !locates ? 0 : (int) Math.min(1 << 20, 1 + events / FINER_RECORDS);
    noteLimits();
    Scope scope =
        new Scope(
            topic.name(),
            Instant.ofEpochMilli(from),
            request.live() ? null : Instant.ofEpochMilli(to),
            openStart,
            !request.live() && request.to() == null,
            widths,
            // A wrong timestamp can end the look-up of `to` before the range has begun.
            events == 0 && from < to && !starts.equals(latest) ? 1 : events,
            keys,
            placing,
            finerSample,
            notes);
    RoutingTable routing = request.input().routing();
    return new TopicStart(
        routing == null ? scope : scope.on(routing.partitions()),
        topic.topicId().toString(),
        partitions.stream().mapToLong(p -> at(starts, p)).toArray(),
        lead(events, Math.max(from, Math.min(first, to)), Math.min(last.newest().orElse(to), to)),
        offsets.inSeconds(),
        compacted && isScan(),
        pastDay(from, widths.get(0).partitions()));
  }

  private Placing placing(
      PlacementSurvey survey,
      List<Scope.Width> widths,
      long to,
      List<OffsetRange> ranges,
      List<ConsumerRecord<byte[], byte[]>> newest) {
    // Partitions that were added after the range are not ones that a producer left out.
    int count =
        widths.stream()
            .filter(width -> request.live() || width.since().toEpochMilli() < to)
            .mapToInt(Scope.Width::partitions)
            .max()
            .orElse(partitions.size());
    Placing found =
        survey
            .of(
                topic.name(),
                count,
                ranges.stream().filter(range -> range.partition() < count).toList(),
                newest,
                request.options().decoding())
            .placing();
    if (request.input().routing() != null) {
      // The table goes by the key, whatever placed the records so far.
      return Placing.UNKNOWN.withPosition(found.replacesKey() ? null : found.position());
    }
    return request.live() ? found.withoutTable() : found;
  }

  private KeySample keysOf(List<ConsumerRecord<byte[], byte[]>> records) {
    return new KeySample(
        request.options().decoding().keys(), records.stream().map(KeySample.Sampled::of).toList());
  }

  private Map<Integer, Long> offsetsAt(Map<Integer, Long> latest, long time) {
    boolean asRequested = time == request.start() || time == request.end();
    return asRequested && !offsets.inSeconds()
        ? TopicOffsets.orEnds(batch.firstSince(topic.name(), time), latest)
        : offsets.at(latest, time);
  }

  private void refuseWhatHasNoHistory() {
    if (compacted && !isScan() && (!request.live() || request.from() != null)) {
      throw new InputException(
          "Topic "
              + topic.name()
              + " is compacted: it keeps only the last record of each key, so its history cannot be counted. Use scan, or watch without --from.");
    }
    if (!request.live()
        && logs.stream().anyMatch(log -> log.held() > 0)
        && logs.stream().allMatch(log -> log.firstTime() > now)) {
      throw new InputException(
          "The records of topic "
              + topic.name()
              + " have no timestamps, or only future ones, so they fit no window.");
    }
  }

  /** A scan takes what each topic still has. */
  private boolean isScan() {
    return request.input().trimsRange();
  }

  private long start() {
    long wanted = request.start();
    if (compacted && isScan()) {
      notes.add(
          "The topic is compacted. Its counts come from offsets, which count every write. Keys and bytes are known only for windows that are not compacted yet.");
    } else if (compacted) {
      notes.add(
          "The topic is compacted, so its past cannot be counted. Judging starts with the next window, and holds only while hexskew keeps up.");
      return windows.end(now);
    }
    if (whole == null || wanted >= whole.time()) {
      return wanted;
    }
    Instant earliest = Instant.ofEpochMilli(windows.ceiling(whole.time()));
    String reason =
        "older records are gone from partition "
            + whole.partition()
            + ", and counting without them would misstate the skew";
    // A live job that finds a topic long after launch has no use for a refusal.
    if (request.from() != null
        && !isScan()
        && (!request.live() || request.input().topics().isOneNamedTopic())) {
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
    Instant to = request.to();
    if (to != null && windows.start(to.toEpochMilli()) > request.finished()) {
      notes.add(
          "The range ends at "
              + Instant.ofEpochMilli(request.finished())
              + ", with the last window that is over.");
    }
    return request.end();
  }

  private List<Scope.Width> widths(
      long from, Map<Integer, Long> oldest, Map<Integer, Long> latest) {
    PartitionGrowth growth = new PartitionGrowth(logs, windows, from, now, notes);
    return request.options().partitionsAt().isEmpty()
        ? growth.inferred(
            time -> keysOf(sampler.before(offsets.at(latest, time), oldest)), request.live())
        : growth.stated(request.options().partitionsAt());
  }

  private Notice.@Nullable PastDay pastDay(long from, int scored) {
    if (!request.live() || compacted) {
      return null;
    }
    long since = from - PastDayLookup.SPAN.toMillis() + 1;
    return PastDayLookup.of(
        offsets, logs, scored, whole == null ? since : Math.max(since, whole.time()), from);
  }

  private void noteLimits() {
    if (offsets.inSeconds()) {
      notes.add(
          "Its timestamps are seconds where Kafka expects milliseconds, and are read as seconds. Fix the producer: to the brokers' retention these records date from 1970.");
    }
    if (request.count() == CountMode.OFFSETS) {
      notes.add(
          "Counted by offsets: keys, bytes and causes are unknown, and transaction markers are taken out only where a partition looks hot and may be read.");
    }
  }

  private long lead(long events, long from, long to) {
    double spanned = Math.max(1, (double) (to - from) / windows.size());
    long lead =
        (long) (LEAD_RECORDS * request.input().parallelism() * spanned / Math.max(1, events));
    return windows.size() * Math.max(2, Math.min(lead, MOST_LEAD_WINDOWS));
  }
}
