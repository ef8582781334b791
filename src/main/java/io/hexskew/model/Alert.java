package io.hexskew.model;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step in the life of an incident. All steps of an incident share its {@code id}.
 *
 * @param evenSince present while the incident is recovering after a clear step down
 * @param remedy the one source of an incident's advice, for every view; absent before format 3
 */
public record Alert(
    int schema,
    String id,
    Status status,
    String topic,
    Severity severity,
    Kind kind,
    Basis basis,
    Instant since,
    boolean sinceAtLeast,
    Instant at,
    @Nullable Instant evenSince,
    @Nullable Reason reason,
    int hotPartition,
    Cause cause,
    @Nullable Remedy remedy,
    @Nullable PlacedBy placedBy,
    @Nullable SplitBy splitBy,
    @Nullable String place,
    Impact impact,
    List<LaggingGroup> groups,
    String summary,
    Window window) {

  /** An alert of format 1 has no kind, basis or groups. */
  public Alert {
    kind = requireNonNullElse(kind, Kind.ACUTE);
    basis = requireNonNullElse(basis, Basis.RECORDS);
    groups = requireNonNullElse(groups, List.of());
  }

  /** A consumer group that lags on the hot partition, and how far, if that is known. */
  public record LaggingGroup(
      String group,
      @Nullable Double seconds,
      @Nullable GroupFinding finding,
      @Nullable String member) {}

  /** The test that opened the incident. */
  public enum Kind {
    ACUTE,
    LASTING
  }

  /** What the hot partition has too much of. */
  public enum Basis {
    RECORDS,
    BYTES
  }

  public enum Status {
    FIRING,
    ESCALATED,
    UPDATED,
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
    DELETED,
    /** The job no longer watches the topic. */
    REMOVED,
    /** Consumers keep up, and {@code require-lag} holds such skew back. */
    ABSORBED
  }
}
