package io.hexskew.scan;

import io.hexskew.kafka.ClusterMembers;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.lag.GroupObserver;
import io.hexskew.kafka.lag.LagReader;
import io.hexskew.launch.spec.OptionsByTopic;
import io.hexskew.model.ClusterView;
import io.hexskew.model.Json;
import java.time.Clock;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Looks at leaders and consumer groups while a scan reads. The groups' rates take more than one
 * look, and so cost no time. What it may not see is a problem, never a failure.
 */
public final class ClusterSurvey implements AutoCloseable {
  private static final int NO_LEADER = -1;

  private final KafkaAdmin admin;
  private final Clock clock;
  private final AtomicBoolean done = new AtomicBoolean();
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private final CompletableFuture<GroupObserver.Look> groups;

  /** Starts to watch the groups. */
  public ClusterSurvey(KafkaAdmin admin, OptionsByTopic options, Clock clock) {
    this.admin = admin;
    this.clock = clock;
    GroupObserver observer = new GroupObserver(admin, options, clock);
    groups = CompletableFuture.supplyAsync(() -> observer.lookUntil(done::get), thread);
  }

  /** Takes a last look. */
  public ClusterView finish(Collection<String> topics) {
    done.set(true);
    Set<String> problems = new LinkedHashSet<>();
    LagReader reader = new LagReader(admin, clock, problems::add);
    SortedMap<Integer, String> brokers =
        reader.attempt(new ClusterMembers(admin)::brokers).orElseGet(TreeMap::new);
    Map<String, List<Integer>> leaders = new TreeMap<>();
    reader
        .answers(admin.describe(topics), "describe topic ")
        .forEach(
            (topic, described) ->
                leaders.put(
                    topic,
                    described.partitions().stream()
                        .map(p -> p.leader() == null ? NO_LEADER : p.leader().id())
                        .toList()));
    GroupObserver.Look look = groups.join();
    problems.addAll(look.problems());
    GroupsByTopic byTopic = new GroupsByTopic(look.groups());
    Map<String, List<ClusterView.Consumption>> consumption = new TreeMap<>();
    Map<String, List<ClusterView.Membership>> memberships = new TreeMap<>();
    for (String topic : topics) {
      consumption.put(topic, byTopic.consumption(topic));
      memberships.put(topic, byTopic.memberships(topic));
    }
    memberships.values().removeIf(List::isEmpty);
    return new ClusterView(
        Json.SCHEMA, look.at(), brokers, leaders, consumption, memberships, List.copyOf(problems));
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
