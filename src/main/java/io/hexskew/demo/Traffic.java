package io.hexskew.demo;

import io.hexskew.key.grid.Cells;
import io.hexskew.model.Json;
import io.hexskew.routing.CellPartitioner;
import io.hexskew.routing.RoutingInterceptor;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.IntUnaryOperator;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.serialization.StringSerializer;

/** Produces the {@link City}'s rides to a topic, keyed by cell as a real application would. */
public final class Traffic implements AutoCloseable {
  public static final int PARTITIONS = 12;

  static final String ROUTING_TOPIC = "hexskew-routing";

  private static final int MINUTES = 24 * 60;

  /** How long one of the city's minutes takes when it is played. */
  private static final long TICK = 200;

  private final String topic;
  private final City city = new City();
  private final KafkaProducer<String, String> producer;
  private volatile int resolution = City.RESOLUTION;

  private record Request(String vehicle, double lat, double lng) {}

  /** Creates the topic, and the routing topic that its producer follows. */
  public Traffic(String servers, String topic) throws InterruptedException, ExecutionException {
    this.topic = topic;
    Map<String, String> compacted =
        Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT);
    DemoTopics.ensure(
        servers,
        List.of(
            DemoTopics.named(topic, PARTITIONS),
            DemoTopics.named(ROUTING_TOPIC, 1).configs(compacted)));
    Map<String, Object> following =
        Map.of(
            ProducerConfig.BOOTSTRAP_SERVERS_CONFIG,
            servers,
            ProducerConfig.PARTITIONER_CLASS_CONFIG,
            CellPartitioner.class,
            ProducerConfig.INTERCEPTOR_CLASSES_CONFIG,
            RoutingInterceptor.class.getName(),
            ProducerConfig.CLIENT_ID_CONFIG,
            "dispatch-" + topic,
            CellPartitioner.FOLLOW,
            ROUTING_TOPIC);
    producer = new KafkaProducer<>(following, new StringSerializer(), new StringSerializer());
  }

  /**
   * Produces a whole day at once, from this minute on, and returns its size. The city keeps UTC.
   */
  public long replay(Instant from) {
    long first = from.getEpochSecond() / 60;
    long sent = 0;
    for (long minute = first; minute < first + MINUTES; minute++) {
      for (City.Ride ride : city.minute((int) (minute % MINUTES))) {
        send(ride, minute * 60_000 + ride.millis());
        sent++;
      }
    }
    producer.flush();
    return sent;
  }

  /** Plays the day over and over from 15:00, five of its minutes a second, until interrupted. */
  public void playDays() throws InterruptedException {
    play(tick -> (15 * 60 + tick) % MINUTES, Duration.ZERO);
  }

  /** The same with the hot hours alone, as if they had begun some time ago. */
  public void playEvenings(Duration ago) throws InterruptedException {
    play(tick -> 17 * 60 + tick % (4 * 60), ago);
  }

  /** From now on, rides are keyed by their cell at this resolution. */
  public void keyAt(int finer) {
    resolution = finer;
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }

  private void play(IntUnaryOperator minutes, Duration ago) throws InterruptedException {
    long begun = System.currentTimeMillis() - ago.toMillis();
    for (int tick = 0; ; tick++) {
      boolean past = tick < ago.toMillis() / TICK;
      long time = past ? begun + tick * TICK : System.currentTimeMillis();
      city.minute(minutes.applyAsInt(tick)).forEach(ride -> send(ride, time));
      TimeUnit.MILLISECONDS.sleep(past ? 0 : TICK);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The broker is in this process, and flush() waits.
  private void send(City.Ride ride, long time) {
    String value = Json.write(new Request("vehicle-" + ride.vehicle(), ride.lat(), ride.lng()));
    producer.send(new ProducerRecord<>(topic, null, time, Cells.hex(ride.cell(resolution)), value));
  }
}
