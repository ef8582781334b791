package io.hexskew.inspect;

import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.PartitionSampler;
import io.hexskew.kafka.PartitionSampler.OffsetRange;
import io.hexskew.kafka.TopicOffsets;
import io.hexskew.key.format.DecodingConfig;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/**
 * Reads the newest records of every partition, outside any group, within limits of time and size.
 */
public final class Inspector {
  static final int RECORDS = 20_000;

  /** Enough from a cold partition to see its keys, and to get past transaction markers. */
  static final int LEAST_PER_PARTITION = 20;

  private static final long MOST_BYTES = 256 << 20;

  private Inspector() {}

  /**
   * Samples a topic.
   *
   * @param given how to read it; with no fields, the values are searched where keys are not cells
   */
  public static Inspection inspect(
      KafkaAdmin admin, PartitionSampler sampler, String topic, DecodingConfig given) {
    int partitions = KafkaAdmin.requireLeaders(admin.describe(topic)).partitions().size();
    RecordSurvey survey = new RecordSurvey(topic, partitions, given, Instant.now());
    AtomicLong bytes = new AtomicLong();
    boolean complete =
        sampler.read(
            topic,
            tails(admin.offsets(topic), IntStream.range(0, partitions).boxed().toList()),
            record -> {
              survey.add(record);
              return bytes.addAndGet(record.serializedKeySize() + record.serializedValueSize())
                  < MOST_BYTES;
            });
    return survey.findings(complete);
  }

  /** In proportion to what each partition holds, so that shares of the sample are the topic's. */
  static long quota(long held, long heldByAll) {
    return Math.min(
        held, Math.max(LEAST_PER_PARTITION, Math.round((double) RECORDS * held / heldByAll)));
  }

  private static List<OffsetRange> tails(TopicOffsets offsets, List<Integer> partitions) {
    Map<Integer, Long> starts = offsets.earliest(partitions);
    List<OffsetRange> held =
        offsets.latest(partitions).entrySet().stream()
            .map(
                end ->
                    new OffsetRange(
                        end.getKey(), starts.getOrDefault(end.getKey(), 0L), end.getValue()))
            .toList();
    long total = held.stream().mapToLong(all -> all.to() - all.from()).sum();
    return held.stream()
        .map(
            all ->
                new OffsetRange(
                    all.partition(), all.to() - quota(all.to() - all.from(), total), all.to()))
        .toList();
  }
}
