package io.hexskew.flink.state;

import java.util.List;

/** How the state of consumer groups has changed since format 2. */
final class LagMigrations {
  static final List<Migration> ALL = List.of();

  private LagMigrations() {}
}
