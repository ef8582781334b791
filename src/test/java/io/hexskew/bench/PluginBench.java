package io.hexskew.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.key.KeySpace;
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
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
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
  private static final int ROUNDS = 301;
  private static final int WARM_UPS = 30;
  private static final byte[] VALUE = new byte[100];

  private final Map<String, Object> config;
  private final int records;
  private final List<Long> cells;
  private final byte[][] keys = new byte[1 << 16][];

  /** A topic whose keys are spelled so, under a table for cells of this resolution. */
  private record Case(String topic, int resolution, LongFunction<String> key) {}

  private PluginBench(String servers, int records) {
    config = Map.of(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, servers);
    this.records = records;
    cells =
        IntStream.range(0, CELLS)
            .mapToObj(i -> Geo.cellAt(30 + i % 141 * 0.01, -97 + Math.floorDiv(i, 141) * 0.01, 9))
            .toList();
  }

  static void run(String servers) throws Exception {
    new PluginBench(servers, Integer.getInteger("bench.plugin.records", 100_000)).race();
  }

  private void race() throws Exception {
    List<Case> cases =
        List.of(
            new Case("moved-cells", 9, Cells::hex),
            new Case("split-cells", 6, Cells::hex),
            new Case("text-keys", 9, cell -> "customer-" + Math.floorMod(cell, 99_999_989)),
            new Case("json-keys", 9, cell -> "{\"cell\":\"" + Cells.hex(cell) + "\"}"));
    try (Admin admin = Admin.create(config)) {
      create(admin, ROUTING, 1);
      for (Case each : cases) {
        create(admin, each.topic(), PARTITIONS);
        try (KafkaProducer<byte[], byte[]> producer = producer(Map.of())) {
          byte[] routes = RoutesFormat.write(TopicRoutes.of(table(each)));
          producer.send(new ProducerRecord<>(ROUTING, each.topic().getBytes(UTF_8), routes)).get();
        }
        SplittableRandom random = new SplittableRandom(14);
        Arrays.setAll(keys, i -> key(each, (int) Math.pow(CELLS, random.nextDouble()) - 1));
        race(each.topic());
        admin.deleteTopics(List.of(each.topic())).all().get();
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

  /** Listed keys stay where the hash puts them, so the plug-in gains nothing from an even load. */
  private RoutingTable table(Case of) {
    Map<Long, int[]> entries = new HashMap<>();
    for (int rank = 0; rank < LISTED; rank++) {
      byte[] key = key(of, rank);
      entries.put(KeySpace.H3.idOf(key), new int[] {KnownPartitioner.murmur2(key) % PARTITIONS});
    }
    return new RoutingTable(
        new RoutingTable.Header(of.resolution(), PARTITIONS, KnownPartitioner.MURMUR2, "hex")
            .nested(9),
        entries);
  }

  private byte[] key(Case of, int rank) {
    return of.key().apply(cells.get(rank)).getBytes(UTF_8);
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
