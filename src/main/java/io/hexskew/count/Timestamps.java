package io.hexskew.count;

/** What a record's timestamp can be taken for. */
public final class Timestamps {
  /** A record with no usable timestamp. */
  public static final long NONE = -1;

  /** Below this, a timestamp is neither seconds since 2001 nor milliseconds since January 1970. */
  public static final long LEAST = 1_000_000_000L;

  /** The year 2286 in seconds, and April 1970 in milliseconds. */
  private static final long MOST_SECONDS = 10_000_000_000L;

  private Timestamps() {}

  /** Whether a producer has given seconds where Kafka expects milliseconds. */
  public static boolean isSeconds(long timestamp) {
    return timestamp >= LEAST && timestamp < MOST_SECONDS;
  }

  /** The time that a timestamp stands for, or {@link #NONE}. */
  public static long millis(long timestamp) {
    if (timestamp >= MOST_SECONDS) {
      return timestamp;
    }
    return timestamp >= LEAST ? timestamp * 1000 : NONE;
  }
}
