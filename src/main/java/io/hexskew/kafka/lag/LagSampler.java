package io.hexskew.kafka.lag;

import static java.util.Objects.requireNonNull;

import io.hexskew.kafka.KafkaAccess;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.KafkaErrors;
import io.hexskew.lag.LagRule;
import io.hexskew.lag.LagSample;
import io.hexskew.lag.LagState;
import io.hexskew.launch.spec.GroupSubscription;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.launch.spec.TopicSpec;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Samples and judges the lag on any number of topics, with one thread and one admin client.
 * Whatever goes wrong there makes lag unknown until it comes right, and reaches nobody else.
 */
public final class LagSampler implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LagSampler.class);

  /** A problem that lasts is logged this often. */
  private static final long REMINDER = Duration.ofMinutes(10).toMillis();

  private static final long GROUP_DISCOVERY = Duration.ofSeconds(30).toMillis();
  private static final long TICK = 25;

  private final class Topic {
    final String name;
    final TopicSpec spec;
    LagState state;
    long due;

    Topic(String name, LagState state) {
      this.name = name;
      this.state = state;
      spec = input.options().of(name);
    }
  }

  private final KafkaInput input;
  private final Clock clock;
  private final ScheduledExecutorService thread;
  private final Map<String, Topic> topics = new ConcurrentHashMap<>();
  private final Map<String, LagState.Step> latest = new ConcurrentHashMap<>();
  private final Map<String, Long> logged = new HashMap<>();
  private Set<String> listed = Set.of();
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
    thread.scheduleWithFixedDelay(this::sampleDue, TICK, TICK, TimeUnit.MILLISECONDS);
  }

  /** The rule for these groups under a topic's options. */
  public static LagRule rule(TopicSpec spec, List<String> groups) {
    return new LagRule(groups, spec.groups().lagThreshold().toMillis(), spec.scoring().windows());
  }

  public void watch(String topic, LagState state) {
    topics.putIfAbsent(topic, new Topic(topic, state));
  }

  public void forget(String topic) {
    topics.remove(topic);
  }

  /** The newest step of each topic that has had one since the last call. Never blocks. */
  public Map<String, LagState.Step> poll() {
    Map<String, LagState.Step> steps = new HashMap<>();
    for (String topic : List.copyOf(latest.keySet())) {
      steps.put(topic, requireNonNull(latest.remove(topic)));
    }
    steps.keySet().retainAll(topics.keySet());
    return steps;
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

  private void sampleDue() {
    long now = clock.millis();
    List<Topic> due = topics.values().stream().filter(topic -> topic.due <= now).toList();
    if (due.isEmpty()) {
      return;
    }
    Set<String> groups = new TreeSet<>();
    for (Topic topic : due) {
      // On the same beat, so that topics share their requests.
      long interval = rule(topic.spec, List.of()).interval();
      topic.due = now - now % interval + interval;
      groups.addAll(topic.spec.groups().named());
    }
    try {
      sample(due, groups, connected());
    } catch (RuntimeException | LinkageError e) {
      warn(KafkaErrors.explain(e, input.access(), "read lag").getMessage());
      for (Topic topic : due) {
        Set<String> unread = new TreeSet<>(groups);
        unread.addAll(topic.state.groups().keySet());
        publish(
            topic,
            topic.state.unreadable(
                clock.millis(), ruleOf(topic, unread, new LagReader.Commits(Map.of()))));
      }
    }
  }

  private void sample(List<Topic> due, Set<String> groups, LagReader kafka) {
    List<GroupSubscription> patterns =
        due.stream()
            .map(topic -> topic.spec.groups())
            .filter(wanted -> !wanted.patterns().isEmpty())
            .distinct()
            .toList();
    if (!patterns.isEmpty() && clock.millis() >= listingDue) {
      listingDue =
          clock.millis() + Math.min(GROUP_DISCOVERY, due.get(0).spec.scoring().windows().size());
      listed = kafka.attempt(requireNonNull(admin)::groups).orElse(listed);
    }
    listed.stream()
        .filter(group -> patterns.stream().anyMatch(wanted -> wanted.includes(group)))
        .forEach(groups::add);
    due.forEach(topic -> groups.addAll(topic.state.groups().keySet()));
    LagReader.Commits commits = kafka.commits(groups);
    Map<String, LagRule> rules = new HashMap<>();
    due.forEach(topic -> rules.put(topic.name, ruleOf(topic, groups, commits)));
    Map<String, LagSample> samples =
        kafka.sample(
            rules.keySet().stream()
                .filter(topic -> !requireNonNull(rules.get(topic)).groups().isEmpty())
                .toList(),
            commits);
    for (Topic topic : due) {
      LagRule rule = requireNonNull(rules.get(topic.name));
      LagSample sample = samples.get(topic.name);
      if (sample != null) {
        publish(topic, topic.state.after(sample, kafka.stamps(topic.name), rule));
      } else if (!rule.groups().isEmpty()) {
        publish(topic, topic.state.unreadable(clock.millis(), rule));
      } else if (!topic.state.groups().isEmpty()) {
        publish(topic, LagState.opening(topic.state.partitions()).unreadable(clock.millis(), rule));
      }
    }
  }

  private LagRule ruleOf(Topic topic, Set<String> asked, LagReader.Commits commits) {
    return rule(
        topic.spec,
        TopicGroups.judged(
            topic.name,
            input.topics().isNamed(topic.name),
            topic.spec.groups(),
            topic.state.groups().keySet(),
            asked,
            commits));
  }

  private void publish(Topic topic, LagState.Step step) {
    topic.state = step.state();
    latest.put(topic.name, step);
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
