package io.hexskew.inspect;

import io.hexskew.inspect.Inspection.BusyKey;
import io.hexskew.inspect.Inspection.Explained;
import io.hexskew.inspect.Inspection.SplitCell;
import io.hexskew.key.KeySpace;
import io.hexskew.key.Shown;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.key.grid.Cells;
import io.hexskew.placement.KeySample;
import io.hexskew.placement.KeySample.Sampled;
import io.hexskew.placement.KeySample.Seen;
import io.hexskew.routing.internal.KnownPartitioner;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the keys hold, and what put them on their partitions. */
final class KeySurvey {
  private static final int EXAMPLES = 5;
  private static final int MOST_FIELDS = 50;

  private final int partitions;
  private final Function<byte[], String> text;
  private final List<Sampled> records;
  private final KeySpace space;
  private final boolean suggested;
  private final KeySample sample;

  KeySurvey(
      DecodingConfig given, List<Sampled> records, int partitions, Function<byte[], String> text) {
    this.partitions = partitions;
    this.text = text;
    this.records = records;
    KeySample asGiven = new KeySample(given.keys(), records);
    KeySpace guess =
        asGiven.holdsCells() || !given.keys().equals(KeySpace.H3)
            ? null
            : GridGuess.of(asGiven.distinct().stream().map(Seen::bytes).toList());
    suggested = guess != null;
    space = guess == null ? given.keys() : guess;
    sample = guess == null ? asGiven : new KeySample(guess, records);
  }

  boolean areCells() {
    return sample.holdsCells();
  }

  Inspection.Keys keys() {
    SortedMap<Integer, Long> resolutions = new TreeMap<>();
    List<Seen> opaque = new ArrayList<>();
    for (Seen each : sample.distinct()) {
      if (each.key() != null) {
        resolutions.merge(Cells.resolution(each.cell()), each.total(), Long::sum);
      } else if (each.bytes().length > 0) {
        opaque.add(each);
      }
    }
    Map<Integer, Long> missing =
        records.stream()
            .filter(record -> record.key() == null || record.key().length == 0)
            .collect(Collectors.groupingBy(Sampled::partition, Collectors.counting()));
    LongSummaryStatistics keyless =
        missing.values().stream().mapToLong(Long::longValue).summaryStatistics();
    List<BusyKey> busiest =
        opaque.stream()
            .limit(EXAMPLES)
            .map(each -> new BusyKey(shown(each.bytes()), (double) each.total() / records.size()))
            .toList();
    return new Inspection.Keys(
        sample.forms(),
        resolutions,
        sample.distinct().size(),
        byCell().size(),
        keyless.getSum(),
        opaque.stream().mapToLong(Seen::total).sum(),
        busiest.stream().map(BusyKey::key).toList(),
        space.grid().label(),
        space.field(),
        suggested,
        opaque.isEmpty() ? List.of() : cellFields(opaque.get(0).bytes()),
        sample.holdsCells() ? List.of() : busiest,
        missing.isEmpty() ? 0 : (double) keyless.getMax() / keyless.getSum());
  }

  List<Explained> partitioners() {
    // Without a cell, those that compute on it only echo murmur2.
    Set<KnownPartitioner> echoes =
        sample.forms().isEmpty()
            ? Set.of(KnownPartitioner.MODULO, KnownPartitioner.LONG_HASHCODE)
            : Set.of();
    return sample.explained(partitions).stream()
        .filter(each -> !sample.distinct().isEmpty() && !echoes.contains(each.getKey()))
        .map(each -> new Explained(each.getKey().label(), each.getValue()))
        .toList();
  }

  Inspection.Split split() {
    List<SplitCell> unexplained = new ArrayList<>();
    List<SplitCell> byOtherKeys = new ArrayList<>();
    byCell()
        .forEach(
            (cell, keys) -> {
              List<Integer> on =
                  keys.stream()
                      .flatMap(each -> each.records().keySet().stream())
                      .distinct()
                      .sorted()
                      .toList();
              if (on.size() > 1) {
                boolean sameKey = keys.stream().anyMatch(each -> each.records().size() > 1);
                (sameKey ? unexplained : byOtherKeys).add(new SplitCell(Cells.text(cell), on));
              }
            });
    return new Inspection.Split(
        (long) unexplained.size() + byOtherKeys.size(),
        unexplained.size(),
        Stream.concat(unexplained.stream(), byOtherKeys.stream()).limit(EXAMPLES).toList());
  }

  private Map<Long, List<Seen>> byCell() {
    return sample.distinct().stream()
        .filter(each -> each.key() != null)
        .collect(Collectors.groupingBy(Seen::cell, TreeMap::new, Collectors.toList()));
  }

  private List<String> cellFields(byte[] key) {
    return KeySpace.fields(key).stream()
        .limit(MOST_FIELDS)
        .filter(field -> new KeySpace(space.grid(), field).parse(key) != null)
        .toList();
  }

  private String shown(byte[] key) {
    return Shown.key(text.apply(key));
  }
}
