package io.hexskew.preflight;

import static java.util.Objects.requireNonNull;

import io.hexskew.count.ArrivalOrder;
import io.hexskew.count.Timestamps;
import io.hexskew.count.Tolerance;
import io.hexskew.kafka.PartitionSampler;
import io.hexskew.kafka.PartitionSampler.OffsetRange;
import io.hexskew.kafka.RecordSample;
import io.hexskew.kafka.TopicOffsets;
import io.hexskew.kafka.TopicSampler;
import io.hexskew.model.CountMode;
import io.hexskew.model.InputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Looks at a few records of each partition, or at none where the job counts by offsets. */
final class LogSampler {
  private static final int SAMPLED_BYTES = 4 << 20;
  private static final int HEAD = 100;
  private static final int FIRST_RECORDS = ArrivalOrder.ENOUGH_TO_DATE;

  private final TopicOffsets offsets;
  private final PartitionSampler sampler;
  private final List<Integer> partitions;
  private final CountMode count;
  private final int tail;

  /** All records of a topic so short that its heads lie in its tails. They are fetched once. */
  private @Nullable List<ConsumerRecord<byte[], byte[]>> all;

  LogSampler(
      TopicOffsets offsets, PartitionSampler sampler, List<Integer> partitions, CountMode count) {
    this.offsets = offsets;
    this.sampler = sampler;
    this.partitions = partitions;
    this.count = count;
    tail = PlacementSurvey.tailOf(partitions.size()).leastPerPartition();
  }

  List<PartitionLog> logs(TopicBatch batch, RangeRequest request) {
    Map<Integer, Long> starts = batch.earliest(offsets.topic());
    Map<Integer, Long> ends = batch.latest(offsets.topic());
    long horizon = request.horizon();
    Map<Integer, Long> firsts = firstStamps(batch, starts, ends, horizon);
    long from = request.live() ? Long.MIN_VALUE : request.start();
    boolean remote = batch.isTiered(offsets.topic());
    if (!remote && partitions.stream().allMatch(p -> at(ends, p) - at(starts, p) <= tail)) {
      RecordSample sample = fetch(tail, between(starts, ends));
      all = sample.complete() ? sample.records() : null;
    }
    Map<Integer, List<Long>> heads = new HashMap<>();
    read(
            FIRST_RECORDS,
            p -> {
              long first = Timestamps.millis(at(firsts, p));
              boolean outside = remote && first < horizon;
              int head = outside || isPlainlyBefore(first, from) ? 0 : FIRST_RECORDS;
              return new OffsetRange(p, at(starts, p), Math.min(at(ends, p), at(starts, p) + head));
            })
        .forEach(
            record ->
                heads
                    .computeIfAbsent(record.partition(), unused -> new ArrayList<>())
                    .add(Timestamps.millis(record.timestamp())));
    return partitions.stream()
        .map(
            p -> {
              long stamp = at(firsts, p);
              return new PartitionLog(
                  at(starts, p),
                  at(ends, p),
                  firstTime(Timestamps.millis(stamp), heads.getOrDefault(p, List.of()), request),
                  Timestamps.isSeconds(stamp));
            })
        .toList();
  }

  /**
   * Whether some partition lacks most of its oldest offsets. Transaction markers cannot explain
   * that, as each follows at least one record. False where the topic may not be read.
   */
  boolean showsCompaction(List<PartitionLog> logs) {
    List<OffsetRange> heads =
        partitions.stream()
            .map(p -> new OffsetRange(p, logs.get(p).start(), logs.get(p).start() + HEAD))
            .filter(head -> head.to() <= logs.get(head.partition()).end())
            .toList();
    int[] found = new int[logs.size()];
    try {
      return sampler.read(
              offsets.topic(),
              heads.stream()
                  .map(
                      head ->
                          new PartitionSampler.Read(
                              offsets.topic(), head, record -> ++found[record.partition()] > 0))
                  .toList(),
              () -> false)
          && heads.stream().anyMatch(head -> found[head.partition()] < HEAD * 2 / 5);
    } catch (InputException unreadable) {
      return false;
    }
  }

  List<ConsumerRecord<byte[], byte[]>> before(Map<Integer, Long> ends, Map<Integer, Long> starts) {
    return read(tail, between(starts, ends));
  }

  /**
   * Each partition's first timestamp, as it is stored. On tiered storage that would open the oldest
   * remote segment, and it is enough to know that a partition began before the horizon.
   */
  private Map<Integer, Long> firstStamps(
      TopicBatch batch, Map<Integer, Long> starts, Map<Integer, Long> ends, long horizon) {
    Map<Integer, Long> stamps = new HashMap<>();
    if (horizon > 0 && batch.isTiered(offsets.topic())) {
      offsets
          .firstSince(partitions, unused -> horizon)
          .forEach(
              (p, found) -> {
                boolean none = at(starts, p) == at(ends, p);
                stamps.put(
                    p, none || found.offset() == at(starts, p) ? found.timestamp() : horizon - 1);
              });
    } else {
      batch.first(offsets.topic()).forEach((p, found) -> stamps.put(p, found.timestamp()));
    }
    return stamps;
  }

  /** Such a head cannot move the range, so it is not fetched: it is a partition's coldest data. */
  private static boolean isPlainlyBefore(long first, long from) {
    return first <= from && first > System.currentTimeMillis() - ArrivalOrder.NEVER_SET.toMillis();
  }

  /** One wrong timestamp at a partition's head must not move the range. */
  private static long firstTime(long first, List<Long> head, RangeRequest request) {
    if (first == Timestamps.NONE) {
      return PartitionLog.NEVER;
    }
    long arrival =
        ArrivalOrder.firstArrival(
            head.stream().mapToLong(Long::longValue).toArray(),
            Tolerance.of(request.windows(), request.grace()));
    return arrival == Timestamps.NONE ? first : arrival;
  }

  private List<ConsumerRecord<byte[], byte[]>> read(
      int each, Function<Integer, OffsetRange> range) {
    return all == null
        ? fetch(each, range).records()
        : all.stream().filter(r -> range.apply(r.partition()).contains(r.offset())).toList();
  }

  private RecordSample fetch(int each, Function<Integer, OffsetRange> range) {
    return new TopicSampler(sampler)
        .tail(
            offsets.topic(),
            count == CountMode.OFFSETS ? List.of() : partitions.stream().map(range).toList(),
            new TopicSampler.Size(0, each, SAMPLED_BYTES));
  }

  private static Function<Integer, OffsetRange> between(
      Map<Integer, Long> starts, Map<Integer, Long> ends) {
    return p -> new OffsetRange(p, at(starts, p), at(ends, p));
  }

  static long at(Map<Integer, Long> byPartition, int partition) {
    return requireNonNull(byPartition.get(partition));
  }
}
