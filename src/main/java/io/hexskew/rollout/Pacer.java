package io.hexskew.rollout;

import java.time.Duration;
import java.time.Instant;

/** The time, and a way to let it pass. */
public interface Pacer {
  Pacer SYSTEM =
      new Pacer() {
        @Override
        public Instant now() {
          return Instant.ofEpochMilli(System.currentTimeMillis());
        }

        @Override
        public void sleep(Duration span) throws InterruptedException {
          Thread.sleep(span.toMillis());
        }
      };

  Instant now();

  void sleep(Duration span) throws InterruptedException;

  default void sleepUntil(Instant time) throws InterruptedException {
    for (Instant now = now(); now.isBefore(time); now = now()) {
      sleep(Duration.between(now, time));
    }
  }

  default boolean hasPassed(Instant time) {
    return !now().isBefore(time);
  }
}
