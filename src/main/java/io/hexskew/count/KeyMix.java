package io.hexskew.count;

import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Comparator;
import java.util.List;

/**
 * How keys vary within and between the stretches of one partition's sample. A batch comes from one
 * producer and one moment, so a stretch is worth anything from one independent record to all of its
 * records, and only the comparison of stretches tells which.
 */
final class KeyMix {
  /**
   * Variance between stretches that is assumed besides what was seen. Few stretches can agree by
   * chance, and a burst can lie between them.
   */
  private static final double UNSEEN_VARIANCE = 0.15;

  /** One key may come in bursts while the others mix well. */
  private static final int KEYS_CHECKED_ALONE = 3;

  /** A stretch with no other to compare it to is worth no more independent records than this. */
  private static final int WORTH_OF_ONE_STRETCH = 4;

  private static final int STRETCHES_FOR_A_VARIANCE = 4;

  private static final class Key {
    /** Its share of each stretch, summed; and their squares. */
    double shares;

    double squares;
    int runs;
  }

  private final Long2ObjectMap<Key> keys = new Long2ObjectOpenHashMap<>();
  private int stretches;
  private long records;
  private long runs;

  void add(RecordBuffer stretch) {
    Long2IntMap counts = new Long2IntOpenHashMap();
    for (int i = 0; i < stretch.size(); i++) {
      counts.mergeInt(stretch.id(i), 1, Integer::sum);
      if (i == 0 || stretch.id(i) != stretch.id(i - 1)) {
        keys.computeIfAbsent(stretch.id(i), unused -> new Key()).runs++;
        runs++;
      }
    }
    for (Long2IntMap.Entry count : counts.long2IntEntrySet()) {
      Key key = keys.get(count.getLongKey());
      double share = (double) count.getIntValue() / stretch.size();
      key.shares += share;
      key.squares += share * share;
    }
    stretches += stretch.size() > 0 ? 1 : 0;
    records += stretch.size();
  }

  /** How many independent records would tell as much about a key's share. */
  double effectiveRecords() {
    if (stretches < 2) {
      return Math.max(1, Math.min(runs, WORTH_OF_ONE_STRETCH));
    }
    double between = 0;
    double diversity = 1;
    for (Key key : keys.values()) {
      between += squaredDeviations(key);
      diversity -= share(key) * share(key);
    }
    double correlation =
        (between + UNSEEN_VARIANCE) / ((stretches - 1) * diversity + UNSEEN_VARIANCE);
    for (Key key : busiest(KEYS_CHECKED_ALONE)) {
      double most = (stretches - 1) * share(key) * (1 - share(key));
      correlation = Math.max(correlation, most > 0 ? squaredDeviations(key) / most : 1);
    }
    return Math.min((double) records, stretches / Math.min(1, correlation));
  }

  double topShare() {
    return busiest(1).stream().mapToDouble(this::share).sum();
  }

  /** The likely error of {@link #topShare}, which is less than its interval must allow for. */
  double topShareError() {
    if (stretches == 0) {
      return 0;
    }
    Key top = busiest(1).get(0);
    double seen = stretches < 2 ? 0 : squaredDeviations(top) / (stretches - 1) / stretches;
    if (stretches >= STRETCHES_FOR_A_VARIANCE && runs >= 2L * stretches) {
      return Math.sqrt(seen);
    }
    double smoothed = (share(top) * runs + 1) / (runs + 2);
    return Math.sqrt(Math.max(seen, smoothed * (1 - smoothed) / runs));
  }

  /** Good and Turing's estimate: keys that were missed weigh as much as those met only once. */
  double unseenShare() {
    return keys.values().stream().filter(key -> key.runs == 1).mapToDouble(this::share).sum();
  }

  private double share(Key key) {
    return key.shares / stretches;
  }

  private double squaredDeviations(Key key) {
    return Math.max(0, key.squares - key.shares * share(key));
  }

  private List<Key> busiest(int most) {
    return keys.values().stream()
        .sorted(Comparator.comparingDouble(key -> -key.shares))
        .limit(most)
        .toList();
  }
}
