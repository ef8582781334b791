package io.hexskew.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one consumer group fared during one window. Each list has an entry per partition, null where
 * the value is unknown.
 *
 * @param stopped the group has stopped committing on every partition, which is not skew
 * @param straggling whether each partition was a straggler at the window's last sample
 * @param straggled the share of the window during which each partition was a straggler
 * @param finding the group's, over all of its topics
 * @param member who holds the partition of this topic that is furthest behind
 */
public record GroupLag(
    String group,
    boolean stopped,
    List<@Nullable Long> records,
    List<@Nullable Double> seconds,
    List<@Nullable Boolean> straggling,
    List<@Nullable Double> straggled,
    @Nullable Double lagSkew,
    @Nullable Double stragglerShare,
    @Nullable Double recoveryHalfLifeSeconds,
    @Nullable Double retentionLeftSeconds,
    @Nullable GroupFinding finding,
    @Nullable String member) {}
