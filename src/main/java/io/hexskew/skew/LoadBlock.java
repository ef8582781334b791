package io.hexskew.skew;

import io.hexskew.model.Alert;

/**
 * Some consecutive windows, summed by partition.
 *
 * @param bytes empty where sizes are not known
 * @param peak the largest fair share that one of its windows had
 * @param parts how many windows or shorter blocks it sums
 * @param learned it comes from offset look-ups, and was not counted
 */
public record LoadBlock(
    long start, long end, long[] records, long[] bytes, Peak peak, int parts, boolean learned) {

  /** One window's mean load on a partition. The busiest is left out, as it may be the problem. */
  public record Peak(double records, double bytes) {
    static final Peak NONE = new Peak(0, 0);

    static Peak of(long[] records, long[] bytes) {
      return new Peak(ofOthers(records), ofOthers(bytes));
    }

    private static double ofOthers(long[] loads) {
      long most = PartitionLoads.most(loads);
      return (double) (PartitionLoads.total(loads) - most) / Math.max(1, loads.length - 1);
    }
  }

  static LoadBlock of(long start, long end, long[] records, long[] bytes) {
    return new LoadBlock(start, end, records, bytes, Peak.of(records, bytes), 1, false);
  }

  LoadBlock plus(LoadBlock next) {
    return new LoadBlock(
        start,
        next.end,
        PartitionLoads.sum(records, next.records),
        PartitionLoads.sum(bytes, next.bytes),
        new Peak(Math.max(peak.records, next.peak.records), Math.max(peak.bytes, next.peak.bytes)),
        parts + next.parts,
        learned);
  }

  /** The same load as one part of a longer block. */
  LoadBlock asPart() {
    return new LoadBlock(start, end, records, bytes, Peak.NONE, 1, learned);
  }

  long[] loads(Alert.Basis basis) {
    return basis == Alert.Basis.BYTES ? bytes : records;
  }

  /** How many fair shares a partition takes. */
  double multiple(Alert.Basis basis, int partition) {
    return PartitionLoads.multiple(loads(basis), partition);
  }
}
