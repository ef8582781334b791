package io.hexskew.flink.message;

import it.unimi.dsi.fastutil.ints.Int2ObjectArrayMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;

/**
 * Combines the {@link Progress} of a topic's senders. Like Flink's own watermarks it is not stored:
 * after a restore, every sender reports its progress again.
 */
public final class TopicWatermark {
  /** The floor until every part of the topic has reported its progress. */
  public static final long NONE = Long.MIN_VALUE;

  private final Int2ObjectMap<Progress> senders = new Int2ObjectArrayMap<>(2);
  private long floor = NONE;

  /** Returns whether the floor has risen. */
  public boolean advance(Progress progress) {
    senders.put(progress.sender(), progress);
    int parts = 0;
    long lowest = Long.MAX_VALUE;
    for (Progress sender : senders.values()) {
      parts += sender.parts();
      lowest = Math.min(lowest, sender.floor());
    }
    if (parts < progress.whole() || lowest <= floor) {
      return false;
    }
    floor = lowest;
    return true;
  }

  /** Every window before this one is whole. */
  public long floor() {
    return floor;
  }
}
