package io.hexskew.skew;

import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Notice;
import io.hexskew.model.Rule;
import io.hexskew.model.Tumbling;
import java.time.Duration;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A topic's recent load in blocks, and what the lasting test makes of it. A block is a 24th of the
 * lasting span, so an hour by default, or as many of those as it takes to reach {@code min-events}.
 *
 * @param blocks the latest, oldest first
 * @param longBlocks by six blocks, for bytes, since a few large records can carry most of a day's
 *     bytes and yet be missing from most of its hours. The last may be unfinished
 * @param open the windows since the last block
 * @param firstSeen the start of the first block of all
 * @param held what the lasting test has found, until it ends
 * @param heldOnLongBlocks it was found on those, and ends on them
 */
public record LoadHistory(
    List<LoadBlock> blocks,
    List<LoadBlock> longBlocks,
    @Nullable LoadBlock open,
    long firstSeen,
    @Nullable Detection held,
    boolean heldOnLongBlocks) {
  public static final LoadHistory NONE =
      new LoadHistory(List.of(), List.of(), null, Long.MAX_VALUE, null, false);

  static final int BLOCKS = 24;

  private static final int LEAST_BLOCKS = 8;
  private static final int CALM_BLOCKS = 6;
  private static final int BLOCKS_IN_A_LONG_ONE = 6;
  private static final int LONG_BLOCKS = 12;
  private static final int CALM_LONG_BLOCKS = 4;

  /** So many of the busiest blocks may be a burst, and do not set the ordinary peak. */
  private static final int BURST_BLOCKS = 3;

  /** After so many lasting spans without a block, what came before says nothing of the present. */
  private static final int FORGOTTEN_AFTER = 4;

  private static final long HOUR = Duration.ofHours(1).toMillis();

  /** The history that offset look-ups suggest, for windows of {@code window} milliseconds. */
  static LoadHistory learned(Notice.PastDay day, long window, Rule rule) {
    LoadHistory history = NONE;
    if (blockLength(rule) < HOUR) {
      return history;
    }
    for (int hour = 0; hour < day.counts().length; hour++) {
      long start = day.from() + hour * HOUR;
      long[] counts = day.counts()[hour];
      double peak = LoadBlock.Peak.of(counts, new long[0]).records() * window / HOUR;
      history =
          history.after(
              new LoadBlock(
                  start, start + HOUR, counts, new long[0], new LoadBlock.Peak(peak, 0), 1, true),
              rule);
    }
    return history.withOpen(null);
  }

  /** The history after one more whole window. */
  LoadHistory after(LoadBlock window, Rule rule) {
    // The empty windows of a long pause are skipped, so it may show only at its end.
    if (open != null && isForgotten(window.start() - open.start(), rule)) {
      return forgotten().after(window, rule);
    }
    boolean comparable = open != null && open.records().length == window.records().length;
    LoadBlock block = open != null && comparable ? open.plus(window) : window;
    long events = PartitionLoads.total(block.records());
    if (events == 0 && blocks.isEmpty()) {
      return withOpen(null);
    }
    if (events < rule.minEventsOn(block.records().length)) {
      return waiting(block, rule);
    }
    if (new Tumbling(blockLength(rule)).end(window.start()) <= window.end()) {
      return closed(block, rule);
    }
    boolean unconfirmed = held == null && blocks.stream().anyMatch(LoadBlock::learned);
    return unconfirmed ? withOpen(block).tested(LEAST_BLOCKS, rule) : withOpen(block);
  }

  /** The history after a window that cannot be judged, which is no sign of a quiet topic either. */
  LoadHistory afterIncomplete(long length) {
    return open == null
        ? this
        : withOpen(
            new LoadBlock(
                open.start() + length,
                open.end() + length,
                open.records(),
                open.bytes(),
                open.peak(),
                open.parts(),
                open.learned()));
  }

  /**
   * Whether the lasting test needs only more history to hold, on a partition that is not calm in
   * the window with these counts.
   */
  boolean isEmerging(long[] counts, Rule rule) {
    if (blocks.isEmpty() || blocks.size() >= LEAST_BLOCKS) {
      return false;
    }
    return new LastingSkewDetector(blocks, Basis.RECORDS, rule)
        .find(1, firstSeen)
        .filter(found -> PartitionLoads.multiple(counts, found.partition()) > rule.calmRatio())
        .isPresent();
  }

  /** See {@link WindowEvaluator#lastingRatio}. */
  double lastingRatio(Basis basis, Rule rule) {
    double hourly = new LastingSkewDetector(blocks, basis, rule).ratio(LEAST_BLOCKS);
    double longer = new LastingSkewDetector(wholeLongBlocks(), basis, rule).ratio(LEAST_BLOCKS);
    return longer > hourly ? longer : hourly;
  }

  /** The fair share of a window at the topic's ordinary peak. */
  LoadBlock.Peak ordinaryPeak() {
    return new LoadBlock.Peak(ordinary(LoadBlock.Peak::records), ordinary(LoadBlock.Peak::bytes));
  }

  private double ordinary(ToDoubleFunction<LoadBlock.Peak> figure) {
    double[] peaks = blocks.stream().map(LoadBlock::peak).mapToDouble(figure).sorted().toArray();
    return peaks.length == 0
        ? 0
        : peaks[peaks.length - 1 - Math.min(BURST_BLOCKS, peaks.length / 2)];
  }

  /** A pause ends what is held once it passes the quiet timeout and is unusual for the topic. */
  private LoadHistory waiting(LoadBlock block, Rule rule) {
    long waited = block.end() - block.start();
    long usual = blocks.stream().mapToLong(b -> b.end() - b.start()).max().orElse(0);
    long timeout = rule.quietTimeout().toMillis();
    if (isForgotten(waited, rule)) {
      return forgotten();
    }
    boolean quiet = waited >= Math.max(timeout, 2 * usual);
    return quiet
        ? new LoadHistory(blocks, longBlocks, block, firstSeen, null, false)
        : withOpen(block);
  }

  private static boolean isForgotten(long pause, Rule rule) {
    return pause
        >= Math.max(
            rule.quietTimeout().toMillis(), FORGOTTEN_AFTER * rule.lastingSpan().toMillis());
  }

  private LoadHistory forgotten() {
    return new LoadHistory(List.of(), List.of(), null, firstSeen, null, false);
  }

  private LoadHistory closed(LoadBlock block, Rule rule) {
    LoadHistory next =
        new LoadHistory(
            latest(append(blocks, block), BLOCKS),
            block.bytes().length == 0 ? longBlocks : withLong(block.asPart()),
            null,
            Math.min(firstSeen, block.start()),
            held,
            heldOnLongBlocks);
    if (held == null) {
      return next.tested(LEAST_BLOCKS, rule);
    }
    Detection found = held;
    List<LoadBlock> lately =
        heldOnLongBlocks
            ? latest(next.wholeLongBlocks(), CALM_LONG_BLOCKS)
            : latest(next.blocks, CALM_BLOCKS);
    if (lately.stream()
        .anyMatch(b -> b.multiple(found.basis(), found.partition()) > rule.calmRatio())) {
      return next.tested(LEAST_BLOCKS, rule);
    }
    // Older blocks would find the same skew again. If the load has only moved, these show where to.
    return new LoadHistory(
            latest(next.blocks, CALM_BLOCKS), List.of(), null, firstSeen, null, false)
        .tested(CALM_BLOCKS, rule);
  }

  /** Keeps what is held, or takes the first that is found, unless a later one is far worse. */
  private LoadHistory tested(int least, Rule rule) {
    LastingSkewDetector records = new LastingSkewDetector(blocks, Basis.RECORDS, rule);
    LastingSkewDetector bytes = new LastingSkewDetector(blocks, Basis.BYTES, rule);
    LastingSkewDetector longBytes = new LastingSkewDetector(wholeLongBlocks(), Basis.BYTES, rule);
    Detection worst = held;
    LastingSkewDetector on =
        heldOnLongBlocks
            ? longBytes
            : held != null && held.basis() == Basis.BYTES ? bytes : records;
    for (LastingSkewDetector test : List.of(records, bytes, longBytes)) {
      Detection found = test.find(test == longBytes ? LEAST_BLOCKS : least, firstSeen).orElse(null);
      if (found != null
          && (test != records || isConfirmed(found, rule))
          && (worst == null
              || test.multiple(found.partition())
                  > CauseEvidence.DISPLACES * on.multiple(worst.partition()))) {
        worst = found;
        on = test;
      }
    }
    return new LoadHistory(blocks, longBlocks, open, firstSeen, worst, on == longBytes);
  }

  /** Markers and wrong clocks distort look-ups, so k counted windows or more must say the same. */
  private boolean isConfirmed(Detection finding, Rule rule) {
    if (blocks.stream().noneMatch(LoadBlock::learned)) {
      return true;
    }
    List<LoadBlock> counted =
        Stream.concat(blocks.stream(), Stream.ofNullable(open)).filter(b -> !b.learned()).toList();
    return counted.stream().mapToInt(LoadBlock::parts).sum() >= rule.consecutive()
        && new LastingSkewDetector(counted, Basis.RECORDS, rule).isHotInAll(finding.partition());
  }

  private List<LoadBlock> withLong(LoadBlock block) {
    int whole = wholeLongBlocks().size();
    return whole == longBlocks.size()
        ? append(latest(longBlocks, LONG_BLOCKS), block)
        : append(longBlocks.subList(0, whole), longBlocks.get(whole).plus(block));
  }

  private List<LoadBlock> wholeLongBlocks() {
    return longBlocks.stream().filter(block -> block.parts() == BLOCKS_IN_A_LONG_ONE).toList();
  }

  private LoadHistory withOpen(@Nullable LoadBlock block) {
    return new LoadHistory(blocks, longBlocks, block, firstSeen, held, heldOnLongBlocks);
  }

  static long blockLength(Rule rule) {
    return rule.lastingSpan().toMillis() / BLOCKS;
  }

  private static List<LoadBlock> append(List<LoadBlock> blocks, LoadBlock block) {
    return Stream.concat(blocks.stream(), Stream.of(block)).toList();
  }

  private static List<LoadBlock> latest(List<LoadBlock> blocks, int most) {
    return List.copyOf(blocks.subList(Math.max(0, blocks.size() - most), blocks.size()));
  }
}
