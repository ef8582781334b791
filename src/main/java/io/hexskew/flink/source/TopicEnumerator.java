package io.hexskew.flink.source;

import io.hexskew.model.CountMode;
import io.hexskew.model.InputException;
import io.hexskew.model.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.jspecify.annotations.Nullable;

/**
 * Deals the lanes out once. Readers find partitions by themselves, so it has nothing else to do.
 */
final class TopicEnumerator implements SplitEnumerator<PartitionSplit, TopicEnumerator.State> {
  /** {@code window} and {@code count} are the settings that the lanes' positions depend on. */
  record State(Duration window, CountMode count, List<PartitionSplit> undealt) {}

  private final SplitEnumeratorContext<PartitionSplit> context;
  private final ReadSpec spec;
  private final State opening;
  private final List<PartitionSplit> undealt;

  TopicEnumerator(SplitEnumeratorContext<PartitionSplit> context, ReadSpec spec, State state) {
    this.context = context;
    this.spec = spec;
    opening = state;
    undealt = new ArrayList<>(state.undealt());
  }

  @Override
  public void addReader(int reader) {
    List<PartitionSplit> hand =
        undealt.stream()
            .filter(lane -> lane.id() % context.currentParallelism() == reader)
            .toList();
    undealt.removeAll(hand);
    context.assignSplits(new SplitsAssignment<>(Map.of(reader, hand)));
    context.signalNoMoreSplits(reader);
  }

  @Override
  public void addSplitsBack(List<PartitionSplit> lanes, int reader) {
    undealt.addAll(lanes);
  }

  @Override
  public State snapshotState(long checkpoint) {
    return new State(opening.window(), opening.count(), List.copyOf(undealt));
  }

  /** State that does not fit is refused here: a failure while restoring leaves the job hanging. */
  @Override
  public void start() {
    if (!opening.window().equals(spec.window())) {
      throw refusal("--window " + Words.span(opening.window()).replace(" ", ""));
    }
    if (opening.count() != spec.count()) {
      throw refusal("--count " + Words.name(opening.count()));
    }
  }

  @Override
  public void handleSplitRequest(int reader, @Nullable String host) {}

  @Override
  public void close() {}

  private RuntimeException refusal(String setting) {
    return new SuppressRestartsException(
        new InputException(
            "The saved state of topic "
                + spec.topic()
                + " was made with "
                + setting
                + " and fits no other. Keep that, or start afresh: without the savepoint, or with another --state-dir."));
  }
}
