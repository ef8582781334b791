package io.hexskew.model;

import org.jspecify.annotations.Nullable;

/**
 * Marks a window whose keys, cells and bytes are estimates, and gives the interval of each figure.
 *
 * @param records how many were read
 * @param stretches the runs of consecutive offsets that they came from
 * @param ratio present where transaction markers make the counts estimates too
 */
public record Sample(
    long records,
    long stretches,
    @Nullable Interval topKeyShare,
    @Nullable Interval topCellShare,
    Interval bytesRatio,
    Interval unkeyedShare,
    Interval lateShare,
    @Nullable Interval ratio) {}
