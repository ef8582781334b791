package io.hexskew.preflight;

import static java.util.Objects.requireNonNull;

import io.hexskew.kafka.Offsets;
import io.hexskew.kafka.PartitionSampler;
import io.hexskew.model.CountMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Looks at a few records of each partition, or at none where the job counts by offsets. */
record LogSampler(
    Offsets offsets, PartitionSampler sampler, List<Integer> partitions, CountMode count) {
  private static final int SAMPLED_RECORDS = 4_000;

  List<PartitionLog> logs() {
    Map<Integer, Long> starts = offsets.earliest(partitions);
    Map<Integer, Long> ends = offsets.latest(partitions);
    Map<Integer, Long> times = new HashMap<>();
    offsets
        .find(partitions, unused -> OffsetSpec.forTimestamp(0))
        .forEach(
            (p, first) ->
                times.put(p, first.offset() < 0 ? PartitionLog.NEVER : first.timestamp()));
    // One stray timestamp at a partition's head must not move the range: the middle of three
    // decides.
    Map<Integer, List<Long>> heads = new HashMap<>();
    read(p ->
            new PartitionSampler.Stretch(
                p, at(starts, p), Math.min(at(ends, p), at(starts, p) + 3)))
        .forEach(
            record ->
                heads
                    .computeIfAbsent(record.partition(), unused -> new ArrayList<>())
                    .add(record.timestamp()));
    heads.forEach(
        (p, head) -> {
          if (head.size() == 3 && Collections.min(head) >= 0 && isStray(head)) {
            times.put(p, Math.min(head.get(1), head.get(2)));
          }
        });
    return partitions.stream()
        .map(p -> new PartitionLog(at(starts, p), at(ends, p), at(times, p)))
        .toList();
  }

  /** Whether the first of three timestamps is later than both others, or years before them. */
  private static boolean isStray(List<Long> head) {
    return head.get(0) > Math.max(head.get(1), head.get(2))
        || head.get(0) < Math.min(head.get(1), head.get(2)) - Duration.ofDays(3650).toMillis();
  }

  KeySample keysBefore(Map<Integer, Long> ends, List<PartitionLog> logs) {
    int each = Math.max(4, Math.min(200, SAMPLED_RECORDS / partitions.size()));
    return new KeySample(
        read(
            p ->
                new PartitionSampler.Stretch(
                    p, Math.max(logs.get(p).start(), at(ends, p) - each), at(ends, p))));
  }

  private List<ConsumerRecord<byte[], byte[]>> read(
      Function<Integer, PartitionSampler.Stretch> stretch) {
    return count == CountMode.OFFSETS
        ? List.of()
        : sampler.read(partitions.stream().map(stretch).toList());
  }

  static long at(Map<Integer, Long> byPartition, int partition) {
    return requireNonNull(byPartition.get(partition));
  }
}
