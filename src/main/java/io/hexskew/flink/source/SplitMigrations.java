package io.hexskew.flink.source;

import io.hexskew.count.PartitionClock;
import io.hexskew.flink.state.Migration;
import io.hexskew.read.Split;
import java.util.List;

/** How splits and the enumerator's state have changed since format 2. */
final class SplitMigrations {
  static final List<Migration> ALL =
      List.of(
          new Migration(Split.Topic.class, json -> json.put("compacted", false)),
          new Migration(
              PartitionClock.Votes.class,
              json -> Migration.rename(json, "strays", "out_of_order")));

  private SplitMigrations() {}
}
