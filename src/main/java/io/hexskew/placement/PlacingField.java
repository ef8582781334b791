package io.hexskew.placement;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hexskew.key.Location;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.PlacedBy;
import io.hexskew.model.Placing;
import io.hexskew.model.Placing.Position;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the field, header or cell that placed the records. One does if a known hash of it gives the
 * partitions, or if the partitions that its values had in older records are those of newer ones.
 */
final class PlacingField {
  /** The share of the records that must have the field. */
  private static final double MOSTLY = 0.9;

  /**
   * Where producers stay on a partition for long, time explains the partitions, and so does any
   * field that changes with time. Only a known hash tells such a field from a placing one.
   */
  private static final int LEAST_VISITS = 5;

  /** The share of the newer records whose value an older one must have had. */
  private static final double LEAST_COVERED = 0.25;

  /** How many records a field must get right that "always the same partition" gets wrong. */
  private static final int LEAST_GAIN = 8;

  private static final int GAINS_FOR_A_MISS = 20;

  /** A column that places the records, and how sure that is. */
  record Found(Placing placing, Column column, boolean hashed) {}

  private final Rows rows;
  private final int[] units;
  private final boolean[] newer;
  private final boolean interleaved;
  private final List<Found> found = new ArrayList<>();

  /**
   * @param keysStay each key keeps to one partition. Then any field that goes with the key would
   *     fit, so it has to predict the partitions of other keys
   */
  private PlacingField(Rows rows, Column keys, boolean keysStay) {
    this.rows = rows;
    Set<List<Integer>> seen = new HashSet<>();
    units =
        rows.all()
            .filter(
                row ->
                    !keysStay
                        || !keys.has(row)
                        || seen.add(List.of(keys.at(row), rows.partition(row))))
            .toArray();
    newer = rows.newerHalf(units);
    interleaved = rows.visitsPerPartition() >= LEAST_VISITS;
  }

  /**
   * Of several that fit, one with a known hash, and else the one with the fewest values: whatever
   * goes with the placing field and is finer fits too.
   */
  static Optional<Found> find(
      Rows rows, Column keys, boolean keysStay, FieldTable fields, Grid grid) {
    PlacingField search = new PlacingField(rows, keys, keysStay);
    fields.positions().forEach((position, locations) -> search.tryCells(position, locations, grid));
    search.tryCells(
        null,
        rows.all()
            .mapToObj(row -> Location.in(keys.has(row) ? keys.cell(keys.at(row)) : Cells.NONE))
            .toArray(Location[]::new),
        grid);
    fields.columns().forEach((field, column) -> search.attempt(field, null, column));
    return search.found.stream()
        .min(
            Comparator.comparing((Found each) -> !each.hashed)
                .thenComparingInt(each -> each.column.distinct())
                // Far-apart cities are told apart at many resolutions, and by their names.
                .thenComparingInt(PlacingField::rankAmongEquals));
  }

  /** A named field before a cell, and a fine cell before a coarse one. */
  private static int rankAmongEquals(Found found) {
    PlacedBy by = found.placing.placedBy();
    return by == null || by.resolution() == null ? Integer.MIN_VALUE : -by.resolution();
  }

  /** A null position is the key's own cell. */
  private void tryCells(@Nullable Position position, Location[] locations, Grid grid) {
    int given =
        Arrays.stream(locations)
            .filter(location -> location.cell() != Cells.NONE)
            .mapToInt(location -> Cells.resolution(location.cell()))
            .max()
            .orElse(position == null ? 0 : grid.maxResolution());
    int finest = position == null ? given - 1 : given;
    for (int resolution = grid.minResolution(); resolution <= finest; resolution++) {
      int at = resolution;
      Column cells =
          new Column(
              locations.length,
              row -> spelled(locations[row].counted(grid, at)),
              text -> grid.parse(new String(text, US_ASCII)));
      attempt(PlacedBy.ofCell(grid.label(), resolution), position, cells);
    }
  }

  private static byte @Nullable [] spelled(long cell) {
    return cell == Cells.NONE ? null : Cells.text(cell).getBytes(US_ASCII);
  }

  private void attempt(PlacedBy by, @Nullable Position position, Column column) {
    if (column.distinct() < 2 || column.filled() < MOSTLY * rows.size()) {
      return;
    }
    Hashes.Hash hash = Hashes.explaining(rows, column, rows.partitions()).orElse(null);
    if ((hash != null
            && Hashes.isProof(rows, rows.all().toArray(), column, hash, rows.partitions()))
        || (interleaved && predicts(column))) {
      Placing placing = Placing.by(by, hash == null ? null : hash.label()).withPosition(position);
      // A column that holds cells as text is the same as those cells, which also have a map.
      if (found.stream().noneMatch(other -> isSame(other.column, column))) {
        found.add(new Found(placing, column, hash != null));
      }
    }
  }

  private static boolean isSame(Column one, Column other) {
    return Arrays.deepEquals(one.values().toArray(), other.values().toArray());
  }

  private boolean predicts(Column column) {
    int[] partitionOf = new int[column.distinct()];
    Arrays.fill(partitionOf, -1);
    for (int row : units) {
      if (!newer[row] && column.has(row)) {
        partitionOf[column.at(row)] = rows.partition(row);
      }
    }
    int[] tested = new int[rows.partitions()];
    int offered = 0;
    int missed = 0;
    for (int row : units) {
      if (newer[row] && column.has(row)) {
        offered++;
        int predicted = partitionOf[column.at(row)];
        tested[rows.partition(row)] += predicted < 0 ? 0 : 1;
        missed += predicted < 0 || predicted == rows.partition(row) ? 0 : 1;
      }
    }
    int covered = Arrays.stream(tested).sum();
    int gain = covered - Arrays.stream(tested).max().orElse(0);
    return covered >= LEAST_COVERED * offered
        && gain >= LEAST_GAIN
        && GAINS_FOR_A_MISS * missed <= gain;
  }
}
