package io.hexskew.routing;

import static io.hexskew.routing.SimulatedKafka.TOPIC;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.routing.internal.Call;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.header.Header;

/** The real partitioner and interceptor, around a queue for each partition. */
public final class SimulatedProducer extends SimulatedClient {
  public static final long DELIVERY_TIMEOUT = 8_000;

  @SuppressWarnings("StaticAssignmentOfThrowable") // Stack traces would take most of the time.
  private static final TimeoutException EXPIRED = new TimeoutException("expired");

  /** How long a record waits in the queue of each partition. */
  public IntToLongFunction linger = partition -> 0;

  /** Records that have expired in a queue. */
  public int failed;

  private final SendTracker tracker;
  private final CellPartitioner partitioner;
  private final RoutingInterceptor<byte[], byte[]> interceptor;
  private final Map<Integer, Queue<SimulatedKafka.Entry>> queues = new TreeMap<>();

  public SimulatedProducer(SimulatedKafka kafka, String id) {
    super(kafka);
    Map<String, Object> settings =
        Map.of(
            "client.id",
            id,
            "max.block.ms",
            0,
            "request.timeout.ms",
            1_000,
            "delivery.timeout.ms",
            DELIVERY_TIMEOUT);
    tracker = new SendTracker(settings, this, () -> kafka.now);
    partitioner = new CellPartitioner(tracker);
    interceptor = new RoutingInterceptor<>(tracker);
  }

  /** Returns false where the key is held, and then does not ask for the value. */
  public boolean send(String key, Supplier<String> value) {
    byte[] bytes = key.getBytes(UTF_8);
    Header mark =
        interceptor
            .onSend(new ProducerRecord<>(TOPIC, bytes, null))
            .headers()
            .lastHeader(Call.MARK);
    try {
      int partition = partitioner.partition(TOPIC, key, bytes, null, null, kafka.cluster);
      queues
          .computeIfAbsent(partition, unused -> new ArrayDeque<>())
          .add(
              new SimulatedKafka.Entry(
                  kafka.now,
                  key,
                  value.get().getBytes(UTF_8),
                  mark == null ? null : new String(mark.value(), UTF_8)));
      return true;
    } catch (TimeoutException held) {
      acknowledge(-1, -1);
      return false;
    }
  }

  /** Writes what has lingered, and then a transaction's marker. */
  public void flush() {
    queues.forEach(
        (partition, queue) -> {
          int before = kafka.log(partition).size();
          while (!queue.isEmpty()) {
            long age = kafka.now - queue.peek().time();
            if (age >= DELIVERY_TIMEOUT) {
              queue.remove();
              failed++;
              acknowledge(partition, -1);
            } else if (!isCut() && age >= linger.applyAsLong(partition)) {
              kafka.log(partition).add(queue.remove());
              acknowledge(partition, kafka.log(partition).size() - 1L);
            } else {
              break;
            }
          }
          if (kafka.log(partition).size() > before) {
            kafka.log(partition).add(new SimulatedKafka.Entry(kafka.now, null, null));
          }
        });
  }

  public int queued() {
    return queues.values().stream().mapToInt(Queue::size).sum();
  }

  /** Where it would send a key now. */
  public int partitionOf(String key) {
    int partition =
        partitioner.partition(TOPIC, key, key.getBytes(UTF_8), null, null, kafka.cluster);
    TopicSender sender = tracker.topics.of(TOPIC);
    sender.withdraw(sender.threads.current());
    return partition;
  }

  @Override
  Follower<?> follower() {
    return tracker.topics;
  }

  private void acknowledge(int partition, long offset) {
    interceptor.onAcknowledgement(
        new RecordMetadata(new TopicPartition(TOPIC, partition), offset, 0, 0, 0, 0),
        offset < 0 ? EXPIRED : null);
  }
}
