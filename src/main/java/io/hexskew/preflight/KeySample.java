package io.hexskew.preflight;

import io.hexskew.key.Key;
import io.hexskew.model.Scope;
import io.hexskew.routing.Placement;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** What a sample of records says about their keys. */
record KeySample(List<ConsumerRecord<byte[], byte[]>> sample) {
  /** A partitioner explains a placement when it is right about this share of the records. */
  private static final double EXPLAINED = 0.99;

  /** Null where most keys hold no cell. */
  Scope.@Nullable Keying keying(int partitions) {
    Map<String, List<byte[]>> byForm = new TreeMap<>();
    for (ConsumerRecord<byte[], byte[]> record : sample) {
      Key key = Key.parse(record.key());
      if (key != null) {
        byForm.computeIfAbsent(key.form(), unused -> new ArrayList<>()).add(record.key());
      }
    }
    if (byForm.isEmpty()) {
      return null;
    }
    Map.Entry<String, List<byte[]>> commonest =
        Collections.max(byForm.entrySet(), Comparator.comparingInt(form -> form.getValue().size()));
    byte[] example = Collections.min(commonest.getValue(), Arrays::compare);
    Placement placement = placement(partitions);
    return new Scope.Keying(
        commonest.getKey(), example, placement.best().label(), placement.share(placement.best()));
  }

  KeySample since(long time) {
    return new KeySample(sample.stream().filter(record -> record.timestamp() >= time).toList());
  }

  boolean explainedAt(int partitions) {
    Placement placement = placement(partitions);
    return placement.share(placement.best()) >= EXPLAINED;
  }

  /** Whether so many keys would land as predicted on so many partitions only once in a million. */
  boolean areEvidenceAt(int partitions) {
    long distinct =
        sample.stream()
            .map(ConsumerRecord::key)
            .filter(Objects::nonNull)
            .map(ByteBuffer::wrap)
            .distinct()
            .count();
    return Math.pow(partitions, (double) distinct) >= 1e6;
  }

  private Placement placement(int partitions) {
    Placement placement = new Placement(partitions);
    for (ConsumerRecord<byte[], byte[]> record : sample) {
      if (record.key() != null) {
        placement.add(
            record.key(), Key.cellOf(ByteBuffer.wrap(record.key())), record.partition(), 1);
      }
    }
    return placement;
  }
}
