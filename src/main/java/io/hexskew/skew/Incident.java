package io.hexskew.skew;

import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Cause;
import io.hexskew.model.Rule;
import org.jspecify.annotations.Nullable;

/** What is said of an incident: its explanation, whose cause changes only after k windows. */
public record Incident(Explanation explanation, Debounced<Cause> cause) {
  /**
   * The incident that these tests would have open, or null where none holds.
   *
   * @param open the incident so far, if users have heard of one
   * @param window the counts of the latest window alone
   */
  static @Nullable Incident of(
      @Nullable Incident open,
      AlertConditions conditions,
      CauseEvidence evidence,
      PooledCounts window,
      Rule rule) {
    Detection found = conditions.holding();
    if (found == null) {
      return null;
    }
    Detection lasting = conditions.lasting();
    PooledCounts pool = evidence.row();
    int hot = found.partition();
    if (conditions.acute() != null && pool.parts() > 0) {
      Integer named =
          open != null
              ? Integer.valueOf(open.explanation.partition())
              : lasting != null ? Integer.valueOf(lasting.partition()) : null;
      long[] loads = pool.loads(found.basis());
      hot =
          named == null || CauseEvidence.displaces(loads, named)
              ? PartitionLoads.busiest(loads)
              : named;
    }
    Basis basis = found.basis();
    if (lasting != null && lasting.partition() == hot && evidence.lasting().parts() > 0) {
      pool = evidence.lasting();
      basis = lasting.basis();
    } else if (conditions.acute() == null) {
      pool = PooledCounts.EMPTY;
    }
    if (pool.parts() == 0 && open != null) {
      return open;
    }
    pool = pool.parts() == 0 ? window : pool;

    boolean goesOn = open != null && open.explanation.partition() == hot && !evidence.renewed();
    // Where the load has left the partition for now, the pool says less and less about it.
    if (open != null
        && goesOn
        && basis == open.explanation.basis()
        && PartitionLoads.multiple(window.loads(basis), hot) <= rule.calmRatio()) {
      return open;
    }
    Cause seen =
        Causes.of(pool, hot, basis, open == null ? Cause.UNKNOWN : open.cause.value(), rule);
    Debounced<Cause> cause =
        open != null && goesOn ? open.cause.after(seen, rule.consecutive()) : Debounced.at(seen);
    return open != null && cause.stood() > 0
        ? new Incident(open.explanation, cause)
        : new Incident(Explanation.of(pool, hot, basis, cause.value()), cause);
  }

  /** Whether users must hear that this has taken the place of {@code before}. */
  boolean differsFrom(Incident before) {
    return explanation.partition() != before.explanation.partition()
        || explanation.basis() != before.explanation.basis()
        || explanation.cause() != before.explanation.cause();
  }
}
