package io.hexskew.flink.state;

import java.util.List;

/** How a topic's scope and its published windows have changed since format 2. */
final class ScopeMigrations {
  static final List<Migration> ALL = List.of();

  private ScopeMigrations() {}
}
