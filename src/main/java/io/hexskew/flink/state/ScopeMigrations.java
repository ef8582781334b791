package io.hexskew.flink.state;

import io.hexskew.model.Json;
import io.hexskew.model.Placing;
import io.hexskew.model.Scope;
import java.util.List;

/** How a topic's scope and its published windows have changed since format 2. */
final class ScopeMigrations {
  static final List<Migration> ALL =
      List.of(
          new Migration(
              Scope.class, json -> json.set("placing", Json.MAPPER.valueToTree(Placing.UNKNOWN))));

  private ScopeMigrations() {}
}
