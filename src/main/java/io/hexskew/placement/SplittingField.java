package io.hexskew.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.key.grid.Cells;
import io.hexskew.model.PlacedBy;
import io.hexskew.model.Rule;
import io.hexskew.model.SplitBy;
import io.hexskew.routing.internal.KnownPartitioner;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Finds the field or header that would split a hot key and still keep an order worth having: that
 * of an entity, which has many records. A timestamp or a record's own id would give up all order.
 * Fields are ranked on the older half of the hot key's records, and must hold on the newer half.
 */
final class SplittingField {
  /** At this ratio an incident under the default rule ends. */
  static final double EVEN_ENOUGH = Rule.DEFAULT.calmRatio();

  /** A field that leaves more than this is named only if no other does better. */
  private static final double EVEN = (1 + EVEN_ENOUGH) / 2;

  /** Retries repeat a few records, and with them their own ids. */
  private static final double LEAST_REPEATED = 0.015;

  private static final int LEAST_VALUES = 8;

  /** The most of the hot key's records that one value may have at a time. */
  private static final double LARGEST_PART = 0.25;

  private static final Pattern NAMES_AN_ID =
      Pattern.compile(
          "(?i:(^|[^a-z])(id|uuid|guid|key|no|nr|number|ref|sku)$)|[a-z](Id|ID|Key|No|Number)$"
              + "|(?i:(user|customer|account|order|device|session|vehicle|driver)(id)?$)");

  private static final Pattern NUMBER = Pattern.compile("-?\\d+");

  /** A fraction, a date, a time of day, or the time since 1970 in any unit from seconds down. */
  private static final Pattern MEASURE =
      Pattern.compile(
          "-?\\d+\\.\\d+([eE].*)?|\\d{4}-\\d\\d-\\d\\d.*|.*\\d\\d:\\d\\d:\\d\\d([.Z+ ].*)?");

  private static final Pattern EPOCH = Pattern.compile("[12]\\d{9}(\\d{3}){0,3}");

  /**
   * @param likeness how much it looks like an entity's id
   */
  private record Candidate(PlacedBy field, Column column, int likeness, double ratio, int values) {}

  private final Rows rows;
  private final Column keys;
  private final int hotKey;
  private final KnownPartitioner hash;
  private final boolean[] newer;

  SplittingField(Rows rows, Column keys, int hotKey, KnownPartitioner hash) {
    this.rows = rows;
    this.keys = keys;
    this.hotKey = hotKey;
    this.hash = hash;
    newer = rows.newerHalf(rows.all().toArray());
  }

  Optional<SplitBy> find(FieldTable fields) {
    int[] older = rows.all().filter(row -> !newer[row]).toArray();
    return fields.columns().entrySet().stream()
        .filter(field -> divides(field.getValue(), false))
        .map(
            field ->
                new Candidate(
                    field.getKey(),
                    field.getValue(),
                    likeness(field.getKey(), field.getValue()),
                    ratio(field.getValue(), older),
                    (int) ofHotKey(false).map(field.getValue()::at).distinct().count()))
        .filter(candidate -> candidate.likeness > 0)
        .sorted(
            Comparator.comparingInt((Candidate each) -> -each.likeness)
                .thenComparingDouble(each -> Math.max(EVEN, each.ratio))
                // The fewer values, the more order is kept.
                .thenComparingInt(Candidate::values))
        .filter(candidate -> divides(candidate.column, true))
        .map(
            candidate ->
                new SplitBy(
                    candidate.field.field(),
                    candidate.field.header(),
                    Math.round(100 * ratio(candidate.column, rows.all().toArray())) / 100.0))
        .filter(split -> split.ratio() < EVEN_ENOUGH)
        .min(Comparator.comparing(split -> split.ratio() > EVEN));
  }

  /** Whether some field has many values and looks like an id, so that more records may tell. */
  static boolean isPromising(FieldTable fields) {
    return fields.columns().entrySet().stream()
        .anyMatch(
            field ->
                field.getValue().distinct() >= LEAST_VALUES
                    && likeness(field.getKey(), field.getValue()) > 0);
  }

  private IntStream ofHotKey(boolean inNewerHalf) {
    return rows.all().filter(row -> keys.at(row) == hotKey && newer[row] == inNewerHalf);
  }

  /** Whether one half of the hot key's records has many values, which recur. */
  private boolean divides(Column column, boolean inNewerHalf) {
    int[] half = ofHotKey(inNewerHalf).map(column::at).toArray();
    Map<Integer, Integer> counts = new HashMap<>();
    Arrays.stream(half).forEach(value -> counts.merge(value, 1, Integer::sum));
    int missing = counts.getOrDefault(Column.MISSING, 0);
    return counts.size() >= LEAST_VALUES
        && half.length - counts.size() - Math.max(0, missing - 1) > 1 + LEAST_REPEATED * half.length
        && counts.values().stream().allMatch(count -> count <= LARGEST_PART * half.length);
  }

  /** A name that says so counts double. Small numbers under another name are amounts. */
  private static int likeness(PlacedBy field, Column column) {
    String name = field.field() != null ? field.field() : String.valueOf(field.header());
    boolean named = NAMES_AN_ID.matcher(name).find();
    if (mostly(column, MEASURE.asMatchPredicate())
        || (!named && mostly(column, EPOCH.asMatchPredicate()))) {
      return 0;
    }
    return (named ? 2 : 0) + (mostly(column, NUMBER.asMatchPredicate()) && !named ? 0 : 1);
  }

  private static boolean mostly(Column column, Predicate<String> test) {
    int[] some = IntStream.range(0, Math.min(LEAST_VALUES, column.distinct())).toArray();
    return 2 * IntStream.of(some).filter(i -> test.test(new String(column.value(i), UTF_8))).count()
        > some.length;
  }

  /**
   * The fair shares of the busiest partition if every key had this field added.
   *
   * <p>Hashing the sample overstates that, since a few hundred records never spread evenly. Under a
   * hash, the variance of a partition's load follows the chance that two records have the same key.
   * Among all pairs of the sample, that chance gives the variance which the sample shows. Among
   * pairs from its first and last third, it gives the part which lasts. The excess is scaled from
   * the one to the other. Partitions that were not sampled are taken to spread evenly.
   */
  private double ratio(Column column, int[] chosen) {
    int partitions = rows.partitions();
    double[] progress = rows.progress(chosen);
    double scale = (double) rows.size() / chosen.length;
    Map<ByteBuffer, double[]> thirds = new HashMap<>();
    for (int row : chosen) {
      if (keys.has(row)) {
        thirds
                .computeIfAbsent(joined(column, row), unused -> new double[3])[
                (int) (3 * progress[row])] +=
            scale * rows.weight(row);
      }
    }
    double[] loads = new double[partitions];
    double shown = 0;
    double lasting = 0;
    for (Map.Entry<ByteBuffer, double[]> key : thirds.entrySet()) {
      double share = Arrays.stream(key.getValue()).sum();
      loads[hash.partition(key.getKey().array(), Cells.NONE, partitions)] += share;
      shown += share * share;
      lasting += 9 * key.getValue()[0] * key.getValue()[2];
    }
    double excess = partitions * Arrays.stream(loads).max().orElse(0) - Arrays.stream(loads).sum();
    return 1 + excess * Math.sqrt(Math.min(1, lasting / shown));
  }

  /** As {@code --try-key} joins them. */
  private ByteBuffer joined(Column column, int row) {
    byte[] key = keys.value(keys.at(row));
    if (!column.has(row)) {
      return ByteBuffer.wrap(key);
    }
    byte[] field = column.value(column.at(row));
    return ByteBuffer.allocate(key.length + 1 + field.length)
        .put(key)
        .put((byte) '#')
        .put(field)
        .flip();
  }
}
