package io.hexskew.flink.state;

import java.util.List;

/** How the state of the alert rule has changed since format 2. */
final class ScorerMigrations {
  static final List<Migration> ALL = List.of();

  private ScorerMigrations() {}
}
