package io.hexskew.inspect;

import io.hexskew.inspect.Inspection.Explained;
import io.hexskew.inspect.Inspection.SplitCell;
import io.hexskew.key.Key;
import io.hexskew.key.Shown;
import io.hexskew.key.grid.Cells;
import io.hexskew.routing.KnownPartitioner;
import io.hexskew.routing.Placement;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the keys hold, and what put them on their partitions. */
final class KeySurvey {
  private static final int EXAMPLES = 5;

  /** With fewer stray keys than this, some partitioner would fit them all by chance. */
  private static final int KEYS_TO_TELL_A_SECOND = 8;

  private final int partitions;
  private final Map<ByteBuffer, Seen> seen = new HashMap<>();
  private long missing;

  /** One distinct key, and its records by partition. */
  private record Seen(byte[] bytes, @Nullable Key key, Map<Integer, Long> records) {
    long cell() {
      return key == null ? Cells.NONE : key.cell();
    }

    long total() {
      return records.values().stream().mapToLong(Long::longValue).sum();
    }
  }

  KeySurvey(int partitions) {
    this.partitions = partitions;
  }

  void add(byte @Nullable [] key, int partition) {
    if (key == null) {
      missing++;
    } else {
      seen.computeIfAbsent(
              ByteBuffer.wrap(key), unused -> new Seen(key, Key.parse(key), new HashMap<>(2)))
          .records
          .merge(partition, 1L, Long::sum);
    }
  }

  Inspection.Keys keys() {
    SortedMap<String, Long> forms = new TreeMap<>();
    SortedMap<Integer, Long> resolutions = new TreeMap<>();
    List<Seen> unreadable = new ArrayList<>();
    for (Seen each : seen.values()) {
      if (each.key == null) {
        unreadable.add(each);
      } else {
        forms.merge(each.key.form(), each.total(), Long::sum);
        resolutions.merge(Cells.resolution(each.cell()), each.total(), Long::sum);
      }
    }
    unreadable.sort(
        Comparator.comparingLong(Seen::total)
            .reversed()
            .thenComparing(Seen::bytes, Arrays::compare));
    return new Inspection.Keys(
        forms,
        resolutions,
        seen.size(),
        byCell().size(),
        missing,
        unreadable.stream().mapToLong(Seen::total).sum(),
        unreadable.stream().limit(EXAMPLES).map(each -> Shown.bytes(each.bytes)).toList());
  }

  List<Explained> partitioners() {
    Placement placement = placement();
    // Without a cell, those that compute on it only echo murmur2.
    boolean cells = seen.values().stream().anyMatch(each -> each.key != null);
    return Arrays.stream(KnownPartitioner.values())
        .filter(
            known ->
                !seen.isEmpty()
                    && (cells
                        || (known != KnownPartitioner.MODULO
                            && known != KnownPartitioner.LONG_HASHCODE)))
        .map(known -> new Explained(known.label(), placement.share(known)))
        .sorted(Comparator.comparingDouble(Explained::share).reversed())
        .toList();
  }

  /** The partitioner that explains the records which the best one does not. */
  @Nullable String secondPartitioner() {
    KnownPartitioner first = placement().best();
    Placement rest = new Placement(partitions);
    int strays = 0;
    for (Seen each : seen.values()) {
      Map<Integer, Long> elsewhere = new HashMap<>(each.records);
      elsewhere.remove(first.partition(each.bytes, each.cell(), partitions));
      elsewhere.forEach(
          (partition, records) -> rest.add(each.bytes, each.cell(), partition, records));
      strays += elsewhere.isEmpty() ? 0 : 1;
    }
    return strays >= KEYS_TO_TELL_A_SECOND && rest.share(rest.best()) >= Inspection.CONVINCING
        ? rest.best().label()
        : null;
  }

  Inspection.Split split() {
    List<SplitCell> unexplained = new ArrayList<>();
    List<SplitCell> byOtherKeys = new ArrayList<>();
    byCell()
        .forEach(
            (cell, keys) -> {
              List<Integer> on =
                  keys.stream()
                      .flatMap(each -> each.records.keySet().stream())
                      .distinct()
                      .sorted()
                      .toList();
              if (on.size() > 1) {
                boolean sameKey = keys.stream().anyMatch(each -> each.records.size() > 1);
                (sameKey ? unexplained : byOtherKeys).add(new SplitCell(Cells.hex(cell), on));
              }
            });
    return new Inspection.Split(
        (long) unexplained.size() + byOtherKeys.size(),
        unexplained.size(),
        Stream.concat(unexplained.stream(), byOtherKeys.stream()).limit(EXAMPLES).toList());
  }

  private Map<Long, List<Seen>> byCell() {
    return seen.values().stream()
        .filter(each -> each.key != null)
        .collect(Collectors.groupingBy(Seen::cell, TreeMap::new, Collectors.toList()));
  }

  private Placement placement() {
    Placement placement = new Placement(partitions);
    seen.values()
        .forEach(
            each ->
                each.records.forEach(
                    (partition, records) ->
                        placement.add(each.bytes, each.cell(), partition, records)));
    return placement;
  }
}
