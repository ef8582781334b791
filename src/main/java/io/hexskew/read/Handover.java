package io.hexskew.read;

import io.hexskew.count.PartialCounts;
import io.hexskew.model.Notice;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * Counts, with the positions that they bring the splits to. The two are checkpointed together, so
 * counts not yet handed over need no state of their own: after a restore they are read again.
 *
 * @param dropped topics whose splits are gone; this comes before the updates
 */
public record Handover(List<String> dropped, List<Update> updates) {
  /**
   * What is new of one topic, in this order: notices bear on the windows that then close.
   *
   * @param splits all that this reader has of the topic
   * @param floor the oldest window that they may still add to, where that is news
   */
  public record Update(
      String topic,
      List<Notice> notices,
      List<PartialCounts> counts,
      List<Split> splits,
      OptionalLong floor) {}

  Handover() {
    this(new ArrayList<>(), new ArrayList<>());
  }

  boolean isEmpty() {
    return dropped.isEmpty() && updates.isEmpty();
  }
}
