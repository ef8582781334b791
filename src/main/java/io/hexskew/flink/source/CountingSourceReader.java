package io.hexskew.flink.source;

import static java.util.Objects.requireNonNull;

import io.hexskew.flink.message.Message;
import io.hexskew.flink.message.Progress;
import io.hexskew.flink.state.StateMasking;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.key.KeyMask;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.launch.spec.OptionsByTopic;
import io.hexskew.read.CountingFetcher;
import io.hexskew.read.Handover;
import io.hexskew.read.Split;
import io.hexskew.read.UnreadableTopicException;
import java.time.Clock;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link CountingFetcher} on a thread of its own, and passes each handover to Flink whole
 * between two checkpoints.
 */
final class CountingSourceReader implements SourceReader<Message, PartitionSplit> {
  private static final Duration CLOSING = Duration.ofSeconds(20);

  /**
   * Flink rescales by cutting these lists into runs. In this order every run holds an even share of
   * each topic.
   */
  private static final Comparator<PartitionSplit> INTERLEAVED =
      Comparator.comparingInt((PartitionSplit split) -> Integer.reverse(split.id()) >>> 1)
          .thenComparing(PartitionSplit::topicName);

  private final SourceReaderContext context;
  private final Thread thread;
  private final Queue<Consumer<CountingFetcher>> requests = new ConcurrentLinkedQueue<>();
  private final BlockingQueue<Handover> handovers = new ArrayBlockingQueue<>(1);
  private final AtomicReference<CompletableFuture<@Nullable Void>> available =
      new AtomicReference<>(new CompletableFuture<>());
  private final Map<String, PartitionSplit> splits = new HashMap<>();

  private final OptionsByTopic options;
  private final LongAdder fetched = new LongAdder();
  private boolean finished;
  private volatile @Nullable Throwable failure;

  CountingSourceReader(
      SourceReaderContext context, KafkaInput input, Supplier<KafkaAdmin> admins, Clock clock) {
    this.context = context;
    options = input.options();
    int reader = context.getIndexOfSubtask();
    thread =
        new Thread(
            () -> {
              try (KafkaAdmin admin = admins.get();
                  CountingFetcher fetcher =
                      new CountingFetcher(input, admin, fetched::add, clock)) {
                run(fetcher);
              } catch (Throwable e) {
                failure =
                    e instanceof UnreadableTopicException
                        ? new SuppressRestartsException(e.getCause())
                        : e;
                wake();
              }
            },
            "hexskew reader " + reader);
    thread.setDaemon(true);
  }

  @Override
  public void start() {
    context.metricGroup().gauge("h3_partition_skew_fetched_bytes", (Gauge<Long>) fetched::sum);
    thread.start();
  }

  @Override
  public void addSplits(List<PartitionSplit> assigned) {
    List<PartitionSplit> added = assigned.stream().map(this::masked).toList();
    added.forEach(split -> splits.put(split.name(), split));
    List<Split> copy = added.stream().map(PartitionSplit::toSplit).toList();
    request(fetcher -> fetcher.add(copy));
  }

  /** A split from before its topic was masked holds an example of its keys. */
  private PartitionSplit masked(PartitionSplit split) {
    KeyMask mask = options.of(split.topic().scope().topic()).decoding().mask();
    return mask == null ? split : new StateMasking(mask).apply(split);
  }

  @Override
  public void handleSourceEvents(SourceEvent event) {
    if (event instanceof SourceEvents.Slowest slowest) {
      request(fetcher -> fetcher.slowestReadersAt(slowest.floors()));
    } else if (event instanceof SourceEvents.Waiting waiting) {
      request(fetcher -> fetcher.waiting(waiting.topic()));
    } else if (event instanceof SourceEvents.Placed placed) {
      request(fetcher -> fetcher.placed(placed.update()));
    } else if (event instanceof SourceEvents.Drop drop) {
      request(fetcher -> fetcher.drop(drop.topic()));
    } else if (event instanceof SourceEvents.Finish) {
      finished = true;
      wake();
    }
  }

  @Override
  public void notifyNoMoreSplits() {}

  @Override
  public InputStatus pollNext(ReaderOutput<Message> output) throws Exception {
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
      return finished ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
    }
    emit(handover, output);
    return InputStatus.MORE_AVAILABLE;
  }

  @Override
  public CompletableFuture<@Nullable Void> isAvailable() {
    return requireNonNull(available.get());
  }

  @Override
  public List<PartitionSplit> snapshotState(long checkpoint) {
    return splits.values().stream().sorted(INTERLEAVED).toList();
  }

  @Override
  public void close() throws InterruptedException {
    thread.interrupt();
    thread.join(CLOSING.toMillis());
  }

  private void emit(Handover handover, ReaderOutput<Message> output) {
    handover.dropped().stream().flatMap(Message.Dropped::inEveryBucket).forEach(output::collect);
    if (!handover.dropped().isEmpty()) {
      Set<String> dropped = Set.copyOf(handover.dropped());
      splits.values().removeIf(split -> dropped.contains(split.topicName()));
    }
    Map<String, Progress> reached = new HashMap<>();
    for (Handover.Update update : handover.updates()) {
      String topic = update.topic();
      update.notices().forEach(notice -> output.collect(new Message.Noticed(topic, notice)));
      update.counts().forEach(counts -> output.collect(new Message.Counted(topic, counts)));
      update.splits().stream()
          .map(PartitionSplit::of)
          .forEach(split -> splits.put(split.name(), split));
      if (update.floor().isPresent()) {
        Progress progress =
            new Progress(
                context.getIndexOfSubtask(),
                update.splits().size(),
                update.splits().get(0).topic().splits(),
                update.floor().getAsLong());
        reached.put(topic, progress);
        Message.Progressed.inEveryBucket(topic, progress).forEach(output::collect);
      }
    }
    if (!reached.isEmpty()) {
      context.sendSourceEventToCoordinator(new SourceEvents.Reached(reached));
    }
  }

  private void run(CountingFetcher fetcher) throws InterruptedException {
    while (!Thread.interrupted()) {
      for (Consumer<CountingFetcher> request; (request = requests.poll()) != null; ) {
        request.accept(fetcher);
      }
      Handover handover = fetcher.fetch();
      if (handover != null) {
        handovers.put(handover);
        wake();
      }
    }
  }

  private void request(Consumer<CountingFetcher> request) {
    requests.add(request);
    LockSupport.unpark(thread);
  }

  private void wake() {
    isAvailable().complete(null);
  }
}
