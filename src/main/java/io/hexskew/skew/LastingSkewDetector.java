package io.hexskew.skew;

import io.hexskew.model.Alert;
import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Rule;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.numbers.gamma.RegularizedBeta;

/** The lasting test on one basis of some blocks, oldest first. */
final class LastingSkewDetector {
  private static final double BYTES_BY_CHANCE = 1e-3;
  private static final double LARGER = 1.1;

  /** Keeps rounding from putting a load that is exactly at the limit under it. */
  private static final double TIE = 1 - 1e-12;

  private final List<LoadBlock> blocks;
  private final Basis basis;
  private final Rule rule;
  private final double ratio;

  /** By block: one partition's fair share. */
  private final double[] fairShares;

  private final long[] totals;
  private final double fairShare;

  LastingSkewDetector(List<LoadBlock> all, Basis basis, Rule rule) {
    this.basis = basis;
    this.rule = rule;
    ratio = rule.lastingRatio().doubleValue();
    blocks = all.stream().filter(block -> PartitionLoads.total(block.loads(basis)) > 0).toList();
    fairShares =
        blocks.stream()
            .map(block -> block.loads(basis))
            .mapToDouble(PartitionLoads::fairShare)
            .toArray();
    totals =
        blocks.stream().map(block -> block.loads(basis)).reduce(new long[0], PartitionLoads::sum);
    fairShare = Arrays.stream(fairShares).sum();
  }

  /**
   * The busiest partition that is hot in most of at least {@code least} blocks, and is not calm in
   * the latest.
   *
   * @param firstSeen when the first block of all began
   */
  Optional<Detection> find(int least, long firstSeen) {
    if (blocks.size() < least) {
      return Optional.empty();
    }
    int[] hot =
        IntStream.range(0, totals.length)
            .filter(p -> isHotInAll(p) && 2 * hotBlocks(p) > blocks.size())
            .filter(p -> at(blocks.size() - 1, p) > rule.calmRatio())
            .toArray();
    return Arrays.stream(basis == Basis.RECORDS ? hot : beyondChance(withLargerRecords(hot)))
        .boxed()
        .max(Comparator.comparingLong(p -> totals[p]))
        .map(p -> new Detection(Alert.Kind.LASTING, basis, p, since(p), since(p) <= firstSeen));
  }

  /**
   * The most fair shares that one partition takes both in most of the blocks and in their sum; NaN
   * with fewer than {@code least} blocks.
   */
  double ratio(int least) {
    if (blocks.size() < least) {
      return Double.NaN;
    }
    double most = 0;
    for (int p = 0; p < totals.length; p++) {
      if (multiple(p) > most) {
        most = Math.max(most, Math.min(multiple(p), inMostBlocks(p)));
      }
    }
    return most;
  }

  /** How many fair shares a partition takes of all blocks together. */
  double multiple(int partition) {
    return PartitionLoads.at(totals, partition) / Math.max(1, fairShare);
  }

  /**
   * Whether the partition is hot in the sum of the blocks. Short of a whole span it must be so by a
   * standard error, or a load just under the limit would pass it in some first few hours.
   */
  boolean isHotInAll(int partition) {
    long load = PartitionLoads.at(totals, partition);
    double margin = blocks.size() < LoadHistory.BLOCKS ? Math.sqrt((double) load) : 0;
    return load > 0
        && load - margin >= ratio * fairShare * TIE
        && PartitionLoads.beyondChance((double) load, fairShare);
  }

  /** The others' bytes only follow their records, on which the test is stricter about chance. */
  private int[] withLargerRecords(int[] partitions) {
    if (partitions.length == 0) {
      return partitions;
    }
    long[] records =
        blocks.stream().map(LoadBlock::records).reduce(new long[0], PartitionLoads::sum);
    IntToDoubleFunction sizeFactor = PartitionLoads.sizeFactors(records, totals);
    return Arrays.stream(partitions).filter(p -> sizeFactor.applyAsDouble(p) >= LARGER).toArray();
  }

  private double inMostBlocks(int partition) {
    double[] multiples =
        IntStream.range(0, blocks.size()).mapToDouble(b -> at(b, partition)).sorted().toArray();
    return multiples[(multiples.length - 1) / 2];
  }

  private long hotBlocks(int partition) {
    return IntStream.range(0, blocks.size()).filter(b -> at(b, partition) >= ratio * TIE).count();
  }

  /**
   * A few large records make some partition hot in most blocks, so bytes have no simple bound of
   * chance. How often the other partitions are hot gives one.
   */
  private int[] beyondChance(int[] partitions) {
    if (partitions.length == 0) {
      return partitions;
    }
    long all = IntStream.range(0, totals.length).mapToLong(this::hotBlocks).sum();
    return Arrays.stream(partitions).filter(p -> isBeyondChance(hotBlocks(p), all)).toArray();
  }

  /** Of {@code all} hot blocks of all partitions, one has {@code own}. */
  private boolean isBeyondChance(long own, long all) {
    double byChance = (all - own + 1.0) / ((totals.length - 1.0) * blocks.size() + 1);
    double asOften = RegularizedBeta.value(byChance, (double) own, blocks.size() - own + 1.0);
    return totals.length * asOften < BYTES_BY_CHANCE;
  }

  /** The start of the period up to now in which hot blocks outnumber calm ones by the most. */
  private long since(int partition) {
    int best = blocks.size() - 1;
    for (int b = best, lead = 0, most = 0; b >= 0; b--) {
      double multiple = at(b, partition);
      lead += multiple >= ratio ? 1 : multiple > rule.calmRatio() ? 0 : -1;
      if (lead >= most && multiple > rule.calmRatio()) {
        most = lead;
        best = b;
      }
    }
    return blocks.get(best).start();
  }

  private double at(int block, int partition) {
    return PartitionLoads.at(blocks.get(block).loads(basis), partition) / fairShares[block];
  }
}
