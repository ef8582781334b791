package io.hexskew.model;

import static java.util.Objects.requireNonNull;

import java.util.Map;

/**
 * A scan's {@code recent.json}: for topics that keep too little history to judge, one short window
 * of their latest traffic.
 */
public record RecentWindows(int schema, Map<String, Entry> topics) {
  /** {@code scope} covers just that window, and its notes say so. */
  public record Entry(Scope scope, Window window) {
    public Entry {
      requireNonNull(scope);
      requireNonNull(window);
    }
  }

  public static final RecentWindows NONE = new RecentWindows(Json.SCHEMA, Map.of());

  public RecentWindows {
    requireNonNull(topics);
  }
}
