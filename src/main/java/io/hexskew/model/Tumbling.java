package io.hexskew.model;

import java.io.Serializable;
import java.time.Duration;

/** Tumbling windows of {@code size} milliseconds, aligned to the epoch. */
public record Tumbling(long size) implements Serializable {
  public static Tumbling of(Duration size) {
    return new Tumbling(size.toMillis());
  }

  /** The start of the window that holds {@code time}. */
  public long start(long time) {
    return time - Math.floorMod(time, size);
  }

  /** The end of the window that holds {@code time}. */
  public long end(long time) {
    return start(time) + size;
  }

  /** The first boundary at or after {@code time}. */
  public long ceiling(long time) {
    return end(time - 1);
  }
}
