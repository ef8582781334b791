package io.hexskew.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A run folder's {@code run.json}: what was asked for, written before the job starts. The window,
 * grace, rule and count mode here are the job's defaults; a topic's own are in {@link #optionsOf}.
 *
 * @param routing the version of the routing table that a shadow run applied
 * @param overrides by topic, for those whose options differ from the defaults
 */
public record Manifest(
    int schema,
    Duration window,
    Duration grace,
    Rule rule,
    CountMode count,
    @Nullable String routing,
    List<Scope> topics,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        Map<String, TopicOptions> overrides) {

  public TopicOptions optionsOf(String topic) {
    return overrides.getOrDefault(topic, new TopicOptions(window, grace, rule, count));
  }
}
