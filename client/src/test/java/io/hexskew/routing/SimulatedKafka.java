package io.hexskew.routing;

import io.hexskew.routing.internal.Answer;
import io.hexskew.routing.internal.RoutesFormat;
import io.hexskew.routing.internal.RoutingLog;
import io.hexskew.routing.internal.TopicRoutes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetCommitCallback;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;

/** Logs, one group's commits and a clock, in memory, under the real plug-ins. */
public final class SimulatedKafka {
  public static final String TOPIC = "rides";
  public static final String GROUP = "billing";
  static final String ROUTING = "routing";

  /** An offset that holds no record, as a transaction's marker, has a null key. */
  public record Entry(long time, String key, byte[] value, String mark) {
    public Entry(long time, String key, byte[] value) {
      this(time, key, value, null);
    }
  }

  /** What clients find in the routing topic. */
  public TopicRoutes routes;

  public final List<Answer> answers = new ArrayList<>();
  final Cluster cluster;
  private int joined;

  public final Map<Integer, Long> commits = new HashMap<>();
  public long now = 1_700_000_000_000L;

  /** Thrown at whoever asks for offsets, while it is set. */
  RuntimeException trouble;

  final Map<Integer, Long> starts = new HashMap<>();
  private final Map<TopicPartition, List<Entry>> logs = new HashMap<>();

  public SimulatedKafka(int partitions) {
    List<PartitionInfo> all = new ArrayList<>();
    for (int p = 0; p < partitions; p++) {
      logs.put(new TopicPartition(TOPIC, p), new ArrayList<>());
      all.add(new PartitionInfo(TOPIC, p, null, null, null));
    }
    cluster = new Cluster("", List.of(), all, Set.of(), Set.of());
  }

  public List<Entry> log(int partition) {
    return logs.get(new TopicPartition(TOPIC, partition));
  }

  /** For a {@link #routingLog}. */
  void publish(TopicRoutes record) {
    publish(TOPIC, RoutesFormat.write(record));
  }

  void publish(String key, byte[] value) {
    logs.computeIfAbsent(new TopicPartition(ROUTING, 0), unused -> new ArrayList<>())
        .add(new Entry(now, key, value));
  }

  RoutingLog routingLog() {
    return new RoutingLog(new Client(), ROUTING, (key, note) -> {});
  }

  /** A member of the group, which starts at its commits and gets so many records a poll. */
  public Member member(boolean ordered, int batch, List<Integer> partitions) {
    return new Member(ordered, batch, partitions, false);
  }

  /** The real wrapper, or none, around a consumer of these logs. */
  public final class Member extends SimulatedClient {
    public final String id = "member-" + ++joined;
    public final Consumer<String, byte[]> consumer;

    private final Client client = new Client();
    private final Follower<GroupMember> follower;

    Member(boolean ordered, int batch, List<Integer> partitions, boolean autoCommit) {
      super(SimulatedKafka.this);
      client.batch = batch;
      client.metadata = metadata(id);
      assign(partitions);
      Map<String, Object> settings = Map.of("group.id", GROUP, "enable.auto.commit", autoCommit);
      follower = OrderedConsumer.follower(settings, this, () -> now);
      consumer =
          ordered
              ? OrderedConsumer.wrap(client, settings, follower, () -> client, () -> {}, () -> now)
              : client;
    }

    /** As an eager rebalance does. */
    public void assign(List<Integer> partitions) {
      client.assign(partitions.stream().map(p -> new TopicPartition(TOPIC, p)).toList());
      client.positions.replaceAll((p, zero) -> commits.getOrDefault(p.partition(), 0L));
    }

    /** After a turn of the follower's thread. */
    public ConsumerRecords<String, byte[]> poll() {
      follow();
      return consumer.poll(Duration.ZERO);
    }

    @Override
    Follower<?> follower() {
      return follower;
    }
  }

  @SuppressWarnings({"deprecation", "removal"}) // Only Kafka is meant to make one.
  private static ConsumerGroupMetadata metadata(String member) {
    return new ConsumerGroupMetadata(GROUP, 1, member, Optional.empty());
  }

  /** Kafka's own mock forgets records once polled, and the commits of others' partitions. */
  @SuppressWarnings("UnsynchronizedOverridesSynchronized") // A simulation has one thread.
  private final class Client extends MockConsumer<String, byte[]> {
    private final Map<TopicPartition, Long> positions = new LinkedHashMap<>();
    private final Set<TopicPartition> paused = new HashSet<>();
    private int batch = 500;
    private int turn;
    private ConsumerGroupMetadata metadata;

    Client() {
      super("earliest");
    }

    @Override
    public void assign(Collection<TopicPartition> partitions) {
      positions.clear();
      paused.clear();
      partitions.forEach(partition -> positions.put(partition, 0L));
    }

    @Override
    public Set<String> subscription() {
      return Set.of(TOPIC);
    }

    @Override
    public ConsumerGroupMetadata groupMetadata() {
      return metadata;
    }

    @Override
    public void seekToBeginning(Collection<TopicPartition> partitions) {
      partitions.forEach(partition -> positions.put(partition, 0L));
    }

    @Override
    public void commitSync(Map<TopicPartition, OffsetAndMetadata> offsets, Duration timeout) {
      commitAsync(offsets, null);
    }

    @Override
    public Set<TopicPartition> assignment() {
      return Set.copyOf(positions.keySet());
    }

    @Override
    public ConsumerRecords<String, byte[]> poll(Duration timeout) {
      Map<TopicPartition, List<ConsumerRecord<String, byte[]>>> records = new HashMap<>();
      Map<TopicPartition, OffsetAndMetadata> next = new HashMap<>();
      List<TopicPartition> order = new ArrayList<>(positions.keySet());
      order.removeAll(paused);
      Collections.rotate(order, turn++);
      int left = batch;
      for (TopicPartition p : order) {
        List<Entry> log = logs.get(p);
        for (long at = positions.get(p); at < log.size() && left > 0; at++) {
          Entry entry = log.get((int) at);
          if (entry.key != null) {
            records
                .computeIfAbsent(p, unused -> new ArrayList<>())
                .add(new ConsumerRecord<>(p.topic(), p.partition(), at, entry.key, entry.value));
            left--;
          }
          positions.put(p, at + 1);
          next.put(p, new OffsetAndMetadata(at + 1));
        }
      }
      return new ConsumerRecords<>(records, next);
    }

    @Override
    public void seek(TopicPartition partition, OffsetAndMetadata offset) {
      positions.put(partition, offset.offset());
    }

    @Override
    public long position(TopicPartition partition, Duration timeout) {
      return positions.get(partition);
    }

    @Override
    public void pause(Collection<TopicPartition> partitions) {
      paused.addAll(partitions);
    }

    @Override
    public void resume(Collection<TopicPartition> partitions) {
      partitions.forEach(paused::remove);
    }

    @Override
    public Set<TopicPartition> paused() {
      return Set.copyOf(paused);
    }

    @Override
    public void commitAsync(
        Map<TopicPartition, OffsetAndMetadata> offsets, OffsetCommitCallback callback) {
      offsets.forEach((partition, offset) -> commits.put(partition.partition(), offset.offset()));
    }

    @Override
    public Map<TopicPartition, OffsetAndMetadata> committed(
        Set<TopicPartition> partitions, Duration timeout) {
      return each(
          partitions.stream().filter(p -> commits.containsKey(p.partition())).toList(),
          p -> new OffsetAndMetadata(commits.get(p.partition())));
    }

    @Override
    public List<PartitionInfo> partitionsFor(String topic, Duration timeout) {
      return logs.keySet().stream()
          .filter(p -> p.topic().equals(topic))
          .map(p -> new PartitionInfo(topic, p.partition(), null, null, null))
          .toList();
    }

    @Override
    public Map<TopicPartition, Long> beginningOffsets(
        Collection<TopicPartition> partitions, Duration timeout) {
      return each(partitions, p -> starts.getOrDefault(p.partition(), 0L));
    }

    @Override
    public Map<TopicPartition, Long> endOffsets(
        Collection<TopicPartition> partitions, Duration timeout) {
      if (trouble != null) {
        throw trouble;
      }
      return each(partitions, p -> (long) logs.get(p).size());
    }

    private static <T> Map<TopicPartition, T> each(
        Collection<TopicPartition> partitions, Function<TopicPartition, T> value) {
      return partitions.stream().collect(Collectors.toMap(p -> p, value));
    }
  }
}
