package io.hexskew.preflight;

import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.launch.spec.TopicSpec;
import io.hexskew.model.CountMode;
import io.hexskew.model.Tumbling;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What a user asks to have covered of one topic, at a given time. */
record RangeRequest(KafkaInput input, TopicSpec options, Instant now) {

  boolean live() {
    return input.live();
  }

  @Nullable Instant from() {
    return input.from();
  }

  @Nullable Instant to() {
    return input.to();
  }

  Tumbling windows() {
    return options.scoring().windows();
  }

  Duration grace() {
    return options.scoring().grace();
  }

  CountMode count() {
    return options.scoring().count();
  }

  /** The end of the last window that is over, grace included. */
  long finished() {
    return windows().start(now.toEpochMilli() - grace().toMillis());
  }

  /** Where a backfill ends. */
  long end() {
    Instant to = to();
    return to == null ? finished() : Math.min(finished(), windows().start(to.toEpochMilli()));
  }

  /**
   * Nothing that was written before this time matters. A live job learns the day before its start.
   */
  long horizon() {
    long start = start();
    return start == Long.MIN_VALUE
        ? start
        : start - grace().toMillis() - (live() ? PastDayLookup.SPAN.toMillis() : 0) - 1;
  }

  /** A live job starts far enough back for its first verdict to come at once. */
  long start() {
    Instant from = from();
    if (from != null) {
      return windows().ceiling(from.toEpochMilli());
    }
    return live()
        ? finished() - options.scoring().rule().consecutive() * windows().size()
        : Long.MIN_VALUE;
  }
}
