package io.hexskew.testing;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Numbers each producer's records of each key, and checks the order in which they are processed.
 */
public final class KeyOrder {
  private final Map<String, Integer> sent = new HashMap<>();
  private final Map<String, BitSet> processed = new HashMap<>();
  private long overtaken;

  /** The value for the producer's next record of this key. */
  public synchronized String next(int producer, String key) {
    return producer + " " + (sent.merge(producer + " " + key, 1, Integer::sum) - 1);
  }

  /** A record may come again after a crash. That is no disorder. */
  public synchronized void process(String key, String value) {
    String[] parts = value.split(" ", 2);
    int number = Integer.parseInt(parts[1]);
    BitSet seen = processed.computeIfAbsent(parts[0] + " " + key, unused -> new BitSet());
    overtaken += !seen.get(number) && number < seen.length() ? 1 : 0;
    seen.set(number);
  }

  /** How many records were first processed after a newer one. */
  public synchronized long overtaken() {
    return overtaken;
  }

  public synchronized long unprocessed() {
    return sent.values().stream().mapToLong(count -> count).sum()
        - processed.values().stream().mapToLong(BitSet::cardinality).sum();
  }
}
