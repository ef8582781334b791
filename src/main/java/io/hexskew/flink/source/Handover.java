package io.hexskew.flink.source;

import io.hexskew.flink.message.Message;
import io.hexskew.flink.message.Progress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Counts, with the positions that they bring the splits to. The two reach Flink together, so counts
 * not yet handed over need no state of their own: after a restore they are simply read again.
 *
 * @param progress by topic, where it has changed
 * @param dropped topics whose splits are gone
 */
record Handover(
    List<Message> messages,
    List<PartitionSplit> splits,
    Map<String, Progress> progress,
    List<String> dropped) {

  Handover() {
    this(new ArrayList<>(), new ArrayList<>(), new HashMap<>(), new ArrayList<>());
  }
}
