package io.hexskew.testing;

import java.io.Serializable;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** A clock that stands where the test puts it. */
public final class SetClock extends Clock implements Serializable {
  private static final long serialVersionUID = 1L;

  private volatile long millis;

  public SetClock(long millis) {
    this.millis = millis;
  }

  public void set(long time) {
    millis = time;
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(millis);
  }

  @Override
  public ZoneId getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(ZoneId zone) {
    throw new UnsupportedOperationException();
  }
}
