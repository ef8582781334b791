package io.hexskew.skew;

import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Cause;
import io.hexskew.model.Placing;
import io.hexskew.model.Remedy;
import io.hexskew.model.Rule;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What alerts report of an incident: its explanation, whose advice changes only after k windows.
 */
public record Incident(Explanation explanation, Debounced<Advice> advice) {

  /** {@code resolution} is the finer one that would end the skew, where that is known. */
  public record Advice(Cause cause, @Nullable Integer resolution) {
    static Advice of(Explanation why) {
      Explanation.Finer finer = why.finer();
      boolean ofCells = why.cause() == Cause.HOT_CELL || why.cause() == Cause.FEW_CELLS;
      return new Advice(
          why.cause(), ofCells && finer != null && finer.isEnough() ? finer.resolution() : null);
    }
  }

  /**
   * The incident that these tests would have open, or null where none holds.
   *
   * @param open the incident so far, if one has fired
   * @param window the counts of the latest window alone
   */
  static @Nullable Incident of(
      @Nullable Incident open,
      AlertConditions conditions,
      CauseEvidence evidence,
      PooledCounts window,
      Placing placing,
      Rule rule) {
    Detection found = conditions.holding();
    if (found == null) {
      return null;
    }
    int hot = hotPartition(open, found, conditions, evidence.acute());
    Detection lasting = conditions.lasting();
    Basis basis = found.basis();
    PooledCounts pool = conditions.acute() == null ? PooledCounts.EMPTY : evidence.acute();
    if (lasting != null && lasting.partition() == hot && evidence.lasting().parts() > 0) {
      pool = evidence.lasting();
      basis = lasting.basis();
    }
    if (pool.parts() == 0 && open != null) {
      return open;
    }
    pool = pool.parts() == 0 ? window : pool;
    Cause before = open == null ? Cause.UNKNOWN : open.explanation.cause();
    Cause cause = Causes.of(pool, hot, basis, before, rule);
    Explanation why =
        Explanation.of(pool, hot, basis, cause, open == null ? null : open.explanation.finer())
            .under(placing);
    if (open == null || open.explanation.partition() != hot) {
      return new Incident(why, Debounced.at(Advice.of(why)));
    }
    // Where the load has left the partition for now, the pool says less and less about it.
    if (basis == open.explanation.basis()
        && PartitionLoads.multiple(window.loads(basis), hot) <= rule.calmRatio()) {
      return open;
    }
    // A pool starts again only after k windows that differ from it.
    int wait = pool.parts() == 1 ? 1 : rule.consecutive();
    Debounced<Advice> advice = open.advice.after(Advice.of(why), wait);
    return new Incident(advice.windows() > 0 ? open.explanation : why, advice);
  }

  Remedy remedy() {
    CauseWords words = new CauseWords(explanation);
    return new Remedy(words.reason(), words.step(), advice.value().resolution());
  }

  /** Whether it must be published that this has taken the place of {@code before}. */
  boolean differsFrom(Incident before) {
    return explanation.partition() != before.explanation.partition()
        || explanation.basis() != before.explanation.basis()
        || !Objects.equals(explanation.placedBy(), before.explanation.placedBy())
        || (explanation.splitBy() != null && before.explanation.splitBy() == null)
        || !advice.value().equals(before.advice.value());
  }

  /** The partition that is already named stays, unless another has far more of the load. */
  private static int hotPartition(
      @Nullable Incident open, Detection found, AlertConditions conditions, PooledCounts acute) {
    if (conditions.acute() == null || acute.parts() == 0) {
      return found.partition();
    }
    long[] loads = acute.loads(found.basis());
    int busiest = PartitionLoads.busiest(loads);
    Detection lasting = conditions.lasting();
    int named =
        open != null
            ? open.explanation.partition()
            : lasting != null ? lasting.partition() : busiest;
    return CauseEvidence.displaces(loads, named) ? busiest : named;
  }
}
