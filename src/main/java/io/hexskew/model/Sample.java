package io.hexskew.model;

import org.jspecify.annotations.Nullable;

/**
 * Marks a window whose keys, cells and bytes are estimates, and gives the interval of each figure.
 *
 * @param records how many were read
 * @param stretches the clusters of consecutive offsets that they came from
 * @param ratio present where transaction markers make the counts estimates too
 * @param bytesErrors the standard error of each partition's bytes; absent in format 2
 */
public record Sample(
    long records,
    long stretches,
    @Nullable Interval topKeyShare,
    @Nullable Interval topCellShare,
    Interval bytesRatio,
    Interval unkeyedShare,
    Interval lateShare,
    @Nullable Interval ratio,
    long @Nullable [] bytesErrors) {}
