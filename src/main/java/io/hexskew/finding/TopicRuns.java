package io.hexskew.finding;

import io.hexskew.run.RunFolder;
import org.jspecify.annotations.Nullable;

/**
 * Reads a run's topics, and keeps the last one. So the views of a long run of one topic share what
 * was read, and a run of many takes the memory of one.
 */
public final class TopicRuns {
  private final RunFolder folder;
  private @Nullable TopicRun last;

  TopicRuns(RunFolder folder) {
    this.folder = folder;
  }

  public TopicRun of(String topic) {
    if (last == null || !last.topic().equals(topic)) {
      last = TopicRun.of(folder, topic);
    }
    return last;
  }
}
