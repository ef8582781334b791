package io.hexskew.source.kafka;

import io.hexskew.model.CountMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.jspecify.annotations.Nullable;

/**
 * Deals the lanes out once. Readers find partitions by themselves, so it has nothing else to do.
 */
final class Dealer implements SplitEnumerator<Lane, Dealer.State> {
  /** {@code window} and {@code count} are the settings that the lanes' positions depend on. */
  record State(Duration window, CountMode count, List<Lane> undealt) {}

  private final SplitEnumeratorContext<Lane> context;
  private final State opening;
  private final List<Lane> undealt;

  Dealer(SplitEnumeratorContext<Lane> context, State state) {
    this.context = context;
    opening = state;
    undealt = new ArrayList<>(state.undealt());
  }

  @Override
  public void addReader(int reader) {
    List<Lane> hand =
        undealt.stream()
            .filter(lane -> lane.id() % context.currentParallelism() == reader)
            .toList();
    undealt.removeAll(hand);
    context.assignSplits(new SplitsAssignment<>(Map.of(reader, hand)));
    context.signalNoMoreSplits(reader);
  }

  @Override
  public void addSplitsBack(List<Lane> lanes, int reader) {
    undealt.addAll(lanes);
  }

  @Override
  public State snapshotState(long checkpoint) {
    return new State(opening.window(), opening.count(), List.copyOf(undealt));
  }

  @Override
  public void start() {}

  @Override
  public void handleSplitRequest(int reader, @Nullable String host) {}

  @Override
  public void close() {}
}
