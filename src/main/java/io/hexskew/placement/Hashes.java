package io.hexskew.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.key.grid.Cells;
import io.hexskew.model.Scope.Keying;
import io.hexskew.routing.internal.KnownPartitioner;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tests whether a well-known function of a column gives the records' partitions. */
final class Hashes {
  private static final Pattern WHOLE = Pattern.compile("-?\\d{1,18}");

  /** A fit that chance gives less often than once in so many tries is taken as proof. */
  private static final double BEYOND_CHANCE = 1e6;

  /** The clients' partitioners first, then what custom partitioners are usually written with. */
  private static final List<Hash> ALL =
      Stream.concat(
              Arrays.stream(KnownPartitioner.values())
                  .map(known -> new Hash(known, known::partition)),
              Stream.<Function>of(
                      (value, cell, n) -> Math.abs(text(value).hashCode() % n),
                      (value, cell, n) -> Math.floorMod(text(value).hashCode(), n),
                      (value, cell, n) -> (text(value).hashCode() & Integer.MAX_VALUE) % n,
                      (value, cell, n) -> Math.floorMod(number(value, cell), n),
                      (value, cell, n) ->
                          KnownPartitioner.MURMUR2.partition(
                              ByteBuffer.allocate(Long.BYTES).putLong(number(value, cell)).array(),
                              cell,
                              n))
                  .map(function -> new Hash(null, function)))
          .toList();

  interface Function {
    int partition(byte[] value, long cell, int partitions);
  }

  /** {@code known} is null for a function that no client ships. */
  record Hash(@Nullable KnownPartitioner known, Function function) {
    int of(Column column, int row, int partitions) {
      return function.partition(
          column.value(column.at(row)), column.cell(column.at(row)), partitions);
    }

    @Nullable String label() {
      return known == null ? null : known.label();
    }
  }

  private Hashes() {}

  /** The first function that explains the rows which have a value, on so many partitions. */
  static Optional<Hash> explaining(Rows rows, Column column, int partitions) {
    return explaining(rows, rows.all().filter(column::has).toArray(), column, partitions);
  }

  static Optional<Hash> explaining(Rows rows, int[] chosen, Column column, int partitions) {
    return ALL.stream()
        .filter(hash -> explains(rows, chosen, row -> hash.of(column, row, partitions)))
        .findFirst();
  }

  /** The clients' own partitioners. */
  static Stream<Hash> known() {
    return ALL.stream().filter(hash -> hash.known != null);
  }

  /**
   * Rows count alike here. By weight, any function that got one very hot key right would explain
   * the topic.
   */
  static boolean explains(Rows rows, int[] chosen, IntUnaryOperator partitionOfRow) {
    long allowed = (long) ((1 - Keying.CONVINCING) * chosen.length);
    return chosen.length > 0
        && IntStream.of(chosen)
            .filter(row -> partitionOfRow.applyAsInt(row) != rows.partition(row))
            .skip(allowed)
            .findAny()
            .isEmpty();
  }

  /** Whether a function gets too many different values right for that to be chance. */
  static boolean isProof(Rows rows, int[] chosen, Column column, Hash hash, int partitions) {
    int[] filled = IntStream.of(chosen).filter(column::has).toArray();
    long right =
        IntStream.of(filled)
            .filter(row -> hash.of(column, row, partitions) == rows.partition(row))
            .map(column::at)
            .distinct()
            .count();
    return 2 * right > IntStream.of(filled).map(column::at).distinct().count()
        && Math.pow(partitions, (double) right) >= BEYOND_CHANCE;
  }

  private static String text(byte[] value) {
    return new String(value, UTF_8);
  }

  private static long number(byte[] value, long cell) {
    String text = text(value);
    return cell == Cells.NONE && WHOLE.matcher(text).matches() ? Long.parseLong(text) : cell;
  }
}
