package io.hexskew.model;

import java.time.Duration;

/** How one topic of a run was counted and judged. */
public record TopicOptions(Duration window, Duration grace, Rule rule, CountMode count) {}
