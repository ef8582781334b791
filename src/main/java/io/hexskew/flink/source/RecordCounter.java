package io.hexskew.flink.source;

import static java.util.Objects.requireNonNull;

import io.hexskew.count.LocalAggregator;
import io.hexskew.count.PartialCounts;
import io.hexskew.kafka.Offsets;
import io.hexskew.key.Key;
import io.hexskew.key.ValueCells;
import io.hexskew.key.grid.Cells;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts records by reading them. This is the hot path: one map update a record, and no copy. */
final class RecordCounter implements PartitionCounter {
  private static final Logger LOG = LoggerFactory.getLogger(RecordCounter.class);
  private static final Duration WAIT = Duration.ofMillis(50);

  private final ReadSpec spec;
  private final Offsets offsets;
  private final Map<TopicPartition, Cursor> cursors = new HashMap<>();
  private final Set<TopicPartition> paused = new HashSet<>();
  private final @Nullable ValueCells values;
  private final KafkaConsumer<ByteBuffer, ByteBuffer> consumer;

  RecordCounter(ReadSpec spec, Offsets offsets, Collection<Cursor> owned) {
    this.spec = spec;
    this.offsets = offsets;
    values = spec.fields().isEmpty() ? null : new ValueCells(spec.fields());
    owned.forEach(
        cursor -> cursors.put(new TopicPartition(spec.topic(), cursor.partition()), cursor));
    consumer =
        spec.access()
            .withDefault(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, pollSize(owned.size()))
            .consumer(new ByteBufferDeserializer(), new ByteBufferDeserializer(), Map.of());
    consumer.assign(cursors.keySet());
    cursors.forEach((partition, cursor) -> consumer.seek(partition, cursor.offset()));
  }

  @Override
  public void step(@Nullable EndOffsets proof, long limit, LocalAggregator tally) {
    cursors.forEach(
        (partition, cursor) -> hold(partition, cursor.finished() || cursor.oldestOpen() > limit));
    try {
      ConsumerRecords<ByteBuffer, ByteBuffer> batch = consumer.poll(WAIT);
      for (TopicPartition partition : batch.partitions()) {
        count(batch.records(partition), cursor(partition), tally);
      }
      // Unlike the last record's offset, these also pass transaction markers.
      batch.nextOffsets().forEach((partition, next) -> cursor(partition).moveTo(next.offset()));
    } catch (org.apache.kafka.clients.consumer.OffsetOutOfRangeException gone) {
      gone.partitions().forEach(this::skipLost);
    }
    if (proof != null) {
      cursors.values().forEach(cursor -> cursor.catchUp(proof));
    }
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  /**
   * A small poll is counted while it is still in the processor's cache. But each poll also costs
   * something for every partition, which many partitions must spread over more records.
   */
  private static int pollSize(int partitions) {
    return Math.max(ConsumerConfig.DEFAULT_MAX_POLL_RECORDS, Math.min(20 * partitions, 5_000));
  }

  private void count(
      List<ConsumerRecord<ByteBuffer, ByteBuffer>> records, Cursor cursor, LocalAggregator tally) {
    long now = System.currentTimeMillis();
    long slotWindow = Cursor.OUTSIDE;
    LocalAggregator.Slot slot = null;
    for (ConsumerRecord<ByteBuffer, ByteBuffer> record : records) {
      boolean timely = cursor.isTimely(record.timestamp(), now);
      long window = timely ? cursor.place(record.timestamp(), now) : cursor.placeLate();
      if (window == Cursor.OUTSIDE) {
        continue;
      }
      if (spec.routing() != null) {
        slot =
            tally.slot(
                window, spec.routing().partition(bytes(record.key()), bytes(record.value())));
      } else if (slot == null || window != slotWindow) {
        slot = tally.slot(window, cursor.partition());
        slotWindow = window;
      }
      long cell = values == null ? Key.cellOf(record.key()) : values.cellOf(record.value());
      slot.record(
          cell,
          Math.max(0, record.serializedKeySize()) + Math.max(0, record.serializedValueSize()));
      if (!timely) {
        slot.add(PartialCounts.LATE, 1);
      }
      if (values != null && cell != Cells.NONE && isSampled(record.offset())) {
        countFiner(values, tally.slot(window, PartialCounts.FINER));
      }
    }
  }

  /** Chosen by a hash of the offset, so that every run picks the same records. */
  private boolean isSampled(long offset) {
    int oneIn = spec.scope().finerSample();
    return oneIn > 0 && (((offset * 0x9E3779B97F4A7C15L) >>> 32) * oneIn) >>> 32 == 0;
  }

  private void countFiner(ValueCells lastRead, LocalAggregator.Slot slot) {
    for (int steps = 1; steps <= 2; steps++) {
      long finer = lastRead.finer(steps);
      if (finer != Cells.NONE) {
        slot.add(finer, spec.scope().finerSample());
      }
    }
  }

  private void hold(TopicPartition partition, boolean wait) {
    if (wait && paused.add(partition)) {
      consumer.pause(List.of(partition));
    } else if (!wait && paused.remove(partition)) {
      consumer.resume(List.of(partition));
    }
  }

  /** Retention has passed the cursor, or the log was cut back behind it. */
  private void skipLost(TopicPartition partition) {
    Cursor cursor = cursor(partition);
    List<Integer> one = List.of(partition.partition());
    long first = Collections.min(offsets.earliest(one).values());
    long end = Collections.min(offsets.latest(one).values());
    long next = Math.max(first, Math.min(cursor.offset(), end));
    LOG.warn(
        "Offset {} of {} is gone; going on at {}. The windows in between are incomplete.",
        cursor.offset(),
        partition,
        next);
    cursor.skipLost(next, System.currentTimeMillis());
    consumer.seek(partition, next);
  }

  private Cursor cursor(TopicPartition partition) {
    return requireNonNull(cursors.get(partition));
  }

  private static byte @Nullable [] bytes(@Nullable ByteBuffer buffer) {
    return org.apache.kafka.common.utils.Utils.toNullableArray(buffer);
  }
}
