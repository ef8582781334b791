package io.hexskew.rollout;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.model.GroupLag;
import io.hexskew.model.GroupMembers;
import io.hexskew.routing.SimulatedKafka;
import io.hexskew.routing.internal.Answer;
import io.hexskew.routing.internal.RoutesFormat;
import io.hexskew.routing.internal.TopicRoutes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A {@link SimulatedFleet} as a rollout sees it. */
final class SimulatedTopic implements LiveTopic, RoutingStore {
  static final String GROUP = SimulatedKafka.GROUP;

  /** The end of a process: nothing in the rollout catches it. */
  static final class Killed extends Error {}

  /** The rollout dies just after publishing a record that this accepts. */
  Predicate<TopicRoutes> fatal = routes -> false;

  int published;
  boolean hasMembers = true;
  boolean streams;
  boolean compacted;
  boolean deleted;

  /** Records pass through their JSON form. */
  boolean serialized;

  /** Every client seems to acknowledge every step at once, as if nothing waited for them. */
  boolean forged;

  private final SimulatedFleet fleet;
  private final SimulatedKafka kafka;
  private int answersRead;

  SimulatedTopic(SimulatedFleet fleet) {
    this.fleet = fleet;
    kafka = fleet.kafka;
  }

  /** Each command reads this first, and then the answers from their beginning. */
  @Override
  public TopicRoutes read() {
    answersRead = 0;
    return kafka.routes;
  }

  @Override
  public boolean wasDeleted() {
    return deleted;
  }

  @Override
  public void publish(TopicRoutes routes) {
    kafka.routes =
        serialized && routes != null ? RoutesFormat.read(RoutesFormat.write(routes)) : routes;
    published++;
    if (routes != null && fatal.test(routes)) {
      throw new Killed();
    }
  }

  @Override
  public List<Answer> answers() {
    List<Answer> fresh = List.copyOf(kafka.answers.subList(answersRead, kafka.answers.size()));
    answersRead = kafka.answers.size();
    return fresh.stream().map(this::received).toList();
  }

  private Answer received(Answer answer) {
    if (!forged && !serialized) {
      return answer;
    }
    Answer copy = RoutesFormat.readAnswer(RoutesFormat.write(answer));
    if (forged && copy.guarded) {
      copy.epoch = Long.MAX_VALUE;
      copy.drained = true;
    }
    return copy;
  }

  @Override
  public boolean isCompacted() {
    return compacted;
  }

  @Override
  public void scan(Map<Integer, Long> from, Map<Integer, Long> to, Consumer<Written> visitor) {
    from.forEach(
        (p, first) -> {
          for (long at = first; at < to.get(p); at++) {
            SimulatedKafka.Entry entry = kafka.log(p).get((int) at);
            if (entry.key() != null) {
              visitor.accept(
                  new Written(p, at, entry.key().getBytes(UTF_8), null, entry.mark(), false));
            }
          }
        });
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

  /** Of a long range it misses most records, and so the rare keys. */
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
  public Readers readers() {
    List<GroupMembers.Member> members =
        fleet.members.stream()
            .filter(member -> hasMembers)
            .map(member -> new GroupMembers.Member(member.id, member.id, null, "host", null))
            .toList();
    return new Readers(
        List.of(new Reader(GROUP, members, Map.copyOf(kafka.commits), streams)), List.of());
  }

  @Override
  public Map<String, Map<Integer, Long>> commits(Set<String> groups) {
    return groups.isEmpty() ? Map.of() : Map.of(GROUP, kafka.commits);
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
        GROUP, false, records, seconds, List.of(), List.of(), null, null, null, null, null, null);
  }

  private Map<Integer, Long> each(IntToLongFunction offset) {
    return IntStream.range(0, fleet.partitions)
        .boxed()
        .collect(Collectors.toMap(p -> p, offset::applyAsLong));
  }
}
