package io.hexskew.flink.state;

import io.hexskew.model.GroupLag;
import java.util.Map;
import java.util.TreeMap;

/** The latest report on each consumer group in one window. */
public record WindowLag(Map<String, GroupLag> groups) {
  public static final WindowLag NONE = new WindowLag(Map.of());

  public WindowLag with(GroupLag lag) {
    Map<String, GroupLag> next = new TreeMap<>(groups);
    next.put(lag.group(), lag);
    return new WindowLag(next);
  }
}
