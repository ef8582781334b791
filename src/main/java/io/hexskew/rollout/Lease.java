package io.hexskew.rollout;

import io.hexskew.model.InputException;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;

/**
 * Prevents concurrent rollouts of one topic, through records in the routing topic. The log's order
 * settles who came first. A holder counts as dead when it is seen to stay silent, so no clocks are
 * compared.
 */
final class Lease {
  static final Duration RENEW_EVERY = Duration.ofSeconds(1);
  static final Duration EXPIRY = Duration.ofSeconds(8);

  private static final Duration LOOK_EVERY = Duration.ofMillis(200);

  /** Of the notes with one {@code term}, the first names the holder. */
  record Note(String holder, long term, boolean released) {}

  private final String self;
  private final Consumer<Note> send;
  private final Runnable catchUp;
  private Note current = new Note("", 0, true);
  private long signsOfLife;

  /** {@code catchUp} passes every note that is new in the log to {@link #see}. */
  Lease(String self, Consumer<Note> send, Runnable catchUp) {
    this.self = self;
    this.send = send;
    this.catchUp = catchUp;
  }

  void see(Note note) {
    if (note.term > current.term || (note.term == current.term && isBy(note.holder))) {
      current = note;
    }
    signsOfLife += note.released ? 0 : 1;
  }

  void acquire(String topic, Pacer pacer) throws InterruptedException {
    catchUp.run();
    long seen = signsOfLife;
    Instant dead = pacer.now().plus(EXPIRY);
    while (!current.released && signsOfLife == seen && !pacer.hasPassed(dead)) {
      pacer.sleep(LOOK_EVERY);
      catchUp.run();
    }
    if (current.released || signsOfLife == seen) {
      send.accept(new Note(self, current.term + 1, false));
    }
    if (!isHeld()) {
      throw new InputException(
          "Another rollout of " + topic + " is running. Wait for its end, or stop it.");
    }
  }

  boolean isHeld() {
    catchUp.run();
    return isBy(self) && !current.released;
  }

  void renew() {
    if (isHeld()) {
      send.accept(current);
    }
  }

  void release() {
    if (isHeld()) {
      send.accept(new Note(self, current.term, true));
    }
  }

  private boolean isBy(String holder) {
    return current.holder.equals(holder);
  }
}
