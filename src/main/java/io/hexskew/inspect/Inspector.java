package io.hexskew.inspect;

import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.PartitionSampler;
import io.hexskew.kafka.PartitionSampler.OffsetRange;
import io.hexskew.kafka.RecordSample;
import io.hexskew.kafka.TopicOffsets;
import io.hexskew.kafka.TopicSampler;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.preflight.PlacementSurvey;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Reads the newest records of every partition, outside any group, within limits of time and size.
 */
public final class Inspector {
  static final int RECORDS = 20_000;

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
    List<Integer> all = IntStream.range(0, partitions).boxed().toList();
    TopicOffsets offsets = admin.offsets(topic);
    List<OffsetRange> held = TopicSampler.between(offsets.earliest(all), offsets.latest(all));
    RecordSample sample =
        new TopicSampler(sampler).tail(topic, held, TopicSampler.Size.of(RECORDS));
    sample.records().forEach(survey::add);
    long[] loads = PlacementSurvey.loads(held, partitions);
    return survey.findings(
        sample.complete(),
        new PlacementSurvey(admin, sampler).of(topic, partitions, held, sample.records(), given),
        loads);
  }
}
