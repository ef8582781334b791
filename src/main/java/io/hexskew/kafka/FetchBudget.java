package io.hexskew.kafka;

import java.time.Clock;

/**
 * Holds fetching to so many bytes a second. A response's size is known only once it has come, so
 * bytes are paid for afterwards, by waiting. Any thread may call.
 */
public final class FetchBudget {
  private final double bytesPerMilli;
  private final Clock clock;

  /** Bytes that may be fetched at once: at most a second's worth, and negative while in debt. */
  private double credit;

  private long creditAt;
  private long exhaustedAt = Long.MIN_VALUE;

  public FetchBudget(double bytesPerSecond, Clock clock) {
    this.bytesPerMilli = bytesPerSecond / 1000;
    this.clock = clock;
    credit = bytesPerSecond;
    creditAt = clock.millis();
  }

  public static FetchBudget unlimited() {
    return new FetchBudget(Long.MAX_VALUE, Clock.systemUTC());
  }

  public synchronized void charge(long bytes) {
    long now = refill();
    credit -= bytes;
    if (credit < 0) {
      exhaustedAt = now + debtMillis();
    }
  }

  /** How long to wait before the next fetch. */
  public synchronized long debtMillis() {
    refill();
    return credit >= 0 ? 0 : (long) Math.ceil(-credit / bytesPerMilli);
  }

  /** Whether the limit has held fetching back at or after this time. */
  public synchronized boolean wasExhaustedSince(long time) {
    return exhaustedAt >= time;
  }

  private long refill() {
    long now = clock.millis();
    credit = Math.min(1000 * bytesPerMilli, credit + Math.max(0, now - creditAt) * bytesPerMilli);
    creditAt = now;
    return now;
  }
}
