package io.hexskew.plan;

/** A way to place the run's records again. */
interface Scenario {
  int partitions();

  /** Books where each of these records would have gone. */
  void place(Batch batch, Ledger ledger);
}
