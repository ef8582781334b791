package io.hexskew.flink.source;

import java.util.List;

/**
 * Counts, with the positions that they bring the lanes to. The two reach Flink together, so counts
 * not yet handed over need no state of their own: after a restore they are simply read again.
 *
 * @param oldestOpen every earlier window is complete with these readings
 */
record Handover(List<Reading> readings, List<PartitionSplit> lanes, long oldestOpen) {}
