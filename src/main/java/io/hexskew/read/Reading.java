package io.hexskew.read;

import java.time.Duration;
import java.util.Collection;

/**
 * One way to count windows: from every record, from a sample, or from offsets alone. An instance
 * serves all of a reader's topics that are counted that way, so that they share requests. One
 * thread drives it.
 */
interface Reading extends AutoCloseable {
  /** Whether it can count records on the partitions where a routing table would have put them. */
  boolean honoursRoutingTable();

  /**
   * Counts these topics from now on, and gives them what has been counted since the last call.
   *
   * @return whether it has work under way on another thread, and should be called again soon
   */
  boolean follow(Collection<TopicReader> topics, long now);

  /** Counts what arrives within the wait. Returns false at once where it waits for nothing here. */
  boolean poll(Duration wait);

  /**
   * Replaces its consumer, which remembers every topic that it has read. That costs memory where a
   * topic is gone. Where one is made again without an id, the consumer takes the new leader epochs
   * for stale ones, and never fetches.
   */
  void reconnect();

  @Override
  void close();
}
