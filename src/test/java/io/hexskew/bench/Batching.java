package io.hexskew.bench;

/**
 * How a workload's producer packs its records.
 *
 * @param batchBytes 0 for a batch of each record
 * @param valueBytes values are padded to this size
 */
record Batching(String compression, int batchBytes, int valueBytes) {
  static final Batching USUAL = new Batching("lz4", Workload.BATCH_BYTES, 0);
}
