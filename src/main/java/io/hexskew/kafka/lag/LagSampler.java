package io.hexskew.kafka.lag;

import static java.util.Objects.requireNonNull;

import io.hexskew.kafka.KafkaAccess;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.KafkaErrors;
import io.hexskew.kafka.KafkaGroups;
import io.hexskew.lag.LagMonitor;
import io.hexskew.lag.LagRound;
import io.hexskew.lag.LagRule;
import io.hexskew.lag.LagState;
import io.hexskew.launch.spec.GroupSubscription;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.launch.spec.TopicSpec;
import io.hexskew.model.Tumbling;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Samples and judges the lag on any number of topics, with one thread and one admin client. A
 * failure there makes lag unknown until a sample succeeds, and does not fail the job.
 */
public final class LagSampler implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LagSampler.class);

  /** A problem that lasts is logged this often. */
  private static final long REMINDER = Duration.ofMinutes(10).toMillis();

  private static final long GROUP_DISCOVERY = Duration.ofSeconds(30).toMillis();
  private static final long TICK = 25;

  private final KafkaInput input;
  private final Clock clock;
  private final ScheduledExecutorService thread;
  private final Map<String, TopicSpec> topics = new ConcurrentHashMap<>();
  private final Map<String, LagState> restored = new ConcurrentHashMap<>();
  private final AtomicReference<@Nullable LagRound> latest = new AtomicReference<>();
  private final LagMonitor monitor = new LagMonitor();
  private final Map<String, Long> logged = new HashMap<>();
  private @Nullable Set<String> listed;
  private long sampleDue;
  private long listingDue;
  private volatile @Nullable KafkaAdmin admin;
  private @Nullable LagReader reader;

  @SuppressWarnings("FutureReturnValueIgnored") // A sample handles its own failures.
  public LagSampler(KafkaInput input, Clock clock) {
    this.input = input;
    this.clock = clock;
    thread =
        Executors.newSingleThreadScheduledExecutor(
            task -> {
              Thread sampler = new Thread(task, "hexskew lag");
              sampler.setDaemon(true);
              return sampler;
            });
    thread.scheduleWithFixedDelay(this::sampleIfDue, TICK, TICK, TimeUnit.MILLISECONDS);
  }

  /** The rule for these groups under a topic's options. */
  public static LagRule rule(TopicSpec spec, List<String> groups) {
    return new LagRule(groups, spec.groups().lagThreshold().toMillis(), spec.scoring().windows());
  }

  public void watch(String topic, LagState state) {
    if (!topics.containsKey(topic)) {
      restored.put(topic, state);
      topics.put(topic, input.options().of(topic));
    }
  }

  public void forget(String topic) {
    topics.remove(topic);
    restored.remove(topic);
  }

  /** The newest sample, if there has been one since the last call. Never blocks. */
  public Optional<LagRound> poll() {
    return Optional.ofNullable(latest.getAndSet(null))
        .map(
            round -> {
              Map<String, LagState.Step> steps = new TreeMap<>(round.topics());
              steps.keySet().retainAll(topics.keySet());
              return new LagRound(round.time(), steps, round.groups());
            });
  }

  @Override
  public void close() {
    thread.shutdownNow();
    try {
      thread.awaitTermination(KafkaAccess.TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    KafkaAdmin open = admin;
    if (open != null) {
      open.close();
    }
  }

  /** All topics are sampled together, as often as the most demanding one asks. */
  private void sampleIfDue() {
    long now = clock.millis();
    if (now < sampleDue) {
      return;
    }
    Map<String, TopicSpec> watched = Map.copyOf(topics);
    if (watched.isEmpty() && monitor.topics().isEmpty()) {
      return;
    }
    long interval =
        watched.values().stream()
            .mapToLong(spec -> rule(spec, List.of()).interval())
            .min()
            .orElse(TICK);
    sampleDue = new Tumbling(interval).end(now);
    for (String topic : watched.keySet()) {
      Optional.ofNullable(restored.remove(topic)).ifPresent(state -> monitor.restore(topic, state));
    }
    try {
      LagReader kafka = connected();
      discover(watched.values(), kafka, now);
      Set<String> asked = asked(watched.values());
      LagReader.Commits commits = kafka.commits(asked);
      sample(
          watched,
          asked,
          commits,
          (groups, rules) -> kafka.round(monitor, groups, commits, rules, watched.keySet()));
    } catch (RuntimeException | LinkageError e) {
      warn(KafkaErrors.explain(e, input.access(), "read lag").getMessage());
      sample(
          watched,
          asked(watched.values()),
          new LagReader.Commits(Map.of()),
          (groups, rules) -> monitor.unreadable(clock.millis(), groups, rules));
    }
  }

  private void discover(Collection<TopicSpec> specs, LagReader kafka, long now) {
    if (now >= listingDue && specs.stream().anyMatch(spec -> !spec.groups().patterns().isEmpty())) {
      long interval =
          specs.stream()
              .mapToLong(spec -> spec.scoring().windows().size())
              .reduce(GROUP_DISCOVERY, Math::min);
      // On a grid, so that a tick which comes a little late does not put off the next.
      listingDue = new Tumbling(interval).end(now);
      kafka
          .attempt(new KafkaGroups(requireNonNull(admin))::list)
          .ifPresent(
              listing -> {
                listed = listing.withOffsets();
                listing.shareGroups().stream()
                    .filter(group -> specs.stream().anyMatch(spec -> spec.groups().includes(group)))
                    .findFirst()
                    .ifPresent(
                        group ->
                            warn(
                                "Share groups, such as "
                                    + group
                                    + ", commit no offsets and are not judged."));
              });
    }
  }

  /**
   * The named groups, and those that a pattern finds. Until a listing, those of the saved state.
   */
  private Set<String> asked(Collection<TopicSpec> specs) {
    List<GroupSubscription> wanted = specs.stream().map(TopicSpec::groups).distinct().toList();
    Set<String> groups = new TreeSet<>();
    if (listed == null) {
      monitor.topics().forEach(topic -> groups.addAll(monitor.groupsOn(topic)));
    } else {
      groups.addAll(listed);
    }
    groups.removeIf(group -> wanted.stream().noneMatch(each -> each.includes(group)));
    wanted.forEach(each -> groups.addAll(each.named()));
    return groups;
  }

  /**
   * A member's load is that of all its topics, so a group that is judged on one is followed on all.
   * It is reported only where it is judged.
   */
  private void sample(
      Map<String, TopicSpec> watched,
      Set<String> asked,
      LagReader.Commits commits,
      BiFunction<Set<String>, Map<String, LagRule>, LagRound> sampling) {
    Map<String, SortedSet<String>> followed = TopicGroups.reading(asked, commits, monitor);
    Map<String, Set<String>> judged = new HashMap<>();
    Set<String> groups = new HashSet<>();
    watched.forEach(
        (topic, spec) -> {
          SortedSet<String> readers = followed.computeIfAbsent(topic, unused -> new TreeSet<>());
          Set<String> here = TopicGroups.judged(readers, spec.groups(), commits);
          judged.put(topic, here);
          readers.addAll(here);
          groups.addAll(here);
        });
    Map<String, LagRule> rules = new HashMap<>();
    followed.forEach(
        (topic, readers) -> {
          readers.retainAll(groups);
          if (!readers.isEmpty() || watched.containsKey(topic)) {
            rules.put(topic, rule(input.options().of(topic), List.copyOf(readers)));
          }
        });
    KafkaAdmin client = admin;
    if (client != null && !rules.keySet().containsAll(monitor.topics())) {
      client.forgetTopics();
    }
    LagRound round = sampling.apply(groups, rules);
    Map<String, LagState.Step> steps = new TreeMap<>();
    judged.forEach(
        (topic, here) -> steps.put(topic, requireNonNull(round.topics().get(topic)).only(here)));
    latest.set(new LagRound(round.time(), steps, round.groups()));
  }

  /** Even making a client can fail, for one while its servers' names do not resolve. */
  private LagReader connected() {
    if (reader == null) {
      KafkaAdmin client = KafkaAdmin.connect(input.access());
      admin = client;
      reader = new LagReader(client, clock, this::warn);
    }
    return reader;
  }

  private void warn(@Nullable String problem) {
    long now = clock.millis();
    logged.values().removeIf(time -> now - time > REMINDER);
    if (!thread.isShutdown() && logged.putIfAbsent(String.valueOf(problem), now) == null) {
      LOG.warn("Lag is not fully known. {}", problem);
    }
  }
}
