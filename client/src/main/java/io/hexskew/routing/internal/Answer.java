package io.hexskew.routing.internal;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one client tells a rollout about itself. It is not changed once it is sent. */
public final class Answer {
  /** The {@link Call#id}. */
  public String call = "";

  /** The client's {@code client.id}, and after a slash what makes it unique. */
  public String client = "";

  /** The newest that the client acts on. */
  public long epoch;

  /** The brokers have answered every send that the client routed before that epoch. */
  public boolean drained;

  /** It knows which keys move, and so holds them if it loses the routing topic. */
  public boolean guarded;

  /** It has closed. */
  public boolean left;

  /** How long after it last read the routing topic it can still act on what it read. */
  @JsonProperty("timeout_ms")
  public long timeoutMillis;

  /** Why it cannot keep order, as the end of a sentence about it. */
  public @Nullable String problem;

  /** A drained producer's end offsets. Without {@code acks=all} the log may not show them yet. */
  public Map<Integer, Long> written = Map.of();

  /** Null for a producer. */
  public @Nullable String group;

  /** A consumer's member id; empty where it assigns itself partitions. */
  public String member = "";

  /** What a consumer is assigned of the topic. */
  public Set<Integer> partitions = Set.of();

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Answer && changing().equals(((Answer) other).changing());
  }

  @Override
  public int hashCode() {
    return changing().hashCode();
  }

  /** The other fields follow from these. */
  private List<Object> changing() {
    return Arrays.asList(call, client, epoch, drained, guarded, left, member, partitions);
  }
}
