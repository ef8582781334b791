package io.hexskew.report;

/**
 * How much detail one topic may put into the page. The topics of a run share one allowance, which
 * comes to under 10 MB.
 *
 * @param heatValues partitions times columns
 * @param shapes in each of a topic's two maps
 * @param shares (shape, partition) pairs in each map
 * @param listed busiest cells or keys of single partitions, all partitions together, in each list
 * @param closeUps busiest cells around which each map has coasts and towns in detail
 */
record Budget(int columns, int heatValues, int shapes, int shares, int listed, int closeUps) {
  static Budget forOneOf(int topics) {
    return new Budget(
        Math.min(1_500, Math.max(100, 12_000 / topics)),
        600_000 / topics,
        12_000 / topics,
        120_000 / topics,
        3_000 / topics,
        topics == 1 ? 3 : 1);
  }

  int columnsOn(int partitions) {
    return Math.max(24, Math.min(columns, heatValues / partitions));
  }
}
