package io.hexskew.lag;

import io.hexskew.model.GroupLag;
import io.hexskew.model.GroupMembers;
import io.hexskew.model.Json;
import io.hexskew.model.Tumbling;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;

/** A topic and one group under a set clock, sampled as the job would with default options. */
final class World implements LagMonitor.Cluster {
  static final String TOPIC = "orders";
  static final String GROUP = "billing";
  static final LagRule RULE = new LagRule(List.of(GROUP), 60_000, new Tumbling(300_000));

  /** Every report so far. */
  final List<GroupLag> reports = new ArrayList<>();

  final Map<Integer, Long> commits = new HashMap<>();
  final Map<Integer, Long> starts = new HashMap<>();
  final Map<Integer, Long> openFrom = new HashMap<>();
  private final List<List<Long>> logs = new ArrayList<>();
  long now = Instant.parse("2026-03-02T08:00:00Z").toEpochMilli();
  String topicId = "first";
  LagSample.Retention retention = new LagSample.Retention(-1, false);
  GroupMembers members = GroupMembers.NONE;
  private LagMonitor monitor = new LagMonitor();
  LagState state;
  int lookUps;

  World(int partitions) {
    grow(partitions);
    state = LagState.opening(partitions);
    monitor.restore(TOPIC, state);
  }

  void grow(int partitions) {
    while (logs.size() < partitions) {
      logs.add(new ArrayList<>());
    }
  }

  void write(int partition, int records) {
    write(partition, records, now);
  }

  void write(int partition, int records, long stamp) {
    logs.get(partition).addAll(Collections.nCopies(records, stamp));
  }

  void writeAll(int records) {
    IntStream.range(0, logs.size()).forEach(p -> write(p, records));
  }

  long end(int partition) {
    return logs.get(partition).size();
  }

  /** The group reads and commits up to so many more records. */
  void read(int partition, long most) {
    long end = openFrom.getOrDefault(partition, end(partition));
    commits.put(partition, Math.min(end, commits.getOrDefault(partition, 0L) + most));
  }

  void drain(int... partitions) {
    IntStream.of(partitions).forEach(p -> read(p, Integer.MAX_VALUE));
  }

  void drainAll() {
    drain(IntStream.range(0, logs.size()).toArray());
  }

  /** Lets time pass unobserved; {@code each} acts every second, and is told which. */
  void pass(int seconds, IntConsumer each) {
    for (int second = 1; second <= seconds; second++) {
      now += 1000;
      each.accept(second);
    }
  }

  /** The same, observed. Returns the reports of this time. */
  List<GroupLag> watch(int seconds, IntConsumer each) {
    int before = reports.size();
    pass(
        seconds,
        second -> {
          each.accept(second);
          if (now % RULE.interval() == 0) {
            sample();
          }
        });
    return List.copyOf(reports.subList(before, reports.size()));
  }

  /** Two minutes in which the group keeps up with ten records a second on every partition. */
  World warm() {
    watch(
        120,
        second -> {
          writeAll(10);
          drainAll();
        });
    return this;
  }

  GroupLag sample() {
    List<LagSample.Log> offsets =
        IntStream.range(0, logs.size())
            .mapToObj(
                p ->
                    new LagSample.Log(
                        starts.getOrDefault(p, 0L), openFrom.getOrDefault(p, end(p)), end(p)))
            .toList();
    LagSample sample =
        new LagSample(now, topicId, offsets, Map.of(GROUP, Map.copyOf(commits)), retention);
    return keep(
        monitor.after(
            now, Set.of(GROUP), Set.of(), Map.of(TOPIC, RULE), Map.of(TOPIC, sample), this));
  }

  GroupLag fail() {
    return keep(monitor.unreadable(now, Set.of(GROUP), Map.of(TOPIC, RULE)));
  }

  GroupLag last() {
    return reports.get(reports.size() - 1);
  }

  void restore() {
    state = Json.read(Json.write(state), LagState.class);
    monitor = new LagMonitor();
    monitor.restore(TOPIC, state);
  }

  @Override
  public Map<String, GroupMembers> members(Collection<String> groups) {
    return groups.stream().collect(Collectors.toMap(group -> group, group -> members));
  }

  @Override
  public Map<TopicPartition, Stamp> firstSince(Map<TopicPartition, Long> times) {
    lookUps++;
    Map<TopicPartition, Stamp> found = new HashMap<>();
    times.forEach(
        (partition, time) -> {
          List<Long> log = logs.get(partition.partition());
          found.put(
              partition,
              IntStream.range(starts.getOrDefault(partition.partition(), 0L).intValue(), log.size())
                  .filter(offset -> log.get(offset) >= time)
                  .mapToObj(offset -> new Stamp(offset, log.get(offset)))
                  .findFirst()
                  .orElse(NONE));
        });
    return found;
  }

  private GroupLag keep(LagRound round) {
    LagState.Step step = round.topics().get(TOPIC);
    state = step.state();
    reports.add(step.reports().get(0).lag());
    return last();
  }
}
