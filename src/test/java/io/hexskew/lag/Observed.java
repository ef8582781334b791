package io.hexskew.lag;

import io.hexskew.model.GroupMembers;
import io.hexskew.model.GroupView;
import io.hexskew.model.Tumbling;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/** Samples a simulated group under the default threshold, as a command would. */
final class Observed implements LagMonitor.Cluster {
  private final SimulatedGroup group;
  private final LagMonitor monitor = new LagMonitor();

  Observed(SimulatedGroup group) {
    this.group = group;
  }

  /** What {@code why} finds with no options. */
  static GroupView why(SimulatedGroup group) {
    return why(group, 30, () -> {});
  }

  static GroupView why(SimulatedGroup group, int seconds, Runnable everySecond) {
    Observed observed = new Observed(group);
    for (int second = 0; second < seconds; second++) {
      GroupView unused = observed.sample();
      group.pass(1000);
      everySecond.run();
    }
    return observed.sample();
  }

  /** Each sample that {@code watch} takes in so many seconds. */
  List<GroupView> watch(int seconds) {
    List<GroupView> views = new ArrayList<>();
    for (int second = 0; second < seconds; second += 5) {
      group.pass(5000);
      views.add(sample());
    }
    return views;
  }

  GroupView sample() {
    Map<String, LagRule> rules = new HashMap<>();
    Map<String, LagSample> samples = new HashMap<>();
    group
        .topics()
        .forEach(
            (topic, partitions) -> {
              Map<Integer, Long> commits = new HashMap<>();
              partitions.forEach(p -> commits.put(p.id.partition(), p.committed));
              List<LagSample.Log> logs =
                  partitions.stream().map(p -> new LagSample.Log(0, p.end, p.end)).toList();
              rules.put(topic, new LagRule(List.of(group.name), 60_000, new Tumbling(300_000)));
              samples.put(
                  topic, new LagSample(group.now(), "id", logs, Map.of(group.name, commits), null));
            });
    return monitor
        .after(group.now(), Set.of(group.name), Set.of(), rules, samples, this)
        .groups()
        .get(group.name);
  }

  @Override
  public Map<String, GroupMembers> members(Collection<String> groups) {
    return groups.isEmpty() ? Map.of() : Map.of(group.name, group.describe());
  }

  @Override
  public Map<TopicPartition, Stamp> firstSince(Map<TopicPartition, Long> times) {
    Map<TopicPartition, Stamp> found = new HashMap<>();
    group.partitions.stream()
        .filter(p -> times.containsKey(p.id))
        .forEach(p -> found.put(p.id, p.firstSince(times.get(p.id))));
    return found;
  }
}
