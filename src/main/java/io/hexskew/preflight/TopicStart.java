package io.hexskew.preflight;

import io.hexskew.model.Notice;
import io.hexskew.model.Scope;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A topic as it was when a job took it on.
 *
 * @param offsets where each partition starts
 * @param lead how far in event time one partition may be read ahead of the slowest, in milliseconds
 * @param inSeconds its records are stamped in seconds
 * @param compacted its history is counted although compaction may have removed records
 */
public record TopicStart(
    Scope scope,
    String topicId,
    long[] offsets,
    long lead,
    boolean inSeconds,
    boolean compacted,
    Notice.@Nullable PastDay pastDay)
    implements Serializable {}
