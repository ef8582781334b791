package io.hexskew.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.model.Json;
import io.hexskew.model.TopKey;
import io.hexskew.model.Window;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Encodings;
import io.hexskew.testing.History;
import io.hexskew.testing.Results;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.utils.Utils;

/** Keys that are no cells against H3 keys, and Avro and Protobuf positions against JSON. */
final class KeysBench {
  /** Divides the number of records, for a quick trial of one round. */
  private static final int SHRINK = Integer.getInteger("bench.shrink", 1);

  private static final int PARTITIONS = 24;
  private static final int WINDOWS = 12;
  private static final int KEYS = 10_000;
  private static final int ROUNDS = SHRINK == 1 ? 3 : 1;
  private static final int SMALL_HEAP = 512;
  private static final String HOT = "tenant-7";
  private static final int HOT_ONE_IN = 20;

  private static final Schema AVRO =
      Encodings.schema(
          """
          {'type':'record','name':'Ping','fields':[{'name':'vehicle','type':'string'},{'name':'ts','type':'long'},
           {'name':'lat','type':'double'},{'name':'lng','type':'double'},{'name':'speed','type':'double'},
           {'name':'heading','type':'int'},{'name':'status','type':'string'}]}""");
  private static final String PROTO =
      """
      syntax = "proto3";
      message Ping {
        string vehicle = 1; int64 ts = 2; double lat = 3; double lng = 4;
        double speed = 5; int32 heading = 6; string status = 7;
      }""";

  private final String servers;
  private final Fleet fleet = new Fleet(KEYS);
  private final int[] homes = fleet.homes(PARTITIONS);

  /** A record that goes where the cell with this index goes. */
  private record Made(int cell, byte[] key, byte[] value) {}

  KeysBench(String servers) {
    this.servers = servers;
  }

  void keys() throws Exception {
    byte[][] tenants =
        IntStream.range(0, KEYS).mapToObj(i -> text("tenant-" + i)).toArray(byte[][]::new);
    race(
        "10,000 text keys",
        Backfill.KEYED,
        30_000_000,
        () -> {
          IntSupplier draws = Shape.ZIPF.draws(homes);
          return i -> {
            int cell = draws.getAsInt();
            return new Made(cell, tenants[cell], fleet.value(cell, i));
          };
        });

    int[][] cellsOn = new int[PARTITIONS][];
    for (int p = 0; p < PARTITIONS; p++) {
      int partition = p;
      cellsOn[p] = IntStream.range(0, KEYS).filter(cell -> homes[cell] == partition).toArray();
    }
    race(
        "50 million unique keys",
        topic -> Backfill.KEYED.count(topic, SMALL_HEAP, run -> checkHotKey(run, topic.name())),
        50_000_000L * HOT_ONE_IN / (HOT_ONE_IN - 1),
        () -> {
          SplittableRandom random = new SplittableRandom(4);
          return i -> {
            byte[] key =
                text(
                    i % HOT_ONE_IN == 0
                        ? HOT
                        : new UUID(random.nextLong(), random.nextLong()).toString());
            int[] cells = cellsOn[Utils.toPositive(Utils.murmur2(key)) % PARTITIONS];
            int cell = cells[random.nextInt(cells.length)];
            return new Made(cell, key, fleet.value(cell, i));
          };
        });
  }

  void encodings(Path folder) throws Exception {
    Race race = new Race();
    Race.Runner json = race.enter("JSON", Backfill.FROM_JSON, positions("json", KeysBench::text));
    Race.Runner avro =
        race.enter(
            "Avro",
            withSchema(Files.writeString(folder.resolve("ping.avsc"), AVRO.toString())),
            positions("avro", value -> Encodings.avro(AVRO, value)));
    Race.Runner protobuf =
        race.enter(
            "Protobuf",
            withSchema(Files.writeString(folder.resolve("ping.proto"), PROTO)),
            positions("protobuf", KeysBench::protobuf));
    Race.Runner textbook =
        race.enter("textbook DataStream", Rival.TEXTBOOK_FROM_JSON, json.topic());
    race.run(ROUNDS);
    Bench.compare(json, textbook);
    Bench.compare(avro, json);
    Bench.compare(protobuf, json);
    Stream.of(json, avro, protobuf).map(Race.Runner::topic).forEach(Topic::delete);
  }

  /** Against the same records on the same partitions, keyed by their cells. */
  private void race(String name, Contender own, long records, Supplier<LongFunction<Made>> maker)
      throws Exception {
    Race race = new Race();
    Race.Runner text = race.enter(name, own, load("text-" + records, records, maker.get()));
    Topic cells = load("cells-" + records, records, twin(maker.get()));
    Race.Runner h3 = race.enter("H3 keys", Backfill.KEYED, cells);
    race.run(ROUNDS);
    Bench.compare(text, h3);
    Stream.of(text, h3).map(Race.Runner::topic).forEach(Topic::delete);
  }

  private LongFunction<Made> twin(LongFunction<Made> maker) {
    return i -> {
      Made made = maker.apply(i);
      return new Made(made.cell, fleet.key(made.cell), made.value);
    };
  }

  private static void checkHotKey(RunFolder run, String topic) {
    List<Window> windows = run.windows(topic);
    for (Window window : windows) {
      TopKey top = window.topKeys().get(0);
      assertThat(top.key()).isEqualTo(HOT);
      assertThat(top.share()).isCloseTo(1.0 / HOT_ONE_IN, within(0.001));
    }
    Bench.say(
        "  in %d MB, %s has %.4f%%, with a stated error of at most %.4f points",
        SMALL_HEAP,
        HOT,
        100 * Results.busiestKey(run, topic).share(),
        windows.stream()
            .mapToDouble(w -> w.keyError() == null ? 0 : 100.0 * w.keyError() / w.events())
            .max()
            .orElseThrow());
  }

  /** Keyed by vehicle, so that every value is read. Each cell has a few values, made once. */
  private Topic positions(String name, Function<String, byte[]> encoding) {
    IntSupplier draws = Shape.ZIPF.draws(homes);
    Map<Long, Made> made = new HashMap<>();
    return load(
        name,
        10_000_000,
        i -> {
          int cell = draws.getAsInt();
          return made.computeIfAbsent(
              cell + KEYS * (i % 16),
              unused ->
                  new Made(
                      cell,
                      text("bus-" + cell),
                      encoding.apply(new String(fleet.value(cell, i), US_ASCII))));
        });
  }

  private static Backfill withSchema(Path file) {
    return Backfill.of(Backfill.FROM_JSON.flags(), "--value-schema", file);
  }

  private static byte[] protobuf(String json) {
    JsonNode ping = Json.read(json, JsonNode.class);
    return Encodings.protobuf(
        1, ping.get("vehicle").asText(),
        2, ping.get("ts").asLong(),
        3, ping.get("lat").asDouble(),
        4, ping.get("lng").asDouble(),
        5, ping.get("speed").asDouble(),
        6, ping.get("heading").asLong(),
        7, ping.get("status").asText());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A lost record shows in the count.
  private Topic load(String name, long fullSize, LongFunction<Made> maker) {
    long records = fullSize / SHRINK;
    long size = Workload.WINDOW.toMillis();
    long checksum = 0;
    Topic.create(servers, name, PARTITIONS, Map.of(TopicConfig.RETENTION_MS_CONFIG, "-1"));
    try (KafkaProducer<byte[], byte[]> producer = Workload.producer(servers, Batching.USUAL)) {
      for (long i = 0; i < records; i++) {
        Made made = maker.apply(i);
        long time = History.minute(0) + i * WINDOWS * size / records;
        producer.send(new ProducerRecord<>(name, homes[made.cell], time, made.key, made.value));
        checksum += Digest.weight(time - time % size, homes[made.cell], fleet.cell(made.cell));
      }
    }
    return new Topic(servers, name, PARTITIONS, new Digest(records, checksum));
  }

  private static byte[] text(String text) {
    return text.getBytes(US_ASCII);
  }
}
