package io.hexskew.lag;

import io.hexskew.model.GroupView;
import java.util.Map;

/** What one sample of all groups says. A topic or a group that is absent is gone. */
public record LagRound(
    long time, Map<String, LagState.Step> topics, Map<String, GroupView> groups) {}
