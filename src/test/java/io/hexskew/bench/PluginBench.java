package io.hexskew.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.routing.CellPartitioner;
import io.hexskew.routing.RoutingInterceptor;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.routing.internal.RoutesFormat;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.routing.internal.TopicRoutes;
import io.hexskew.testing.Kafka;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A producer at full speed that follows the routing topic, against the stock producer. */
final class PluginBench {
  private static final String ROUTING = "bench-routing";
  private static final int PARTITIONS = 12;
  private static final int CELLS = 20_000;
  private static final int LISTED = 200;
  private static final int ROUNDS = 201;
  private static final int WARM_UPS = 30;
  private static final byte[] VALUE = new byte[100];

  private final Map<String, Object> config;
  private final int records;
  private final List<Long> cells;
  private final byte[][] keys = new byte[1 << 16][];

  private PluginBench(String servers, int records) {
    config = Map.of(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, servers);
    this.records = records;
    cells =
        IntStream.range(0, CELLS)
            .mapToObj(i -> Geo.cellAt(30 + i % 141 * 0.01, -97 + Math.floorDiv(i, 141) * 0.01, 9))
            .toList();
    SplittableRandom random = new SplittableRandom(14);
    for (int i = 0; i < keys.length; i++) {
      keys[i] =
          Cells.hex(cells.get((int) Math.pow(CELLS, random.nextDouble()) - 1)).getBytes(UTF_8);
    }
  }

  static void run(String servers) throws Exception {
    new PluginBench(servers, Integer.getInteger("bench.plugin.records", 100_000)).race();
  }

  private void race() throws Exception {
    Map<String, RoutingTable> tables = new LinkedHashMap<>();
    RoutingTable.Header exact =
        new RoutingTable.Header(9, PARTITIONS, KnownPartitioner.MURMUR2, "hex");
    RoutingTable.Header split =
        new RoutingTable.Header(6, PARTITIONS, KnownPartitioner.MURMUR2, "hex").nested(9);
    tables.put("moved-cells", new RoutingTable(exact, busiest()));
    tables.put("split-cells", new RoutingTable(split, busiest()));
    try (Admin admin = Admin.create(config)) {
      create(admin, ROUTING, 1);
      for (Map.Entry<String, RoutingTable> table : tables.entrySet()) {
        create(admin, table.getKey(), PARTITIONS);
        try (KafkaProducer<byte[], byte[]> producer = producer(Map.of())) {
          byte[] routes = RoutesFormat.write(TopicRoutes.of(table.getValue()));
          producer
              .send(new ProducerRecord<>(ROUTING, table.getKey().getBytes(UTF_8), routes))
              .get();
        }
        race(table.getKey());
        admin.deleteTopics(List.of(table.getKey())).all().get();
      }
    }
  }

  /** The two take short turns, and each pair gives a ratio, so that drift cancels. */
  private void race(String topic) {
    try (KafkaProducer<byte[], byte[]> stock = producer(Map.of());
        KafkaProducer<byte[], byte[]> following =
            producer(
                Map.of(
                    ProducerConfig.PARTITIONER_CLASS_CONFIG,
                    CellPartitioner.class,
                    ProducerConfig.INTERCEPTOR_CLASSES_CONFIG,
                    RoutingInterceptor.class.getName(),
                    CellPartitioner.FOLLOW,
                    ROUTING))) {
      List<Double> ratios = new ArrayList<>();
      List<Double> rates = new ArrayList<>();
      for (int round = -WARM_UPS; round < ROUNDS; round++) {
        boolean stockFirst = round % 2 == 0;
        double first = rate(stockFirst ? stock : following, topic);
        double second = rate(stockFirst ? following : stock, topic);
        if (round >= 0) {
          ratios.add(stockFirst ? second / first : first / second);
          rates.add(stockFirst ? first : second);
        }
      }
      ratios.sort(null);
      rates.sort(null);
      Bench.say(
          "  %s: %.3fx the rate of the stock producer's %,.0f records/s (quartiles %.3f and %.3f)",
          topic,
          ratios.get(ROUNDS / 2),
          rates.get(ROUNDS / 2),
          ratios.get(ROUNDS / 4),
          ratios.get(ROUNDS - 1 - ROUNDS / 4));
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback counts what was written.
  private double rate(KafkaProducer<byte[], byte[]> producer, String topic) {
    AtomicLong written = new AtomicLong();
    long begun = System.nanoTime();
    for (int i = 0; i < records; i++) {
      producer.send(
          new ProducerRecord<>(topic, keys[i % keys.length], VALUE),
          (where, failure) -> written.addAndGet(failure == null ? 1 : 0));
    }
    producer.flush();
    double seconds = (System.nanoTime() - begun) / 1e9;
    if (written.get() != records) {
      throw new AssertionError("Only " + written + " records were written");
    }
    return records / seconds;
  }

  /** Each stays where the hash puts it, so that the plug-in gains nothing from an even load. */
  private Map<Long, int[]> busiest() {
    Map<Long, int[]> entries = new HashMap<>();
    for (long cell : cells.subList(0, LISTED)) {
      byte[] key = Cells.hex(cell).getBytes(UTF_8);
      entries.put(cell, new int[] {KnownPartitioner.MURMUR2.partition(key, cell, PARTITIONS)});
    }
    return entries;
  }

  private static void create(Admin admin, String topic, int partitions) throws Exception {
    admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1))).all().get();
    Kafka.awaitLeaders(admin, topic, partitions);
  }

  private KafkaProducer<byte[], byte[]> producer(Map<String, ?> settings) {
    Map<String, Object> all = new HashMap<>(config);
    all.putAll(settings);
    return new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer());
  }
}
