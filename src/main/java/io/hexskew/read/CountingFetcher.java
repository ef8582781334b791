package io.hexskew.read;

import static java.util.Objects.requireNonNull;

import io.hexskew.count.LocalAggregator;
import io.hexskew.kafka.FetchBudget;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.PartitionSampler;
import io.hexskew.key.format.SchemaCache;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.model.CountMode;
import io.hexskew.model.Notice;
import io.hexskew.preflight.PlacementWatch;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntPredicate;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The work of one reader, for all its topics: probes their ends, counts what they hold, and packs
 * the counts. One thread drives it.
 */
public final class CountingFetcher implements AutoCloseable {
  /** While catching up, closed windows are handed over together at this pace, in milliseconds. */
  private static final long BRISK = 100;

  /** Positions are handed over at least this often, which bounds what a restore reads again. */
  private static final long IDLE = 5_000;

  /** What concerns every topic is done this often, and not after each poll. */
  private static final long ROUND = 10;

  private static final long LONGEST_WAIT = 500;

  private final KafkaInput input;
  private final KafkaAdmin admin;
  private final Clock clock;
  private final EndOffsetsProbe probe;
  private final FetchBudget budget;
  private final Map<CountMode, Reading> readings = new EnumMap<>(CountMode.class);
  private final Map<String, TopicReader> topics = new LinkedHashMap<>();

  private Handover next = new Handover();
  private int remakesWithoutId;
  private boolean someAreGone;
  private long roundAt;
  private long handedAt;
  private long wait;

  /** {@code fetched} hears of all bytes that arrive. */
  public CountingFetcher(KafkaInput input, KafkaAdmin admin, LongConsumer fetched, Clock clock) {
    this(input, admin, WholeReading.Consumers.of(input), fetched, clock);
  }

  CountingFetcher(
      KafkaInput input,
      KafkaAdmin admin,
      WholeReading.Consumers consumers,
      LongConsumer fetched,
      Clock clock) {
    this.input = input;
    this.admin = admin;
    this.clock = clock;
    probe = new EndOffsetsProbe(admin, clock);
    budget = new FetchBudget((double) input.sampleBytesPerSecond() / input.parallelism(), clock);
    Supplier<PartitionSampler> sampler =
        () -> new PartitionSampler(admin.access(), budget, fetched);
    SchemaCache schemas = new SchemaCache(clock);
    readings.put(
        CountMode.RECORDS,
        new WholeReading(
            input, admin, consumers, new SharedFetches(budget, fetched), schemas, clock));
    readings.put(CountMode.SAMPLE, new SampledReading(admin, sampler.get(), schemas, clock));
    readings.put(CountMode.OFFSETS, new OffsetReading(admin, sampler.get(), schemas));
  }

  public void add(List<Split> splits) {
    for (Split split : splits) {
      if (input.topics().includes(split.topicName())) {
        topics
            .computeIfAbsent(
                split.topicName(), unused -> new TopicReader(split.topic(), input, budget))
            .add(split);
      } else if (!next.dropped().contains(split.topicName())) {
        drop(split.topicName());
      }
    }
    roundAt = 0;
  }

  public void drop(String topic) {
    someAreGone |= topics.remove(topic) != null;
    next.dropped().add(topic);
    next.updates().removeIf(update -> update.topic().equals(topic));
    roundAt = 0;
  }

  public void placed(PlacementWatch.Update update) {
    TopicReader topic = topics.get(update.topic());
    if (topic != null) {
      topic.placed(update.keys(), update.placing());
    }
  }

  public void waiting(String topic) {
    next.updates()
        .add(
            new Handover.Update(
                topic,
                List.of(new Notice.Waiting(clock.millis())),
                List.of(),
                List.of(),
                OptionalLong.empty()));
  }

  public void slowestReadersAt(Map<String, Long> floors) {
    floors.forEach(
        (topic, floor) -> {
          TopicReader paced = topics.get(topic);
          if (paced != null) {
            paced.slowestReaderAt(floor);
          }
        });
    roundAt = 0;
  }

  /** Counts a little more, waiting half a second at most. Returns a handover when one is due. */
  public @Nullable Handover fetch() {
    long now = clock.millis();
    if (Math.abs(now - roundAt) >= Math.min(wait, ROUND)) {
      roundAt = now;
      round(now);
      if (isHandoverDue(now)) {
        return handOver(now);
      }
    }
    if (readings.values().stream().noneMatch(reading -> reading.poll(Duration.ofMillis(wait)))) {
      LockSupport.parkNanos(Duration.ofMillis(wait).toNanos());
    }
    return null;
  }

  @Override
  public void close() {
    readings.values().forEach(Reading::close);
  }

  private void round(long now) {
    if (someAreGone) {
      admin.forgetTopics();
    }
    Map<String, IntPredicate> due = new HashMap<>();
    Map<Reading, List<TopicReader>> readable = new HashMap<>();
    int remakes = 0;
    long until = now + LONGEST_WAIT;
    for (TopicReader topic : topics.values()) {
      topic.takeProbe(now);
      if (topic.nextProbe() <= now) {
        due.put(topic.topic(), topic.owned());
      }
      if (topic.isReadable() && !topic.isFinished()) {
        readable.computeIfAbsent(readingOf(topic), unused -> new ArrayList<>()).add(topic);
      }
      remakes += topic.splits().remakesWithoutId();
      until =
          topic.probes().isPending() || topic.hasAdvanced()
              ? now
              : Math.min(until, topic.nextProbe());
    }
    if (!due.isEmpty()) {
      probe
          .ask(due)
          .forEach(
              (topic, answer) -> requireNonNull(topics.get(topic)).probes().asked(answer, now));
    }
    if (remakes != remakesWithoutId || someAreGone) {
      someAreGone = false;
      remakesWithoutId = remakes;
      readings.values().forEach(Reading::reconnect);
    }
    boolean busy = false;
    for (Reading reading : readings.values()) {
      busy |= reading.follow(readable.getOrDefault(reading, List.of()), now);
    }
    wait = busy || !input.live() ? ROUND : Math.max(ROUND, until - now);
  }

  /** A run with a routing table would otherwise show the records where they already are. */
  private Reading readingOf(TopicReader topic) {
    Reading asked = requireNonNull(readings.get(topic.mode()));
    return input.routing() == null || asked.honoursRoutingTable()
        ? asked
        : requireNonNull(readings.get(CountMode.RECORDS));
  }

  private boolean isHandoverDue(long now) {
    boolean advanced = false;
    boolean finished = true;
    long rows = 0;
    for (TopicReader topic : topics.values()) {
      if (topic.wantsHandover()) {
        return true;
      }
      advanced |= topic.hasAdvanced();
      finished &= topic.isFinished();
      rows += topic.rows();
    }
    wait = advanced ? ROUND : wait;
    return rows >= LocalAggregator.FULL
        || !next.isEmpty()
        || (advanced && finished)
        || Math.abs(now - handedAt) >= (advanced ? BRISK : IDLE);
  }

  private Handover handOver(long now) {
    Handover handover = next;
    topics.values().forEach(topic -> handover.updates().add(topic.handOver(now)));
    next = new Handover();
    handedAt = now;
    // A topic may have changed its way of counting.
    roundAt = 0;
    return handover;
  }
}
