package io.hexskew.count;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Tells which timestamps in an offset range of a partition are true. Offsets are in order of
 * arrival, so the true ones never go back by more than the grace. Of all the ways to pick such
 * timestamps, the one with the most evidence wins, and the others are out of order, whether ahead
 * or behind.
 *
 * <p>Nothing can contradict a wrong timestamp at the range's end, so only its earlier part is
 * certain.
 */
public final class ArrivalOrder {
  /** So many records outvote a wrong clock among the first of them. */
  public static final int ENOUGH_TO_DATE = 9;

  /** A timestamp this far behind its neighbours' comes from a clock that was never set. */
  public static final Duration NEVER_SET = Duration.ofDays(3650);

  /** Keeps steady traffic that is too dense to span much time from counting as one burst. */
  private static final int LONGEST_RUN = 64;

  /** The records [from, to), which agree on the time. */
  public static final class Run {
    private final int from;
    private int to;
    private long earliest;
    private long latest;
    private boolean trusted;

    /** The best choice that ends with this run. */
    private double evidence;

    private @Nullable Run previous;

    private Run(int from) {
      this.from = from;
    }

    public int from() {
      return from;
    }

    public int to() {
      return to;
    }

    public long earliest() {
      return earliest;
    }

    public boolean trusted() {
      return trusted;
    }

    /**
     * A burst from one phone says less about the time than as many records that came one by one.
     */
    private double weight() {
      return Math.sqrt(to - from);
    }
  }

  private ArrivalOrder() {}

  /**
   * Splits the first {@code size} timestamps into runs, and marks the true ones.
   *
   * @param notBefore no true timestamp is earlier
   * @param notAfter nor later
   */
  public static List<Run> of(
      long[] timestamps, int size, long notBefore, long notAfter, Tolerance tolerance) {
    List<Run> runs = runs(timestamps, size, tolerance.agreement());
    List<Run> possible = new ArrayList<>(runs.size());
    boolean ordered = true;
    for (Run run : runs) {
      if (run.earliest != Timestamps.NONE && run.latest >= notBefore && run.earliest <= notAfter) {
        ordered &=
            possible.isEmpty()
                || run.latest >= possible.get(possible.size() - 1).earliest - tolerance.behind();
        possible.add(run);
      }
    }
    if (ordered) {
      possible.forEach(run -> run.trusted = true);
    } else {
      trustTheBestChoice(possible, tolerance.behind());
    }
    return runs;
  }

  /** When the first of these records arrived, or {@link Timestamps#NONE} where none can tell. */
  public static long firstArrival(long[] timestamps, Tolerance tolerance) {
    long median =
        Arrays.stream(timestamps).sorted().skip(timestamps.length / 2).findFirst().orElse(0);
    return of(
            timestamps, timestamps.length, median - NEVER_SET.toMillis(), Long.MAX_VALUE, tolerance)
        .stream()
        .filter(Run::trusted)
        .mapToLong(Run::earliest)
        .findFirst()
        .orElse(Timestamps.NONE);
  }

  private static List<Run> runs(long[] timestamps, int size, long agreement) {
    List<Run> runs = new ArrayList<>();
    for (int i = 0; i < size; ) {
      Run run = new Run(i);
      long first = timestamps[i];
      long earliest = first;
      long latest = first;
      for (int end = Math.min(size, i + LONGEST_RUN);
          i < end && Math.abs(timestamps[i] - first) <= agreement;
          i++) {
        earliest = Math.min(earliest, timestamps[i]);
        latest = Math.max(latest, timestamps[i]);
      }
      run.to = i;
      run.earliest = earliest;
      run.latest = latest;
      runs.add(run);
    }
    return runs;
  }

  /** The heaviest increasing subsequence, in O(n log n). */
  private static void trustTheBestChoice(List<Run> runs, long grace) {
    // By the time at which a choice ends. A later one is kept only while it has more evidence.
    NavigableMap<Long, Run> choices = new TreeMap<>();
    for (Run run : runs) {
      run.previous = best(choices, run.latest + grace);
      run.evidence = run.weight() + (run.previous == null ? 0 : run.previous.evidence);
      Run other = best(choices, run.earliest);
      if (other == null || other.evidence < run.evidence) {
        choices.put(run.earliest, run);
        for (Map.Entry<Long, Run> later = choices.higherEntry(run.earliest);
            later != null && later.getValue().evidence <= run.evidence;
            later = choices.higherEntry(run.earliest)) {
          choices.remove(later.getKey());
        }
      }
    }
    for (Run run = best(choices, Long.MAX_VALUE); run != null; run = run.previous) {
      run.trusted = true;
    }
  }

  private static @Nullable Run best(NavigableMap<Long, Run> choices, long endingBy) {
    Map.Entry<Long, Run> found = choices.floorEntry(endingBy);
    return found == null ? null : found.getValue();
  }
}
