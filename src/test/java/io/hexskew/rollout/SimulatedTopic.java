package io.hexskew.rollout;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.model.GroupLag;
import io.hexskew.routing.SimulatedKafka;
import io.hexskew.routing.internal.RoutingLog;
import io.hexskew.routing.internal.TopicRoutes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A {@link SimulatedFleet} as a rollout sees it. */
final class SimulatedTopic implements LiveTopic, RoutingStore {
  static final String GROUP = "billing";

  /** The end of a process: nothing in the rollout catches it. */
  static final class Killed extends Error {}

  /** The rollout dies just after publishing a record that this accepts. */
  Predicate<TopicRoutes> fatal = routes -> false;

  int published;
  boolean hasMembers = true;

  private final SimulatedFleet fleet;
  private final SimulatedKafka kafka;
  private final RoutingLog log;
  private final boolean ordered;

  SimulatedTopic(SimulatedFleet fleet, boolean ordered) {
    this.fleet = fleet;
    this.ordered = ordered;
    kafka = fleet.kafka;
    log = kafka.routingLog();
  }

  @Override
  public TopicRoutes read() {
    log.catchUp(Duration.ofMinutes(1));
    return log.routes(name());
  }

  @Override
  public void publish(TopicRoutes routes) {
    kafka.publish(routes);
    published++;
    if (fatal.test(routes)) {
      throw new Killed();
    }
  }

  @Override
  public String name() {
    return SimulatedKafka.TOPIC;
  }

  @Override
  public Map<Integer, Long> starts() {
    return each(p -> 0);
  }

  @Override
  public Map<Integer, Long> ends() {
    return each(p -> kafka.log(p).size());
  }

  @Override
  public Map<Integer, Long> offsetsAt(Instant time) {
    return each(p -> kafka.log(p).stream().takeWhile(e -> e.time() < time.toEpochMilli()).count());
  }

  /** Of a long stretch it misses most records, and so the rare keys. */
  @Override
  public TrafficSample sample(Map<Integer, Long> from) {
    List<TrafficSample.Entry> entries = new ArrayList<>();
    from.forEach(
        (p, first) -> {
          int step = kafka.log(p).size() - first < 100 ? 1 : 5;
          for (int at = first.intValue(); at < kafka.log(p).size(); at += step) {
            SimulatedKafka.Entry entry = kafka.log(p).get(at);
            if (entry.key() != null) {
              entries.add(new TrafficSample.Entry(p, entry.key().getBytes(UTF_8), null, step));
            }
          }
        });
    return new TrafficSample(fleet.partitions, entries);
  }

  @Override
  public List<Reader> readers() {
    return List.of(new Reader(GROUP, hasMembers, ordered));
  }

  @Override
  public Map<Integer, Long> commits(String group) {
    return kafka.commits;
  }

  @Override
  public List<GroupLag> lag(Set<String> groups) {
    List<Long> records = new ArrayList<>();
    List<Double> seconds = new ArrayList<>();
    for (int p = 0; p < fleet.partitions; p++) {
      List<SimulatedKafka.Entry> log = kafka.log(p);
      List<SimulatedKafka.Entry> unread =
          log.subList(kafka.commits.getOrDefault(p, 0L).intValue(), log.size()).stream()
              .filter(entry -> entry.key() != null)
              .toList();
      records.add((long) unread.size());
      seconds.add(unread.isEmpty() ? 0 : (kafka.now - unread.get(0).time()) / 1000.0);
    }
    return List.of(lag(records, seconds));
  }

  static GroupLag lag(List<Long> records, List<Double> seconds) {
    return new GroupLag(
        GROUP, false, records, seconds, List.of(), List.of(), null, null, null, null);
  }

  private Map<Integer, Long> each(IntToLongFunction offset) {
    return IntStream.range(0, fleet.partitions)
        .boxed()
        .collect(Collectors.toMap(p -> p, offset::applyAsLong));
  }
}
