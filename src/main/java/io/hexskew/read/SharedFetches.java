package io.hexskew.read;

import io.hexskew.kafka.FetchBudget;
import java.util.function.LongConsumer;

/**
 * Accounts for a consumer that reads both topics under the limit on bytes and others. It does not
 * say whose bytes arrive, so they are split as the bytes that have lately been decoded are.
 */
final class SharedFetches {
  private final FetchBudget budget;
  private final LongConsumer fetched;
  private double limited;
  private double all;
  private long unassigned;

  SharedFetches(FetchBudget budget, LongConsumer fetched) {
    this.budget = budget;
    this.fetched = fetched;
  }

  void decoded(long bytes, boolean underLimit) {
    limited += underLimit ? bytes : 0;
    all += bytes;
  }

  void arrived(long bytes) {
    if (bytes > 0) {
      fetched.accept(bytes);
      unassigned += bytes;
    }
    if (unassigned > 0 && all > 0) {
      budget.charge(Math.round(unassigned * limited / all));
      unassigned = 0;
      limited = 0;
      all = 0;
    }
  }

  boolean isOverLimit() {
    return budget.debtMillis() > 0;
  }
}
