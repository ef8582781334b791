package io.hexskew.report;

/**
 * How much detail one topic may put into the page. The topics of a run share one allowance, which
 * comes to under 10 MB.
 *
 * @param heatValues partitions times columns
 * @param hexagons in each of a topic's two maps
 * @param shares (hexagon, partition) pairs in each map
 * @param namedCells busiest cells of single partitions, all partitions together, in each map
 */
record Budget(int columns, int heatValues, int hexagons, int shares, int namedCells) {
  static Budget forOneOf(int topics) {
    return new Budget(
        Math.min(1_500, Math.max(100, 12_000 / topics)),
        600_000 / topics,
        12_000 / topics,
        120_000 / topics,
        3_000 / topics);
  }

  int columnsOn(int partitions) {
    return Math.max(24, Math.min(columns, heatValues / partitions));
  }
}
