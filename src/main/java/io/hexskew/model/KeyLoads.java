package io.hexskew.model;

import java.util.List;

/**
 * The busiest of some keys that hold no cell, without their text. The key with id {@code ids[i]},
 * in hex, and hash {@code fnv1a[i]} had {@code events[i]} records of {@code bytes[i]} bytes on
 * {@code partitions[i]}.
 */
public record KeyLoads(
    List<String> ids, int[] fnv1a, int[] partitions, long[] events, long[] bytes) {}
