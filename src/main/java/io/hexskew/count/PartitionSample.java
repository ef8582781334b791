package io.hexskew.count;

import io.hexskew.key.grid.Cells;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongPredicate;
import java.util.function.ToDoubleFunction;

/**
 * The sample of one partition's offsets in one window. They are cut into equal stretches, of which
 * each is as likely to be read as any other, so the estimates hold however records were batched.
 */
final class PartitionSample {
  /** A stretch of larger records than this is shorter. */
  private static final int BYTES_AN_OFFSET = 256;

  /** Steps of this part of the window leave no large gap, however many are taken. */
  private static final double GOLDEN_SECTION = 0.6180339887;

  private final int partition;
  private final long from;
  private final long offsets;
  private final int length;
  private final double start;
  private final List<SampledStretch> stretches = new ArrayList<>();
  private KeyMix mix = new KeyMix();
  private int mixed;
  private long available;

  PartitionSample(int partition, long from, long to, int length, long seed) {
    this.partition = partition;
    this.from = from;
    this.offsets = to - from;
    this.length = length;
    start = new SplittableRandom(seed).nextDouble();
    available = Math.max(1, Math.round((double) offsets / length));
  }

  int partition() {
    return partition;
  }

  int stretches() {
    return stretches.size();
  }

  /** Adds stretches to be read until there are so many, or all. Returns the new ones. */
  List<SampledStretch> extendTo(long wanted) {
    if (!stretches.isEmpty() && stretches.get(0).endedEarly()) {
      available = Math.max(available, offsets / stretches.get(0).offsets());
    }
    int before = stretches.size();
    for (long i = before, step = step(); i < Math.min(wanted, available); i++) {
      long index = ((long) (start * available) + i * step) % available;
      stretches.add(
          new SampledStretch(
              partition, startOf(index), startOf(index + 1), (long) length * BYTES_AN_OFFSET));
    }
    return List.copyOf(stretches.subList(before, stretches.size()));
  }

  /** Replaces the sample by one stretch of all offsets, unless all have been read. */
  List<SampledStretch> extendToAll() {
    if (isWhole()) {
      return List.of();
    }
    stretches.clear();
    mix = new KeyMix();
    mixed = 0;
    available = 1;
    stretches.add(new SampledStretch(partition, from, from + offsets, Long.MAX_VALUE));
    return List.copyOf(stretches);
  }

  boolean isWhole() {
    return unreadShare() == 0;
  }

  /** The records among the offsets. Until a stretch has been read, all count. */
  long events() {
    return stretches.isEmpty() ? offsets : Math.round(total(s -> s.records().size()));
  }

  long markers() {
    return offsets - events();
  }

  double eventsVariance() {
    return variance(SampledStretch::density);
  }

  double bytes() {
    return total(SampledStretch::bytes);
  }

  /** The share of the offsets that gave a record. */
  double rate() {
    return (double) records() / Math.max(1, events());
  }

  KeyMix mix() {
    for (; mixed < stretches.size(); mixed++) {
      mix.add(stretches.get(mixed).records());
    }
    return mix;
  }

  /** About how many records have such a timestamp. */
  double stamped(LongPredicate test) {
    return total(
        stretch -> {
          int found = 0;
          for (int i = 0; i < stretch.records().size(); i++) {
            found += test.test(stretch.records().timestamp(i)) ? 1 : 0;
          }
          return found;
        });
  }

  /** Counts each record for all that it stands for, in whole numbers that add up to the events. */
  void countInto(LocalAggregator.Slot slot, LongPredicate late) {
    long events = events();
    long left = records();
    double due = 0;
    long counted = 0;
    for (SampledStretch stretch : stretches) {
      double weight = weight(stretch);
      for (int i = 0; i < stretch.records().size(); i++) {
        due += weight;
        long upTo = --left == 0 ? events : Math.min(events, Math.round(due));
        if (upTo > counted) {
          stretch
              .records()
              .count(i, upTo - counted, late.test(stretch.records().timestamp(i)), slot);
        }
        counted = upTo;
      }
    }
  }

  /**
   * @param commonRate the {@link #rate} at which to count distinct keys
   * @param sizeVariance of the bytes an offset between stretches, for where one cannot tell
   */
  SampleStats stats(double commonRate, double sizeVariance) {
    double events = events();
    return new SampleStats(
        events(),
        0,
        0,
        records(),
        stretches.size(),
        markers(),
        keysAmongFirst(Math.round(commonRate * events)),
        Math.round(events * unreadShare() * mix().unseenShare()),
        events * events * unreadShare() / mix().effectiveRecords(),
        eventsVariance(),
        stretches.size() > 1
            ? variance(stretch -> (double) stretch.bytes() / stretch.offsets())
            : (double) offsets * offsets * unreadShare() * sizeVariance);
  }

  double bytesAnOffset() {
    return bytes() / offsets;
  }

  private long records() {
    return stretches.stream().mapToLong(stretch -> stretch.records().size()).sum();
  }

  /** Stretches that ended early may overlap later ones, so they never add up to the whole. */
  private double unreadShare() {
    return stretches.stream().anyMatch(SampledStretch::endedEarly)
        ? 1
        : 1 - (double) stretches.stream().mapToLong(SampledStretch::offsets).sum() / offsets;
  }

  private double weight(SampledStretch stretch) {
    return stretches.size() == available && isWhole()
        ? 1
        : (double) offsets / stretches.size() / stretch.offsets();
  }

  private double total(ToDoubleFunction<SampledStretch> figure) {
    return stretches.stream().mapToDouble(s -> weight(s) * figure.applyAsDouble(s)).sum();
  }

  /** Of the total of a figure that each stretch gives for one offset. */
  private double variance(ToDoubleFunction<SampledStretch> figure) {
    int n = stretches.size();
    double between = varianceOf(stretches.stream().mapToDouble(figure).toArray());
    // A few stretches agree by chance too often. This widens about as Student's t does.
    return n < 2 ? 0 : Math.max(1, 5.0 / (n - 1)) * offsets * offsets * unreadShare() * between / n;
  }

  static double varianceOf(double[] values) {
    double sum = 0;
    double squares = 0;
    for (double value : values) {
      sum += value - values[0];
      squares += (value - values[0]) * (value - values[0]);
    }
    int n = values.length;
    return n < 2 ? 0 : Math.max(0, squares - sum * sum / n) / (n - 1);
  }

  private long keysAmongFirst(long records) {
    LongSet keys = new LongOpenHashSet();
    long left = records;
    for (SampledStretch stretch : stretches) {
      for (int i = 0; i < stretch.records().size() && left > 0; i++, left--) {
        keys.add(stretch.records().id(i));
      }
    }
    keys.remove(Cells.NONE);
    return keys.size();
  }

  private long startOf(long index) {
    return from + (index == available ? offsets : (long) ((double) offsets * index / available));
  }

  /** It shares no factor with the number of stretches, so none comes twice. */
  private long step() {
    long step = Math.max(1, Math.round(available * GOLDEN_SECTION));
    while (!BigInteger.valueOf(step).gcd(BigInteger.valueOf(available)).equals(BigInteger.ONE)) {
      step++;
    }
    return step;
  }
}
