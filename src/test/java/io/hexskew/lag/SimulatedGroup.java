package io.hexskew.lag;

import io.hexskew.model.GroupMembers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.clients.consumer.RoundRobinAssignor;
import org.apache.kafka.clients.consumer.internals.AbstractPartitionAssignor;
import org.apache.kafka.common.TopicPartition;

/**
 * A consumer group and its topics, in steps of a quarter of a second. Its members work as Kafka's
 * Java consumer does: they fetch from all their partitions, work through one fetch after another,
 * and commit between two polls once the commit interval is up.
 */
final class SimulatedGroup {
  static final long STEP = 250;
  private static final int POLLED = 500;

  final class Partition {
    final TopicPartition id;
    double rate;
    long end;
    long position;
    long committed;
    boolean poisoned;

    /** The end after each step, which is what a look-up by timestamp searches. */
    private int[] ends = new int[1024];

    Partition(TopicPartition id, double rate) {
      this.id = id;
      this.rate = rate;
    }

    void write(long records) {
      end += records;
    }

    TimestampLookup.Stamp firstSince(long time) {
      int from = (int) Math.min(steps, Math.max(0, Math.floorDiv(time - start + STEP - 1, STEP)));
      long offset = from == 0 ? 0 : ends[from - 1];
      for (int step = from; step < steps; step++) {
        if (ends[step] > offset) {
          return new TimestampLookup.Stamp(offset, start + step * STEP);
        }
      }
      return TimestampLookup.NONE;
    }
  }

  final class Member {
    final String name;
    final List<Partition> held = new ArrayList<>();
    double capacity;
    int generation;
    boolean running = true;

    /** A poison record stops a Java member everywhere, and a Sarama one on its partition. */
    boolean blocksAsAWhole = true;

    private double credit;
    private int turn;
    private long fetched;
    private long polled;
    private long commitDue = now() + random.nextLong(commitInterval);

    Member(String name, double capacity) {
      this.name = name;
      this.capacity = capacity;
    }

    private void work() {
      if (!running || (blocksAsAWhole && held.stream().anyMatch(p -> p.poisoned))) {
        return;
      }
      credit += capacity * STEP / 1000 * (0.9 + 0.2 * random.nextDouble());
      for (int idle = 0; credit >= 1 && idle <= held.size() && !held.isEmpty(); ) {
        if (polled == 0) {
          commitIfDue();
          if (fetched == 0) {
            turn = (turn + 1) % held.size();
            Partition next = held.get(turn);
            fetched = next.poisoned ? 0 : Math.min(fetchSize, next.end - next.position);
          }
          polled = Math.min(POLLED, fetched);
          fetched -= polled;
        }
        long done = Math.min(polled, (long) credit);
        held.get(turn).position += done;
        polled -= done;
        credit -= done;
        idle = done == 0 ? idle + 1 : 0;
      }
      credit = Math.min(credit, 1);
    }

    private void commitIfDue() {
      if (now() >= commitDue) {
        held.forEach(partition -> partition.committed = partition.position);
        commitDue = now() + commitInterval;
      }
    }
  }

  final String name;
  final List<Partition> partitions = new ArrayList<>();
  final List<Member> members = new ArrayList<>();
  GroupMembers.Protocol protocol = GroupMembers.Protocol.CLASSIC;
  String assignor = "range";
  long commitInterval = 5_000;

  /** The records in one partition's fetch. */
  int fetchSize = 2_000;

  private final SplittableRandom random;
  private final long start;
  private int steps;

  SimulatedGroup(String name, long start, SplittableRandom random) {
    this.name = name;
    this.start = start;
    this.random = random;
  }

  long now() {
    return start + steps * STEP;
  }

  SimulatedGroup topic(double... rates) {
    String topic = name + "-" + (char) ('a' + topics().size());
    IntStream.range(0, rates.length)
        .forEach(p -> partitions.add(new Partition(new TopicPartition(topic, p), rates[p])));
    return this;
  }

  /** Replaces the members, and assigns the partitions with one of Kafka's own assignors. */
  SimulatedGroup members(int count, double capacity) {
    partitions.forEach(partition -> partition.position = partition.committed);
    members.clear();
    IntStream.range(0, count).forEach(m -> members.add(new Member("m%02d".formatted(m), capacity)));
    Map<String, Integer> sizes = new HashMap<>();
    topics().forEach((topic, its) -> sizes.put(topic, its.size()));
    Map<String, ConsumerPartitionAssignor.Subscription> subscriptions = new HashMap<>();
    members.forEach(
        m ->
            subscriptions.put(
                m.name, new ConsumerPartitionAssignor.Subscription(List.copyOf(sizes.keySet()))));
    AbstractPartitionAssignor stock =
        assignor.equals("range") ? new RangeAssignor() : new RoundRobinAssignor();
    Map<String, List<TopicPartition>> assigned = stock.assign(sizes, subscriptions);
    members.forEach(
        m ->
            partitions.stream()
                .filter(p -> assigned.get(m.name).contains(p.id))
                .forEach(m.held::add));
    return this;
  }

  void pass(long millis) {
    for (long passed = 0; passed < millis; passed += STEP) {
      for (Partition partition : partitions) {
        double mean = partition.rate * STEP / 1000;
        // Arrivals scatter as those of a Poisson process do.
        partition.write(
            (long)
                Math.max(0, mean + Math.sqrt(mean) * random.nextGaussian() + random.nextDouble()));
        if (steps == partition.ends.length) {
          partition.ends = Arrays.copyOf(partition.ends, 2 * steps);
        }
        partition.ends[steps] = (int) partition.end;
      }
      steps++;
      members.forEach(Member::work);
    }
  }

  SortedMap<String, List<Partition>> topics() {
    SortedMap<String, List<Partition>> topics = new TreeMap<>();
    partitions.forEach(
        p -> topics.computeIfAbsent(p.id.topic(), unused -> new ArrayList<>()).add(p));
    return topics;
  }

  GroupMembers describe() {
    List<GroupMembers.Member> described = new ArrayList<>();
    for (Member member : members) {
      SortedMap<String, List<Integer>> held = new TreeMap<>();
      member.held.forEach(
          p ->
              held.computeIfAbsent(p.id.topic(), unused -> new ArrayList<>())
                  .add(p.id.partition()));
      if (member.running && protocol != GroupMembers.Protocol.SIMPLE) {
        described.add(
            new GroupMembers.Member(
                member.name + "-" + member.generation, member.name, null, "10.0.0.1", held));
      }
    }
    return new GroupMembers(protocol, assignor, false, described);
  }
}
