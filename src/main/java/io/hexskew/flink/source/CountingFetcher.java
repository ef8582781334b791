package io.hexskew.flink.source;

import io.hexskew.count.LocalAggregator;
import io.hexskew.kafka.KafkaErrors;
import io.hexskew.kafka.Offsets;
import io.hexskew.model.CountMode;
import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import io.hexskew.model.Notice;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread behind a reader: it probes the topic, counts what the lanes' partitions hold, and
 * hands over packed counts. Trouble with the topic stalls it, and so no other topic of the job.
 */
final class CountingFetcher {
  private static final Logger LOG = LoggerFactory.getLogger(CountingFetcher.class);

  /** While catching up, closed windows are handed over together at this pace. */
  private static final long BRISK = Duration.ofMillis(200).toNanos();

  /** Positions are handed over at least this often, which bounds what a restore reads again. */
  private static final long IDLE = Duration.ofSeconds(5).toNanos();

  private static final Duration BACKFILL_PATIENCE = Duration.ofMinutes(5);

  interface Receiver {
    void accept(Handover handover) throws InterruptedException;
  }

  private final ReadSpec spec;
  private final Receiver receiver;
  private final Set<Integer> laneIds;
  private final Lanes lanes;
  private final LocalAggregator tally = new LocalAggregator();
  private final List<Reading> notices = new ArrayList<>();
  private @Nullable PartitionCounter intake;
  private @Nullable EndOffsets proof;

  /** The topic has been seen, under its known id, since the last trouble. */
  private boolean present;

  private @Nullable Instant troubleSince;
  private String trouble = "";
  private long handedAt;
  private long handedOpen = Long.MIN_VALUE;

  CountingFetcher(ReadSpec spec, List<PartitionSplit> restored, Receiver receiver) {
    this.spec = spec;
    this.receiver = receiver;
    laneIds = restored.stream().map(PartitionSplit::id).collect(Collectors.toUnmodifiableSet());
    lanes = new Lanes(restored, spec, notice -> notices.add(Reading.of(notice)));
  }

  /** Runs until the range's end has been handed over, or until interrupted. */
  void run() throws InterruptedException {
    Admin admin = spec.access().admin();
    try {
      Prober prober =
          new Prober(admin, spec, partition -> laneIds.contains(partition % PartitionSplit.COUNT));
      Offsets offsets = new Offsets(admin, spec.access(), spec.topic());
      handOver(lanes.oldestOpen());
      while (handedOpen < spec.to()) {
        try {
          probe(prober);
          count(offsets);
        } catch (InterruptException e) {
          throw new InterruptedException();
        } catch (CompletionException | KafkaException | InputException | FailureException e) {
          stall(e);
        }
        handOverIfDue();
      }
    } finally {
      // Kafka's clients refuse to close on an interrupted thread.
      Thread.interrupted();
      dropIntake();
      admin.close(Duration.ZERO);
    }
  }

  private void probe(Prober prober) {
    EndOffsets probe = prober.poll();
    if (probe == null || lanes.isOutdated(probe)) {
      return;
    }
    present = true;
    if (lanes.follow(probe, prober.isProof(probe))) {
      proof = null;
      dropIntake();
    }
    if (prober.isProof(probe)) {
      proof = probe;
    }
  }

  private void count(Offsets offsets) throws InterruptedException {
    if (!present || lanes.cursors().isEmpty()) {
      TimeUnit.MILLISECONDS.sleep(20);
      return;
    }
    if (intake == null) {
      findStarts(offsets);
      intake =
          spec.count() == CountMode.RECORDS
              ? new RecordCounter(spec, offsets, lanes.cursors())
              : new OffsetCounter(spec, offsets, lanes.cursors());
    }
    intake.step(proof, lanes.oldestOpen() + spec.start().lead().toMillis(), tally);
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
  }

  /** Partitions that were unreachable at launch have no starting offset yet. */
  private void findStarts(Offsets offsets) {
    for (Cursor cursor : lanes.cursors()) {
      if (cursor.offset() == Cursor.UNKNOWN) {
        offsets.at(List.of(cursor.partition()), cursor.from()).values().forEach(cursor::moveTo);
      }
    }
  }

  private void stall(RuntimeException cause) {
    RuntimeException explained =
        KafkaErrors.explain(cause, spec.access(), "read topic " + spec.topic());
    troubleSince = Objects.requireNonNullElseGet(troubleSince, Instant::now);
    if (spec.bounded()
        && (explained instanceof InputException
            || Instant.now().isAfter(troubleSince.plus(BACKFILL_PATIENCE)))) {
      throw new SuppressRestartsException(explained);
    }
    String message = String.valueOf(explained.getMessage());
    if (!message.equals(trouble)) {
      trouble = message;
      LOG.warn("{} Its windows wait.", message);
      if (KafkaErrors.isMissingTopic(cause)) {
        notices.add(Reading.of(new Notice.Missing(System.currentTimeMillis())));
      }
    }
    present = false;
    dropIntake();
  }

  private void handOverIfDue() throws InterruptedException {
    long open = lanes.oldestOpen();
    long waited = System.nanoTime() - handedAt;
    if (open > handedOpen && present && troubleSince != null) {
      LOG.info("Topic {} can be read again.", spec.topic());
      troubleSince = null;
      trouble = "";
    }
    if (tally.isFull()
        || !notices.isEmpty()
        || open >= spec.to()
        || waited >= (open > handedOpen ? BRISK : IDLE)) {
      handOver(open);
    }
  }

  private void handOver(long open) throws InterruptedException {
    List<Reading> readings = new ArrayList<>(notices);
    notices.clear();
    readings.addAll(tally.drain());
    receiver.accept(new Handover(readings, lanes.snapshot(), open));
    handedAt = System.nanoTime();
    handedOpen = open;
  }

  private void dropIntake() {
    if (intake != null) {
      intake.close();
      intake = null;
    }
  }
}
