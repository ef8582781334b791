package io.hexskew.inspect;

import static java.util.Objects.requireNonNull;

import io.hexskew.key.Shown;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.key.format.KeyDecoder;
import io.hexskew.key.format.SchemaCache;
import io.hexskew.placement.KeySample;
import io.hexskew.placement.PlacementSearch;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;

/** Turns sampled records, each partition's in their order, into findings. */
final class RecordSurvey {
  private final String topic;
  private final int partitions;
  private final DecodingConfig given;
  private final List<KeySample.Sampled> sampled = new ArrayList<>();
  private final Map<ByteBuffer, Headers> headersByKey = new HashMap<>();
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
    if (record.key() != null) {
      headersByKey.put(ByteBuffer.wrap(record.key()), record.headers());
    }
    values.add(record);
    times.add(record.partition(), record.timestamp(), record.timestampType().name);
  }

  Inspection findings(boolean complete, PlacementSearch.Result placed, long[] loads) {
    PlacementSearch.Top top = placed.placing().replacesKey() ? placed.top() : null;
    KeyDecoder decoder = new KeyDecoder(given, new SchemaCache(Clock.systemUTC()));
    KeySurvey keys =
        new KeySurvey(
            given,
            sampled,
            partitions,
            key -> decoder.text(key, requireNonNull(headersByKey.get(ByteBuffer.wrap(key)))));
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
        placed.secondPartitioner(),
        keys.split(),
        placed.placing(),
        loads,
        top == null ? null : new Inspection.Top(Shown.key(top.key()), top.share(), top.place()));
  }
}
