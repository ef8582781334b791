package io.hexskew.routing.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;

/** A rollout's request that each client of the topic answer, and so acknowledge the record. */
public final class Call {
  /** The header by which a producer shows in the log that it takes part. */
  public static final String MARK = "hexskew.producer";

  /** Ends the mark of a record that names its own partition, and so is not the table's to place. */
  public static final String PINNED = "/pinned";

  /** A client may act on a record for this long after it last found it to be the newest. */
  public static final long LEASE_MILLIS = 10_000;

  @JsonProperty private final String id;
  @JsonProperty private final long epoch;

  @JsonProperty("roll_call_ms")
  private final long rollCallMillis;

  public Call(
      @JsonProperty(value = "id", required = true) String id,
      @JsonProperty(value = "epoch", required = true) long epoch,
      @JsonProperty(value = "roll_call_ms", required = true) long rollCallMillis) {
    this.id = requireNonNull(id);
    this.epoch = epoch;
    this.rollCallMillis = rollCallMillis;
  }

  /** The same throughout one rollout. */
  public String id() {
    return id;
  }

  /** Rises with each step that must be acknowledged. */
  public long epoch() {
    return epoch;
  }

  /**
   * For how long at most producers mark their records; 0 outside a roll call. The limit ends a roll
   * call whose command was killed.
   */
  public long rollCallMillis() {
    return rollCallMillis;
  }

  public Call next(long rollCallFor) {
    return new Call(id, epoch + 1, rollCallFor);
  }
}
