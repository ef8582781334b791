package io.hexskew.rollout;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.routing.SimulatedClient;
import io.hexskew.routing.SimulatedKafka;
import io.hexskew.routing.SimulatedProducer;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.testing.KeyOrder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Producers and one group's members, which work, and fail, while a rollout sleeps. */
final class SimulatedFleet implements Pacer {
  final SimulatedKafka kafka;
  final KeyOrder order = new KeyOrder();
  final int partitions;
  final List<SimulatedProducer> producers = new ArrayList<>();
  final List<SimulatedKafka.Member> members = new ArrayList<>();

  /** Null stops the producers. */
  Function<SplittableRandom, String> keys;

  /** A further producer, without the plug-in, places keys by this table. */
  RoutingTable outsider;

  boolean consuming = true;
  double faultsPerTick;

  private final SplittableRandom random;
  private final boolean ordered;
  private final long tick;
  private final Map<SimulatedKafka.Member, Map<Integer, Long>> uncommitted = new HashMap<>();
  private final Map<SimulatedProducer, Integer> numbers = new HashMap<>();
  private long lost;

  SimulatedFleet(long seed, int partitions, boolean ordered, long tick) {
    this.partitions = partitions;
    this.ordered = ordered;
    this.tick = tick;
    random = new SplittableRandom(seed);
    kafka = new SimulatedKafka(partitions);
    startProducer();
    startProducer();
    startMember();
    startMember();
  }

  @Override
  public Instant now() {
    return Instant.ofEpochMilli(kafka.now);
  }

  @Override
  public void sleep(Duration span) {
    for (long left = span.toMillis(); left > 0; left -= tick) {
      kafka.now += tick;
      if (random.nextDouble() < faultsPerTick) {
        fail();
      }
      producers.forEach(this::produce);
      if (outsider != null && keys != null) {
        String key = keys.apply(random);
        kafka
            .log(outsider.partition(key.getBytes(UTF_8), null))
            .add(new SimulatedKafka.Entry(kafka.now, key, order.next(-1, key).getBytes(UTF_8)));
      }
      members.forEach(this::consume);
    }
  }

  /** Ends the faults and the traffic. Returns how many written records stay unprocessed. */
  long drain() {
    keys = null;
    consuming = true;
    faultsPerTick = 0;
    for (int second = 0; second < 600 && unprocessed() > 0; second++) {
      sleep(Duration.ofSeconds(1));
    }
    return unprocessed();
  }

  void join(SimulatedKafka.Member member) {
    members.add(member);
    rebalance();
  }

  int partitionOf(String key) {
    producers.get(0).follow();
    return producers.get(0).partitionOf(key);
  }

  private void startMember() {
    join(kafka.member(ordered, 16, List.of()));
  }

  private long unprocessed() {
    return order.unprocessed() - lost - producers.stream().mapToInt(p -> p.failed).sum();
  }

  private void startProducer() {
    SimulatedProducer producer = new SimulatedProducer(kafka, "producer-" + numbers.size());
    long[] lingers = random.longs(partitions, 0, 4 * tick).toArray();
    producer.linger = partition -> lingers[partition];
    numbers.put(producer, numbers.size());
    producers.add(producer);
  }

  /** The application sends before the follower's thread has had its turn, as after a pause. */
  private void produce(SimulatedProducer producer) {
    if (producer.isPaused()) {
      return;
    }
    for (int i = 0; i < 2 && keys != null; i++) {
      String key = keys.apply(random);
      producer.send(key, () -> order.next(numbers.get(producer), key));
    }
    producer.flush();
    if (random.nextInt(4) > 0) {
      producer.follow();
    }
  }

  /** It commits now and then, and only as far as its last record. A cut spares its fetches. */
  private void consume(SimulatedKafka.Member member) {
    if (!consuming || member.isPaused()) {
      member.follow();
      return;
    }
    Map<Integer, Long> processed = uncommitted.get(member);
    for (ConsumerRecord<String, byte[]> record : member.consumer.poll(Duration.ZERO)) {
      order.process(record.key(), new String(record.value(), UTF_8));
      processed.put(record.partition(), record.offset() + 1);
    }
    if (random.nextBoolean()) {
      kafka.commits.putAll(processed);
      processed.clear();
    }
    if (random.nextInt(4) > 0) {
      member.follow();
    }
  }

  private void fail() {
    SimulatedProducer producer = producers.get(random.nextInt(producers.size()));
    SimulatedKafka.Member member = members.get(random.nextInt(members.size()));
    SimulatedClient client = random.nextBoolean() ? producer : member;
    long until = kafka.now + random.nextLong(random.nextBoolean() ? 8_000 : 40_000);
    switch (random.nextInt(6)) {
      case 0, 1 -> client.cutUntil = client.isCovered() ? until : 0;
      case 2 -> client.pausedUntil = client.isCovered() ? until : 0;
      case 3 -> rebalance();
      case 4 -> {
        if (random.nextBoolean() || producers.size() == 1) {
          startProducer();
        } else {
          producers.remove(producer);
          lost += producer.queued() + producer.failed;
          if (producer.queued() == 0 && !producer.isPaused()) {
            producer.leave();
          }
        }
      }
      default -> {
        members.remove(member);
        startMember();
      }
    }
  }

  /** What was not committed comes again. */
  private void rebalance() {
    int shift = random.nextInt(members.size());
    for (int m = 0; m < members.size(); m++) {
      int own = m;
      members
          .get(m)
          .assign(
              IntStream.range(0, partitions)
                  .filter(p -> (p + shift) % members.size() == own)
                  .boxed()
                  .toList());
      uncommitted.put(members.get(m), new HashMap<>());
    }
  }
}
