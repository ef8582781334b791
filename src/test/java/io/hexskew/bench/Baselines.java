package io.hexskew.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.uber.h3core.H3Core;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.Tumbling;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple4;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The Flink jobs that people write without hexskew. They count, and neither score nor store. */
final class Baselines {
  /** A time, a partition, a cell and a count. */
  private static final TypeInformation<Tuple4<Long, Integer, Long, Long>> COUNT =
      Types.TUPLE(Types.LONG, Types.INT, Types.LONG, Types.LONG);

  private Baselines() {}

  /** The stock source, which counts in its deserializer and emits nothing. */
  static Callable<Digest> stockSource(Topic topic) throws Exception {
    Dropping.OPENED.clear();
    StreamExecutionEnvironment env = environment();
    env.fromSource(source(topic, new Dropping()), WatermarkStrategy.noWatermarks(), "kafka")
        .sinkTo(new DiscardingSink<>());
    env.execute();
    return () -> new Digest(Dropping.OPENED.stream().mapToLong(d -> d.seen).sum(), Digest.UNKNOWN);
  }

  static Callable<Digest> textbook(Topic topic) throws Exception {
    return windowed(topic, new FromKey());
  }

  static Callable<Digest> textbookFromJson(Topic topic) throws Exception {
    return windowed(topic, new FromJson());
  }

  static Callable<Digest> sql(Topic topic) throws Exception {
    StreamTableEnvironment tables = StreamTableEnvironment.create(environment());
    tables.getConfig().set("table.optimizer.agg-phase-strategy", "TWO_PHASE");
    tables.executeSql(
        """
        CREATE TABLE events (
          cell STRING, payload BYTES, part INT METADATA FROM 'partition' VIRTUAL,
          ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp', WATERMARK FOR ts AS ts - INTERVAL '30' SECOND
        ) WITH (%s
          'connector' = 'kafka', 'topic' = '%s',
          'scan.startup.mode' = 'earliest-offset', 'scan.bounded.mode' = 'latest-offset',
          'key.format' = 'raw', 'key.fields' = 'cell',
          'value.format' = 'raw', 'value.fields-include' = 'EXCEPT_KEY')
        """
            .formatted(
                topic.tuning().entrySet().stream()
                    .map(e -> "'properties.%s' = '%s', ".formatted(e.getKey(), e.getValue()))
                    .collect(Collectors.joining()),
                topic.name()));
    String query =
        """
        SELECT window_time, part, cell, COUNT(*)
        FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '5' MINUTES))
        GROUP BY window_start, window_end, window_time, part, cell
        """;
    return digest(tables.toDataStream(tables.sqlQuery(query)).map(Baselines::tuple, COUNT));
  }

  private static Tuple4<Long, Integer, Long, Long> tuple(Row row) {
    return Tuple4.of(
        row.<Instant>getFieldAs(0).toEpochMilli(),
        row.getFieldAs(1),
        Cells.ofHex(row.getFieldAs(2)),
        row.getFieldAs(3));
  }

  private static Callable<Digest> windowed(Topic topic, Counting decoder) throws Exception {
    return digest(
        environment()
            .fromSource(
                source(topic, decoder),
                WatermarkStrategy.forBoundedOutOfOrderness(Duration.ofSeconds(30)),
                "kafka")
            .keyBy(one -> Tuple2.of(one.f1, one.f2), Types.TUPLE(Types.INT, Types.LONG))
            .window(TumblingEventTimeWindows.of(Workload.WINDOW))
            .sum(3));
  }

  private static Callable<Digest> digest(DataStream<Tuple4<Long, Integer, Long, Long>> counts)
      throws Exception {
    counts.map(new Digesting()).sinkTo(new DiscardingSink<>());
    JobExecutionResult result = counts.getExecutionEnvironment().execute();
    return () ->
        new Digest(result.getAccumulatorResult("events"), result.getAccumulatorResult("checksum"));
  }

  private static StreamExecutionEnvironment environment() {
    return StreamExecutionEnvironment.createLocalEnvironment(
        Contender.PARALLELISM,
        new Configuration()
            .set(PipelineOptions.OBJECT_REUSE, true)
            .set(RestOptions.BIND_ADDRESS, "127.0.0.1")
            .set(JobManagerOptions.BIND_HOST, "127.0.0.1")
            .set(TaskManagerOptions.BIND_HOST, "127.0.0.1"));
  }

  private static KafkaSource<Tuple4<Long, Integer, Long, Long>> source(
      Topic topic, Counting decoder) {
    return KafkaSource.<Tuple4<Long, Integer, Long, Long>>builder()
        .setProperties(topic.tuning())
        .setTopics(topic.name())
        .setStartingOffsets(OffsetsInitializer.earliest())
        .setBounded(OffsetsInitializer.latest())
        .setDeserializer(decoder)
        .build();
  }

  private abstract static class Counting
      implements KafkaRecordDeserializationSchema<Tuple4<Long, Integer, Long, Long>> {
    abstract long cell(ConsumerRecord<byte[], byte[]> record) throws IOException;

    @Override
    public void deserialize(
        ConsumerRecord<byte[], byte[]> record, Collector<Tuple4<Long, Integer, Long, Long>> out)
        throws IOException {
      out.collect(Tuple4.of(record.timestamp(), record.partition(), cell(record), 1L));
    }

    @Override
    public TypeInformation<Tuple4<Long, Integer, Long, Long>> getProducedType() {
      return COUNT;
    }
  }

  private static class FromKey extends Counting {
    @Override
    long cell(ConsumerRecord<byte[], byte[]> record) {
      return Cells.ofHex(new String(record.key(), US_ASCII));
    }
  }

  private static final class FromJson extends Counting {
    private static final ObjectMapper JSON = new ObjectMapper();
    private transient H3Core h3;

    @Override
    public void open(DeserializationSchema.InitializationContext context) throws IOException {
      h3 = H3Core.newInstance();
    }

    @Override
    long cell(ConsumerRecord<byte[], byte[]> record) throws IOException {
      JsonNode value = JSON.readTree(record.value());
      return h3.latLngToCell(
          value.get("lat").asDouble(), value.get("lng").asDouble(), Fleet.RESOLUTION);
    }
  }

  private static final class Dropping extends FromKey {
    private static final Queue<Dropping> OPENED = new ConcurrentLinkedQueue<>();
    private long seen;

    @Override
    public void open(DeserializationSchema.InitializationContext context) {
      OPENED.add(this);
    }

    @Override
    public void deserialize(
        ConsumerRecord<byte[], byte[]> record, Collector<Tuple4<Long, Integer, Long, Long>> out) {
      seen++;
    }
  }

  private static final class Digesting
      extends RichMapFunction<Tuple4<Long, Integer, Long, Long>, Long> {
    private final LongCounter events = new LongCounter();
    private final LongCounter checksum = new LongCounter();

    @Override
    public void open(OpenContext context) {
      getRuntimeContext().addAccumulator("events", events);
      getRuntimeContext().addAccumulator("checksum", checksum);
    }

    @Override
    public Long map(Tuple4<Long, Integer, Long, Long> count) {
      long window = Tumbling.of(Workload.WINDOW).start(count.f0);
      events.add(count.f3);
      checksum.add(count.f3 * Digest.weight(window, count.f1, count.f2));
      return count.f3;
    }
  }
}
