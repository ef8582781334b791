package io.hexskew.flink.source;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Passes a {@link CountingFetcher}'s handovers to Flink, each whole between two checkpoints. */
final class CountingSourceReader implements SourceReader<Reading, PartitionSplit> {
  private static final Duration CLOSING = Duration.ofSeconds(20);

  private final ReadSpec spec;
  private final BlockingQueue<Handover> handovers = new ArrayBlockingQueue<>(1);
  private final AtomicReference<CompletableFuture<@Nullable Void>> available =
      new AtomicReference<>(new CompletableFuture<>());
  private final List<PartitionSplit> lanes = new ArrayList<>();
  private @Nullable Thread follower;
  private volatile @Nullable Throwable failure;

  CountingSourceReader(ReadSpec spec) {
    this.spec = spec;
  }

  @Override
  public void start() {}

  @Override
  public void addSplits(List<PartitionSplit> splits) {
    lanes.addAll(splits);
  }

  /**
   * Only now are all lanes here, restored and dealt alike, and the watermark is theirs together.
   */
  @Override
  public void notifyNoMoreSplits() {
    CountingFetcher following =
        new CountingFetcher(
            spec,
            lanes,
            handover -> {
              handovers.put(handover);
              wake();
            });
    follower = new Thread(() -> follow(following), "hexskew reader of " + spec.topic());
    follower.setDaemon(true);
    follower.start();
  }

  @Override
  public InputStatus pollNext(ReaderOutput<Reading> output) throws Exception {
    // Renewed before looking, so that whatever arrives from here on completes the new future.
    if (isAvailable().isDone()) {
      available.set(new CompletableFuture<>());
    }
    Throwable failed = failure;
    if (failed != null) {
      ExceptionUtils.rethrowException(failed);
    }
    Handover handover = handovers.poll();
    if (handover == null) {
      return InputStatus.NOTHING_AVAILABLE;
    }
    handover.readings().forEach(reading -> reading.emit(output));
    lanes.clear();
    lanes.addAll(handover.lanes());
    output.emitWatermark(new Watermark(handover.oldestOpen() - 1));
    return handover.oldestOpen() >= spec.to()
        ? InputStatus.END_OF_INPUT
        : InputStatus.MORE_AVAILABLE;
  }

  @Override
  public CompletableFuture<@Nullable Void> isAvailable() {
    return requireNonNull(available.get());
  }

  @Override
  public List<PartitionSplit> snapshotState(long checkpoint) {
    return List.copyOf(lanes);
  }

  @Override
  public void close() throws InterruptedException {
    if (follower != null) {
      follower.interrupt();
      follower.join(CLOSING.toMillis());
    }
  }

  private void follow(CountingFetcher following) {
    try {
      following.run();
    } catch (Throwable e) {
      failure = e;
      wake();
    }
  }

  private void wake() {
    isAvailable().complete(null);
  }
}
