package io.hexskew.kafka;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.hexskew.kafka.PartitionSampler.OffsetRange;
import io.hexskew.kafka.PartitionSampler.Read;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.utils.Utils;

/**
 * Samples the records of one topic between given offsets, within limits of records, bytes and time.
 * Partitions contribute in proportion to their offsets, so shares of the sample are about those of
 * the topic, and {@link RecordSample#weight} corrects the rest.
 */
public final class TopicSampler {
  /** A batch comes from one producer at one moment, so a range is read in several places. */
  private static final int PLACES = 8;

  private static final int LEAST_PER_PLACE = 10;

  /**
   * How much to sample.
   *
   * @param records of all partitions together
   * @param leastPerPartition enough to see a cold partition's keys and to get past transaction
   *     markers
   * @param bytes of keys, values and headers that the sample may hold, uncompressed
   */
  public record Size(int records, int leastPerPartition, long bytes) {
    public static Size of(int records) {
      return new Size(records, 20, 32 << 20);
    }

    long quota(long offsets, long ofAll) {
      return Math.min(
          offsets, Math.max(leastPerPartition, Math.round((double) records * offsets / ofAll)));
    }
  }

  private final PartitionSampler sampler;

  /** Whoever made {@code sampler} closes it. */
  public TopicSampler(PartitionSampler sampler) {
    this.sampler = sampler;
  }

  /** The ranges between two offsets of each partition that has both. */
  public static List<OffsetRange> between(Map<Integer, Long> from, Map<Integer, Long> to) {
    List<OffsetRange> ranges = new ArrayList<>();
    from.forEach(
        (partition, first) -> {
          long end = to.getOrDefault(partition, first);
          if (first < end) {
            ranges.add(new OffsetRange(partition, first, end));
          }
        });
    return ranges;
  }

  /** The last records of each range. A partition has one range at most. */
  public RecordSample tail(String topic, Collection<OffsetRange> ranges, Size size) {
    return sample(topic, ranges, size, 1);
  }

  /** Records from all over each range, such as a backlog between a commit and the end. */
  public RecordSample spread(String topic, Collection<OffsetRange> ranges, Size size) {
    return sample(topic, ranges, size, PLACES);
  }

  private RecordSample sample(String topic, Collection<OffsetRange> ranges, Size size, int places) {
    long offsets = ranges.stream().mapToLong(OffsetRange::size).sum();
    List<OffsetRange> parts =
        ranges.stream()
            .flatMap(range -> parts(range, size.quota(range.size(), offsets), places).stream())
            .toList();
    Kept kept = new Kept(size.bytes());
    double bytesPerOffset =
        (double) size.bytes() / parts.stream().mapToLong(OffsetRange::size).sum();
    boolean ended =
        sampler.read(
            topic,
            parts.stream().map(part -> kept.read(topic, part, bytesPerOffset)).toList(),
            kept::isFull);

    Map<Integer, Long> sampled =
        kept.records.stream().collect(groupingBy(ConsumerRecord::partition, counting()));
    Map<Integer, Double> weights = new HashMap<>();
    for (OffsetRange range : ranges) {
      weights.put(
          range.partition(), (double) range.size() / sampled.getOrDefault(range.partition(), 1L));
    }
    return new RecordSample(kept.records, weights, ended && !kept.cutShort);
  }

  /** The ends of equal slices of the range, with {@code quota} offsets in all. */
  private static List<OffsetRange> parts(OffsetRange range, long quota, int places) {
    long slices =
        quota == range.size() ? 1 : Math.max(1, Math.min(places, quota / LEAST_PER_PLACE));
    List<OffsetRange> parts = new ArrayList<>();
    for (long slice = 1; slice <= slices; slice++) {
      long end = range.from() + range.size() * slice / slices;
      parts.add(new OffsetRange(range.partition(), end - quota / slices, end));
    }
    return parts;
  }

  /** Each read has its share of the bytes, so that large records on one do not starve the rest. */
  private static final class Kept {
    final List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    long room;
    boolean cutShort;

    Kept(long room) {
      this.room = room;
    }

    boolean isFull() {
      return room <= 0;
    }

    Read read(String topic, OffsetRange part, double bytesPerOffset) {
      double[] share = {bytesPerOffset * part.size()};
      return new Read(
          topic,
          part,
          record -> {
            share[0] -= keep(record);
            boolean wantsMore = share[0] > 0 && !isFull();
            cutShort |= !wantsMore && record.offset() + 1 < part.to();
            return wantsMore;
          });
    }

    /** Copies the record, whose buffers would keep the whole fetch response in memory. */
    private long keep(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
      long bytes =
          Math.max(0L, record.serializedKeySize()) + Math.max(0, record.serializedValueSize());
      RecordHeaders headers = new RecordHeaders();
      for (Header header : record.headers()) {
        headers.add(header.key(), header.value());
        bytes += header.key().length() + (header.value() == null ? 0 : header.value().length);
      }
      records.add(
          new ConsumerRecord<>(
              record.topic(),
              record.partition(),
              record.offset(),
              record.timestamp(),
              record.timestampType(),
              record.serializedKeySize(),
              record.serializedValueSize(),
              Utils.toNullableArray(record.key()),
              Utils.toNullableArray(record.value()),
              headers,
              record.leaderEpoch()));
      room -= bytes;
      return bytes;
    }
  }
}
