package io.hexskew.flink.source;

import io.hexskew.flink.state.JsonSerializer;

/** How the source's state is stored. */
public final class SourceState {
  public static final JsonSerializer<PartitionSplit> SPLIT =
      new JsonSerializer<>(PartitionSplit.class, SplitMigrations.ALL);
  public static final JsonSerializer<EnumeratorState> ENUMERATOR =
      new JsonSerializer<>(EnumeratorState.class, SplitMigrations.ALL);

  private SourceState() {}
}
