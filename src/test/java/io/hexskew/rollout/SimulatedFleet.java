package io.hexskew.rollout;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.routing.SimulatedKafka;
import io.hexskew.testing.KeyOrder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Two producers and a group of three consumers, which work while a rollout sleeps. */
final class SimulatedFleet implements Pacer {
  private static final int TICK = 100;
  private static final int MEMBERS = 3;

  final SimulatedKafka kafka;
  final KeyOrder order = new KeyOrder();
  final int partitions;
  final List<ToIntFunction<String>> producers = new ArrayList<>();

  /** Null stops the producers. */
  Function<SplittableRandom, String> keys;

  boolean consuming = true;
  double crashesPerTick;

  /** The first producer's records take this many milliseconds to reach each of these partitions. */
  final Map<Integer, Integer> queueing = new HashMap<>();

  private final SplittableRandom random;
  private final boolean ordered;
  private final List<Member> members = new ArrayList<>();
  private final Map<List<Integer>, Queue<SimulatedKafka.Entry>> batches = new HashMap<>();

  private record Member(Consumer<String, byte[]> consumer, Map<Integer, Long> uncommitted) {}

  SimulatedFleet(long seed, int partitions, boolean ordered) {
    this.partitions = partitions;
    this.ordered = ordered;
    random = new SplittableRandom(seed);
    kafka = new SimulatedKafka(partitions);
    producers.add(kafka.partitioner(partitions, 0));
    producers.add(kafka.partitioner(partitions, 200));
    rebalance();
  }

  @Override
  public Instant now() {
    return Instant.ofEpochMilli(kafka.now);
  }

  @Override
  public void sleep(Duration span) {
    for (long left = span.toMillis(); left > 0; left -= TICK) {
      kafka.now += TICK;
      produce();
      if (random.nextDouble() < crashesPerTick) {
        rebalance();
      }
      if (consuming) {
        members.forEach(this::consume);
      }
    }
  }

  /** Stops the producers, and gives the consumers ten minutes. */
  void drain() {
    keys = null;
    consuming = true;
    for (int second = 0; second < 600 && order.unprocessed() > 0; second++) {
      sleep(Duration.ofSeconds(1));
    }
  }

  /** Each producer's batch for each partition lingers for its own time, and a marker may follow. */
  private void produce() {
    for (int p = 0; p < producers.size() && keys != null; p++) {
      for (int i = 0; i < 2; i++) {
        String key = keys.apply(random);
        batches
            .computeIfAbsent(
                List.of(p, producers.get(p).applyAsInt(key)), unused -> new ArrayDeque<>())
            .add(new SimulatedKafka.Entry(kafka.now, key, order.next(p, key).getBytes(UTF_8)));
      }
    }
    batches.forEach(
        (route, batch) -> {
          int delay = route.get(0) == 0 ? queueing.getOrDefault(route.get(1), 0) : 0;
          while (delay > 0 && !batch.isEmpty() && kafka.now - batch.peek().time() >= delay) {
            kafka.log(route.get(1)).add(batch.remove());
          }
          if (delay == 0
              && !batch.isEmpty()
              && kafka.now - batch.peek().time() >= random.nextInt(800)) {
            kafka.log(route.get(1)).addAll(batch);
            kafka.log(route.get(1)).add(new SimulatedKafka.Entry(kafka.now, null, null));
            batch.clear();
          }
        });
  }

  /** It commits about every second, and only as far as its last record. */
  private void consume(Member member) {
    for (ConsumerRecord<String, byte[]> record : member.consumer.poll(Duration.ZERO)) {
      order.process(record.key(), new String(record.value(), UTF_8));
      member.uncommitted.put(record.partition(), record.offset() + 1);
    }
    if (random.nextInt(10) == 0) {
      kafka.commits.putAll(member.uncommitted);
      member.uncommitted.clear();
    }
  }

  /** All members die without committing, and new ones share the partitions in another way. */
  private void rebalance() {
    int shift = random.nextInt(MEMBERS);
    members.clear();
    for (int m = 0; m < MEMBERS; m++) {
      int own = m;
      List<Integer> assigned =
          IntStream.range(0, partitions).filter(p -> (p + shift) % MEMBERS == own).boxed().toList();
      members.add(new Member(kafka.member(ordered, 8, assigned), new HashMap<>()));
    }
  }
}
