package io.hexskew.flink.state;

import java.util.List;

/** How counts and their summaries have changed since format 2. */
final class CountMigrations {
  static final List<Migration> ALL = List.of();

  private CountMigrations() {}
}
