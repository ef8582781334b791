package io.hexskew.preflight;

import static java.util.Objects.requireNonNull;

import io.hexskew.count.Timestamps;
import io.hexskew.kafka.PartitionSampler;
import io.hexskew.kafka.PartitionSampler.Stretch;
import io.hexskew.kafka.TopicOffsets;
import io.hexskew.key.KeySpace;
import io.hexskew.model.CountMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Looks at a few records of each partition, or at none where the job counts by offsets. */
record LogSampler(
    TopicOffsets offsets, PartitionSampler sampler, List<Integer> partitions, CountMode count) {
  private static final int SAMPLED_RECORDS = 4_000;
  private static final long DECADE = Duration.ofDays(3650).toMillis();

  List<PartitionLog> logs() {
    Map<Integer, Long> starts = offsets.earliest(partitions);
    Map<Integer, Long> ends = offsets.latest(partitions);
    Map<Integer, ListOffsetsResultInfo> firsts =
        offsets.firstSince(partitions, unused -> Timestamps.LEAST);
    Map<Integer, List<Long>> heads = new HashMap<>();
    read(p -> new Stretch(p, at(starts, p), Math.min(at(ends, p), at(starts, p) + 3)))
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

  KeySample keysBefore(Map<Integer, Long> ends, List<PartitionLog> logs, KeySpace space) {
    int each = Math.max(4, Math.min(200, SAMPLED_RECORDS / partitions.size()));
    return new KeySample(
        space,
        read(p -> new Stretch(p, Math.max(logs.get(p).start(), at(ends, p) - each), at(ends, p)))
            .stream()
            .map(KeySample.Sampled::of)
            .toList());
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

  private List<ConsumerRecord<byte[], byte[]>> read(Function<Integer, Stretch> stretch) {
    return count == CountMode.OFFSETS
        ? List.of()
        : sampler.read(offsets.topic(), partitions.stream().map(stretch).toList());
  }

  static long at(Map<Integer, Long> byPartition, int partition) {
    return requireNonNull(byPartition.get(partition));
  }
}
