package io.hexskew.inspect;

import io.hexskew.key.CellFields;
import java.time.Instant;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Turns sampled records, each partition's in their order, into findings. */
final class RecordSurvey {
  private final String topic;
  private final int partitions;
  private final CellFields given;
  private final KeySurvey keys;
  private final ValueSurvey values;
  private final TimeSurvey times;
  private long sampled;

  RecordSurvey(String topic, int partitions, CellFields given, Instant now) {
    this.topic = topic;
    this.partitions = partitions;
    this.given = given;
    keys = new KeySurvey(partitions);
    values = new ValueSurvey(given);
    times = new TimeSurvey(now);
  }

  void add(ConsumerRecord<byte[], byte[]> record) {
    sampled++;
    keys.add(record.key(), record.partition());
    values.add(record.value());
    times.add(record.partition(), record.timestamp(), record.timestampType().name);
  }

  Inspection findings(boolean complete) {
    Inspection.Keys found = keys.keys();
    boolean keyedByCell = 2 * (found.missing() + found.unreadable()) <= sampled;
    return new Inspection(
        topic,
        partitions,
        sampled,
        complete,
        found,
        sampled == 0 || (keyedByCell && given.isEmpty()) ? null : values.values(),
        times.timestamps(),
        keys.partitioners(),
        keys.secondPartitioner(),
        keys.split());
  }
}
