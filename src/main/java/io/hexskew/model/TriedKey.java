package io.hexskew.model;

/**
 * One window's records and bytes by partition, had a field of the value been their key.
 *
 * @param joined the key is today's, then {@code #}, then the field; otherwise the field alone
 * @param moved the records that would be on another partition
 * @param missing the records that lack the field; they count where they are today
 */
public record TriedKey(
    String path, boolean joined, long[] counts, long[] bytes, long moved, long missing) {}
