package io.hexskew.inspect;

import io.hexskew.key.format.DecodingConfig;
import io.hexskew.preflight.KeySample;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Turns sampled records, each partition's in their order, into findings. */
final class RecordSurvey {
  private final String topic;
  private final int partitions;
  private final DecodingConfig given;
  private final List<KeySample.Sampled> sampled = new ArrayList<>();
  private final ValueSurvey values = new ValueSurvey();
  private final TimeSurvey times;

  RecordSurvey(String topic, int partitions, DecodingConfig given, Instant now) {
    this.topic = topic;
    this.partitions = partitions;
    this.given = given;
    times = new TimeSurvey(now);
  }

  void add(ConsumerRecord<byte[], byte[]> record) {
    sampled.add(KeySample.Sampled.of(record));
    values.add(record);
    times.add(record.partition(), record.timestamp(), record.timestampType().name);
  }

  Inspection findings(boolean complete) {
    KeySurvey keys = new KeySurvey(given, sampled, partitions);
    Inspection.Keys found = keys.keys();
    return new Inspection(
        topic,
        partitions,
        sampled.size(),
        complete,
        found,
        sampled.isEmpty() || (keys.areCells() && given.fields().isEmpty())
            ? null
            : values.values(given),
        times.timestamps(),
        keys.partitioners(),
        keys.secondPartitioner(),
        keys.split());
  }
}
