package io.hexskew.count;

import io.hexskew.key.Location;
import io.hexskew.key.grid.Cells;
import org.jspecify.annotations.Nullable;

/**
 * What a record's value adds to its key.
 *
 * @param place its cell, unless the key holds one; {@link Cells#NONE} then or where it has none
 * @param finer its finest known cell, or {@link Cells#NONE}
 * @param weight how many records that finer cell stands for
 */
public record ValueFacts(long place, long finer, int weight, KeyTrials.@Nullable Outcome tried) {
  /** At most one of {@code keyCell} and {@code place} is a cell. Weight 0 asks for no finer one. */
  public static ValueFacts of(
      long keyCell, long place, Location location, int weight, KeyTrials.@Nullable Outcome tried) {
    long counted = keyCell == Cells.NONE ? place : keyCell;
    long finer = weight == 0 || counted == Cells.NONE ? Cells.NONE : location.finest(counted);
    return new ValueFacts(place, finer, weight, tried);
  }

  /** The weight of a record in a sample of one in so many, by a number that is its own. */
  public static int weight(long identity, int oneIn) {
    return (((identity * 0x9E3779B97F4A7C15L) >>> 32) * oneIn) >>> 32 == 0 ? oneIn : 0;
  }
}
