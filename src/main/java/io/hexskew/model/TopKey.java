package io.hexskew.model;

/**
 * A busy key that holds no cell: its busiest partition, its events and their share of the window.
 *
 * @param key text as it is and other bytes in hex, cut where long; or a fingerprint in its place
 * @param id what stands for the key in a run's {@code cells/} and in routing tables
 */
public record TopKey(String key, String id, int partition, long events, double share, long bytes) {}
