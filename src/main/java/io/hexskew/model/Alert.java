package io.hexskew.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One step in the life of an incident. All steps of an incident share its {@code id}. */
public record Alert(
    int schema,
    String id,
    Status status,
    String topic,
    Severity severity,
    Instant since,
    Instant at,
    @Nullable Reason reason,
    int hotPartition,
    Cause cause,
    Impact impact,
    String summary,
    Window window) {

  public enum Status {
    FIRING,
    ESCALATED,
    RESOLVED
  }

  public enum Severity {
    WARNING,
    CRITICAL
  }

  /** Why an incident resolved. */
  public enum Reason {
    CLEARED,
    QUIET,
    DELETED
  }
}
