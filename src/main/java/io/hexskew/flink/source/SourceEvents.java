package io.hexskew.flink.source;

import io.hexskew.flink.message.Progress;
import io.hexskew.preflight.PlacementWatch;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceEvent;

/** What the enumerator and the readers tell one another besides splits. */
final class SourceEvents {
  private SourceEvents() {}

  /** From a reader: how far it has got, by topic. */
  record Reached(Map<String, Progress> progress) implements SourceEvent {}

  /** To every reader: the oldest window that any of them has open, by topic. */
  record Slowest(Map<String, Long> floors) implements SourceEvent {}

  /** To one reader: show this topic as stalled, as it has no splits yet. */
  record Waiting(String topic) implements SourceEvent {}

  /** To every reader: a new sample showed this of what places a topic's records. */
  record Placed(PlacementWatch.Update update) implements SourceEvent {}

  /** To every reader: forget this topic. */
  record Drop(String topic) implements SourceEvent {}

  /**
   * To every reader of a backfill: all are at the end. One that finished sooner would leave no
   * splits in a checkpoint, and after a restore no reader would report their progress.
   */
  record Finish() implements SourceEvent {}
}
