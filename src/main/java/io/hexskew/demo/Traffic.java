package io.hexskew.demo;

import io.hexskew.key.grid.Cells;
import io.hexskew.model.Json;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;

/** Produces the {@link City}'s rides to a topic, keyed by cell as a real application would. */
public final class Traffic implements AutoCloseable {
  public static final int PARTITIONS = 12;

  private static final int MINUTES = 24 * 60;

  private final String topic;
  private final City city = new City();
  private final KafkaProducer<String, String> producer;

  private record Request(String vehicle, double lat, double lng) {}

  /** Creates the topic. */
  public Traffic(String servers, String topic) throws InterruptedException, ExecutionException {
    this.topic = topic;
    Map<String, Object> config = Map.of(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, servers);
    try (Admin admin = Admin.create(config)) {
      admin.createTopics(List.of(new NewTopic(topic, PARTITIONS, (short) 1))).all().get();
      // A broker that does not lead its new partitions yet turns batches away, and reorders them.
      Map<TopicPartition, OffsetSpec> ends = new HashMap<>();
      IntStream.range(0, PARTITIONS)
          .forEach(p -> ends.put(new TopicPartition(topic, p), OffsetSpec.latest()));
      while (admin
          .listOffsets(ends)
          .all()
          .toCompletionStage()
          .handle((led, failure) -> failure != null)
          .toCompletableFuture()
          .get()) {
        TimeUnit.MILLISECONDS.sleep(20);
      }
    }
    producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
  }

  /** Produces the whole day at once, stamped as {@code day} in UTC, and returns its size. */
  public long replay(LocalDate day) {
    long midnight = day.atStartOfDay(ZoneOffset.UTC).toInstant().toEpochMilli();
    long sent = 0;
    for (int minute = 0; minute < MINUTES; minute++) {
      for (City.Ride ride : city.minute(minute)) {
        send(ride, midnight + minute * 60_000L + ride.millis());
        sent++;
      }
    }
    producer.flush();
    return sent;
  }

  /** Plays the day over and over from 15:00, five of its minutes a second, until interrupted. */
  public void play() throws InterruptedException {
    for (int minute = 15 * 60; ; minute = (minute + 1) % MINUTES) {
      city.minute(minute).forEach(ride -> send(ride, System.currentTimeMillis()));
      TimeUnit.MILLISECONDS.sleep(200);
    }
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The broker is in this process, and flush() waits.
  private void send(City.Ride ride, long time) {
    String value = Json.write(new Request("vehicle-" + ride.vehicle(), ride.lat(), ride.lng()));
    producer.send(new ProducerRecord<>(topic, null, time, Cells.hex(ride.cell()), value));
  }
}
