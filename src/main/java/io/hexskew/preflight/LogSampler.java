package io.hexskew.preflight;

import static java.util.Objects.requireNonNull;

import io.hexskew.count.Timestamps;
import io.hexskew.kafka.PartitionSampler;
import io.hexskew.kafka.PartitionSampler.OffsetRange;
import io.hexskew.kafka.TopicOffsets;
import io.hexskew.kafka.TopicSampler;
import io.hexskew.model.CountMode;
import io.hexskew.model.InputException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Looks at a few records of each partition, or at none where the job counts by offsets. */
record LogSampler(
    TopicOffsets offsets, PartitionSampler sampler, List<Integer> partitions, CountMode count) {
  private static final int SAMPLED_RECORDS = 4_000;
  private static final int SAMPLED_BYTES = 4 << 20;
  private static final int HEAD = 100;
  private static final long DECADE = Duration.ofDays(3650).toMillis();

  /** {@code from} is where a backfill starts, if it was told. */
  List<PartitionLog> logs(TopicBatch batch, @Nullable Instant from) {
    Map<Integer, Long> starts = batch.earliest(offsets.topic());
    Map<Integer, Long> ends = batch.latest(offsets.topic());
    Map<Integer, ListOffsetsResultInfo> firsts =
        batch.firstSince(offsets.topic(), Timestamps.LEAST);
    Map<Integer, List<Long>> heads = new HashMap<>();
    read(
            3,
            p -> {
              int head = isPlainlyBefore(requireNonNull(firsts.get(p)).timestamp(), from) ? 0 : 3;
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
              long stamp = requireNonNull(firsts.get(p)).timestamp();
              return new PartitionLog(
                  at(starts, p),
                  at(ends, p),
                  firstTime(Timestamps.millis(stamp), heads.getOrDefault(p, List.of())),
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

  List<ConsumerRecord<byte[], byte[]>> before(Map<Integer, Long> ends, List<PartitionLog> logs) {
    int each = Math.max(4, Math.min(200, SAMPLED_RECORDS / partitions.size()));
    return read(each, p -> new OffsetRange(p, logs.get(p).start(), at(ends, p)));
  }

  /**
   * Such a head cannot move the range, so it is not fetched: it is a partition's coldest data, and
   * may lie in remote storage.
   */
  private static boolean isPlainlyBefore(long first, @Nullable Instant from) {
    return from != null
        && Timestamps.millis(first) <= from.toEpochMilli()
        && Timestamps.millis(first) > System.currentTimeMillis() - DECADE;
  }

  /**
   * One stray timestamp at a partition's head must not move the range, so the next two have a say.
   */
  private static long firstTime(long first, List<Long> head) {
    if (first == Timestamps.NONE) {
      return PartitionLog.NEVER;
    }
    if (head.size() < 3 || head.contains(Timestamps.NONE)) {
      return first;
    }
    long next = Math.min(head.get(1), head.get(2));
    boolean stray = first > Math.max(head.get(1), head.get(2)) || first < next - DECADE;
    return stray ? next : first;
  }

  private List<ConsumerRecord<byte[], byte[]>> read(
      int each, Function<Integer, OffsetRange> range) {
    return count == CountMode.OFFSETS
        ? List.of()
        : new TopicSampler(sampler)
            .tail(
                offsets.topic(),
                partitions.stream().map(range).toList(),
                new TopicSampler.Size(0, each, SAMPLED_BYTES))
            .records();
  }

  static long at(Map<Integer, Long> byPartition, int partition) {
    return requireNonNull(byPartition.get(partition));
  }
}
