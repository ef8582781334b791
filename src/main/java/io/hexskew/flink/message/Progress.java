package io.hexskew.flink.message;

import java.io.Serializable;

/**
 * How far one sender has got with its share of a topic.
 *
 * @param parts how many of the topic's {@code whole} splits, or buckets, it covers
 * @param floor the oldest window that it may still add to
 */
public record Progress(int sender, int parts, int whole, long floor) implements Serializable {}
