package io.hexskew.count;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Estimates one window's keys, cells and bytes, and spends its reading where that decides
 * something: one stretch of each partition of a calm window, more of a skewed one, and still more
 * while its busiest key or its cause is in doubt.
 */
public final class WindowSample implements WindowReading {
  /** The stretches of a skewed window, which its partitions get by their shares. */
  private static final int STRETCHES_IF_SKEWED = 32;

  private static final int STRETCHES_IF_CALM = 6;
  private static final int STRETCHES_IF_HOTTEST = 8;
  private static final int STRETCHES_IF_STRAYS = 4;

  /** Beyond one for each partition, a window gets no more stretches than this. */
  private static final int MOST_STRETCHES = 192;

  /** The standard error to reach for the busiest key's share of the window. */
  private static final double ERROR_IF_SKEWED = 0.005;

  private static final double ERROR_IF_CALM = 0.012;

  /** The standard error to reach for a count with markers, in fair shares. */
  private static final double COUNT_ERROR = 0.05;

  /** Records that are so many times the mean size may be what makes a partition hot. */
  private static final double LARGER = 1.2;

  /**
   * What a sample must know of how its window will be judged.
   *
   * @param hotRatio the fair shares from which a partition may come to matter
   * @param stray whether a timestamp is too far from the window to be believed
   */
  public record Judging(
      double hotRatio,
      Predicate<long[]> breaches,
      Predicate<WindowSummary> causeInDoubt,
      int topKeys,
      LongPredicate stray) {}

  private final WindowOffsets offsets;
  private final Judging judging;
  private final List<PartitionSample> samples;
  private final SmallWindows small;
  private int passes;
  private int doubts;
  private @Nullable List<PartialCounts> counts;

  public WindowSample(WindowOffsets offsets, Judging judging) {
    this.offsets = offsets;
    this.judging = judging;
    samples = offsets.samples();
    small = new SmallWindows(offsets.partitions());
  }

  @Override
  public List<SampledStretch> next() {
    List<SampledStretch> next = plan();
    passes++;
    counts = next.isEmpty() ? counts : null;
    return next;
  }

  @Override
  public List<PartialCounts> counts() {
    if (counts == null) {
      counts = count();
    }
    return counts;
  }

  @Override
  public boolean foundMarkers() {
    return sum(PartitionSample::markers) > 0;
  }

  /** See {@link SmallWindows#size}. */
  public double size() {
    return small.size(offsets.total(), sum(PartitionSample::bytes));
  }

  /** About how many of a partition's records have such a timestamp. */
  public double stamped(int partition, LongPredicate test) {
    return sum(sample -> sample.partition() == partition ? sample.stamped(test) : 0);
  }

  private List<SampledStretch> plan() {
    List<SampledStretch> next = new ArrayList<>();
    if (passes == 0) {
      samples.forEach(sample -> next.addAll(sample.extendTo(1)));
    } else if (size() <= 1) {
      samples.forEach(sample -> next.addAll(sample.extendToAll()));
    } else {
      Loads loads = new Loads();
      extend(loads::wanted, next);
      if (next.isEmpty() && loads.skewed && allowance() > 0 && isCauseInDoubt()) {
        doubts++;
        extend(loads::wantedInDoubt, next);
      }
    }
    return next;
  }

  /** Where the allowance does not reach, every partition gets the same part of what it wants. */
  private void extend(ToDoubleFunction<PartitionSample> wanted, List<SampledStretch> next) {
    double[] more =
        samples.stream()
            .mapToDouble(s -> s.isWhole() ? 0 : Math.ceil(wanted.applyAsDouble(s)) - s.stretches())
            .map(stretches -> Math.max(0, stretches))
            .toArray();
    double all = Arrays.stream(more).sum();
    double part = Math.min(1, allowance() / Math.max(1, all));
    for (int i = 0; i < more.length; i++) {
      PartitionSample sample = samples.get(i);
      next.addAll(sample.extendTo(sample.stretches() + (long) (part * more[i])));
    }
  }

  private double allowance() {
    return MOST_STRETCHES + samples.size() - sum(PartitionSample::stretches);
  }

  private boolean isCauseInDoubt() {
    return counts().stream()
        .map(bucket -> WindowSummary.of(bucket, judging.topKeys()))
        .reduce((some, more) -> some.plus(more, judging.topKeys()))
        .filter(judging.causeInDoubt())
        .isPresent();
  }

  private List<PartialCounts> count() {
    // Distinct keys cannot be scaled up, but at one rate on all partitions they can be compared.
    double commonRate =
        samples.stream()
            .filter(sample -> sample.events() > 0)
            .mapToDouble(PartitionSample::rate)
            .min()
            .orElse(0);
    double sizeVariance =
        PartitionSample.varianceOf(
            samples.stream()
                .filter(sample -> sample.stretches() == 1)
                .mapToDouble(PartitionSample::bytesAnOffset)
                .toArray());
    LocalAggregator scaled = new LocalAggregator();
    for (PartitionSample sample : samples) {
      LocalAggregator.Slot slot = scaled.slot(offsets.window(), sample.partition());
      sample.countInto(slot, judging.stray());
      slot.add(sample.stats(commonRate, sizeVariance));
    }
    return scaled.drain();
  }

  private double sum(ToDoubleFunction<PartitionSample> figure) {
    return samples.stream().mapToDouble(figure).sum();
  }

  /** The window as the sample shows it so far, and how many stretches that calls for. */
  private final class Loads {
    final double events = Math.max(1, sum(PartitionSample::events));
    final double bytes = Math.max(1, sum(PartitionSample::bytes));
    final double topKey =
        samples.stream().mapToDouble(s -> share(s) * s.mix().topShare()).max().orElse(0);
    final PartitionSample busiest = most(PartitionSample::events);
    final PartitionSample heaviest = most(PartitionSample::bytes);
    final boolean skewed = samples.stream().anyMatch(this::isHot) || breaches();

    double wanted(PartitionSample sample) {
      double wanted = (skewed ? STRETCHES_IF_SKEWED : STRETCHES_IF_CALM) * share(sample);
      if (skewed && isHottest(sample)) {
        wanted = Math.max(wanted, STRETCHES_IF_HOTTEST);
      } else if (hasLargeRecords(sample) || sample.markers() > 0) {
        wanted = Math.max(wanted, MarkerCheck.STRETCHES_WITH_MARKERS);
      }
      if (sample.stretches() < STRETCHES_IF_STRAYS
          && 10 * sample.stamped(judging.stray()) > sample.events()) {
        wanted = Math.max(wanted, STRETCHES_IF_STRAYS);
      }
      boolean met = sample.stretches() >= wanted;
      return met && isImprecise(sample) ? 2.0 * sample.stretches() : wanted;
    }

    /** The hot partitions decide most causes, and all of them together the last two. */
    double wantedInDoubt(PartitionSample sample) {
      return isHot(sample) || isHottest(sample)
          ? 2.0 * sample.stretches()
          : STRETCHES_IF_SKEWED * share(sample) * Math.pow(2, doubts - 1);
    }

    private boolean isImprecise(PartitionSample sample) {
      double error = share(sample) * sample.mix().topShareError();
      boolean mayLead = share(sample) * sample.mix().topShare() + 2 * error >= topKey;
      return (mayLead && error > (skewed ? ERROR_IF_SKEWED : ERROR_IF_CALM))
          || Math.sqrt(sample.eventsVariance()) > COUNT_ERROR * events / offsets.partitions();
    }

    private boolean isHottest(PartitionSample sample) {
      return sample.equals(busiest) || (sample.equals(heaviest) && hasLargeRecords(sample));
    }

    private boolean isHot(PartitionSample sample) {
      return share(sample) * offsets.partitions() >= judging.hotRatio() || hasLargeRecords(sample);
    }

    private boolean hasLargeRecords(PartitionSample sample) {
      double ofBytes = sample.bytes() / bytes;
      return ofBytes * offsets.partitions() >= judging.hotRatio()
          && ofBytes >= LARGER * share(sample);
    }

    private boolean breaches() {
      long[] counts = samples.stream().mapToLong(PartitionSample::events).toArray();
      return judging.breaches().test(Arrays.copyOf(counts, offsets.partitions()));
    }

    private double share(PartitionSample sample) {
      return sample.events() / events;
    }

    private PartitionSample most(ToDoubleFunction<PartitionSample> figure) {
      return samples.stream().max(Comparator.comparingDouble(figure)).orElseThrow();
    }
  }
}
