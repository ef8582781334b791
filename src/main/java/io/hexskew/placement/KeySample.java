package io.hexskew.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.count.Timestamps;
import io.hexskew.key.Key;
import io.hexskew.key.KeySpace;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.Scope.Keying;
import io.hexskew.routing.internal.KnownPartitioner;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** What a sample of records says about their keys, and about what put them on their partitions. */
public final class KeySample {
  private final KeySpace space;
  private final List<Sampled> records;
  private final List<Seen> distinct;

  /** One record. */
  public record Sampled(byte @Nullable [] key, int partition, long timestamp) {
    public static Sampled of(ConsumerRecord<byte[], ?> record) {
      return new Sampled(record.key(), record.partition(), record.timestamp());
    }
  }

  /** One distinct key, with its cell if it holds one, and its records by partition. */
  public record Seen(byte[] bytes, @Nullable Key key, Map<Integer, Long> records) {
    public long cell() {
      return key == null ? Cells.NONE : key.cell();
    }

    /** Its records that are where this partitioner would put them. */
    long on(KnownPartitioner known, int partitions) {
      return records.getOrDefault(known.partition(bytes, cell(), partitions), 0L);
    }

    public long total() {
      return records.values().stream().mapToLong(Long::longValue).sum();
    }
  }

  public KeySample(KeySpace space, List<Sampled> records) {
    this.space = space;
    this.records = records;
    Map<ByteBuffer, Seen> seen = new HashMap<>();
    for (Sampled record : records) {
      byte[] key = record.key;
      if (key != null) {
        seen.computeIfAbsent(
                ByteBuffer.wrap(key), unused -> new Seen(key, space.parse(key), new HashMap<>(2)))
            .records
            .merge(record.partition, 1L, Long::sum);
      }
    }
    distinct = new ArrayList<>(seen.values());
    distinct.sort(
        Comparator.comparingLong(Seen::total)
            .reversed()
            .thenComparing(Seen::bytes, Arrays::compare));
  }

  /** The keys that are not null, busiest first. */
  public List<Seen> distinct() {
    return Collections.unmodifiableList(distinct);
  }

  /** Records by the form of their key's cell. */
  public SortedMap<String, Long> forms() {
    SortedMap<String, Long> forms = new TreeMap<>();
    for (Seen each : distinct) {
      if (each.key != null) {
        forms.merge(each.key.form(), each.total(), Long::sum);
      }
    }
    return forms;
  }

  /** Whether this is a topic of cells. */
  public boolean holdsCells() {
    long cells = forms().values().stream().mapToLong(Long::longValue).sum();
    return KeySpace.areCells(cells, distinct.stream().mapToLong(Seen::total).sum() - cells);
  }

  /** Null where no record has a key. The example of a masked topic shows nothing but a cell. */
  public @Nullable Keying keying(int partitions, boolean masked) {
    if (distinct.isEmpty()) {
      return null;
    }
    String form = Keying.OPAQUE;
    byte[] example = new byte[0];
    if (holdsCells()) {
      String commonest = Collections.max(forms().entrySet(), Map.Entry.comparingByValue()).getKey();
      Stream<Seen> inForm =
          distinct.stream().filter(each -> each.key != null && each.key.form().equals(commonest));
      // What else a key holds may be personal, and only the busiest keys appear in results.
      Seen shown =
          (Keying.isComposite(commonest)
                  ? inForm.findFirst()
                  : inForm.min(Comparator.comparing(Seen::bytes, Arrays::compare)))
              .orElseThrow();
      form = commonest;
      example =
          masked && Keying.isComposite(form)
              ? Cells.text(shown.cell()).getBytes(UTF_8)
              : shown.bytes;
    }
    Map.Entry<KnownPartitioner, Double> best = explained(partitions).get(0);
    return new Keying(
        form, example, best.getKey().label(), best.getValue(), space.grid().label(), space.field());
  }

  /**
   * The share of the keyed records that each partitioner explains on so many partitions, largest
   * first. Of equals, the commonest in practice comes first.
   */
  public List<Map.Entry<KnownPartitioner, Double>> explained(int partitions) {
    double total = Math.max(1, distinct.stream().mapToLong(Seen::total).sum());
    return Stream.of(KnownPartitioner.values())
        .map(
            known ->
                Map.entry(
                    known,
                    distinct.stream().mapToLong(each -> each.on(known, partitions)).sum() / total))
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .toList();
  }

  /** The latest timestamp; empty where nothing was read. */
  public OptionalLong newest() {
    return records.stream().mapToLong(record -> Timestamps.millis(record.timestamp)).max();
  }

  public KeySample since(long time) {
    return new KeySample(
        space, records.stream().filter(record -> record.timestamp >= time).toList());
  }

  public boolean explainedAt(int partitions) {
    return explained(partitions).get(0).getValue() >= Keying.CONVINCING;
  }

  /** Whether so many keys would land as predicted on so many partitions only once in a million. */
  public boolean areEvidenceAt(int partitions) {
    return Math.pow(partitions, distinct.size()) >= 1e6;
  }
}
