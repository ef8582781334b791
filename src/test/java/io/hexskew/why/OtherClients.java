package io.hexskew.why;

import static io.hexskew.why.Estate.CAPACITY;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.testing.Cli;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Needs;
import io.hexskew.testing.Program;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;

/** Consumers other than Java's plain one. Each goes on from its group's commits. */
record OtherClients(Kafka kafka, Estate estate, Path folder) {
  /** Lines this long keep the pipe from holding more than a few records. */
  private static final String LINE = "x".repeat(4000) + "%o\\n";

  /** A librdkafka member, which handles a record when its line is read. */
  Estate.Running kcat(String group, int number, String topic) {
    ProcessBuilder command =
        new ProcessBuilder(
                Cli.words(
                    Needs.program("kcat"),
                    "-b",
                    kafka.servers(),
                    "-q",
                    "-u",
                    "-f",
                    LINE,
                    "-X",
                    "client.id=" + group + "-" + number,
                    "-X",
                    "auto.commit.interval.ms=1000",
                    "-X",
                    "heartbeat.interval.ms=500",
                    "-G",
                    group,
                    topic))
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    return estate.run(
        open -> {
          try {
            Process process = command.start();
            try (BufferedReader lines = process.inputReader(UTF_8)) {
              Pace pace = new Pace(CAPACITY);
              while (open.get() && lines.readLine() != null) {
                pace.handle();
              }
            } finally {
              Program.kill(process);
            }
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  /** An application of one thread. */
  KafkaStreams streams(String group, String protocol, String topic) {
    Properties config = new Properties();
    config.putAll(kafka.config());
    config.putAll(
        Map.of(
            "application.id",
            group,
            "group.protocol",
            protocol,
            "commit.interval.ms",
            1000,
            "max.poll.records",
            20,
            "state.dir",
            folder.resolve(group).toString()));
    StreamsBuilder topology = new StreamsBuilder();
    Pace pace = new Pace(CAPACITY);
    topology.stream(topic, Consumed.with(Serdes.String(), Serdes.String()))
        .foreach((key, value) -> pace.handle());
    KafkaStreams streams = new KafkaStreams(topology.build(), config);
    streams.start();
    return streams;
  }

  /** A job with a subtask for each partition, which commits on a checkpoint every two seconds. */
  JobClient flink(String group, String topic, int partitions) throws Exception {
    StreamExecutionEnvironment env =
        StreamExecutionEnvironment.createLocalEnvironment(
            partitions,
            new Configuration()
                .set(RestOptions.BIND_ADDRESS, "127.0.0.1")
                .set(JobManagerOptions.BIND_HOST, "127.0.0.1")
                .set(TaskManagerOptions.BIND_HOST, "127.0.0.1"));
    env.enableCheckpointing(2000);
    Pace pace = new Pace(CAPACITY);
    env.fromSource(
            KafkaSource.<String>builder()
                .setBootstrapServers(kafka.servers())
                .setGroupId(group)
                .setTopics(topic)
                .setStartingOffsets(OffsetsInitializer.committedOffsets())
                .setValueOnlyDeserializer(new SimpleStringSchema())
                .build(),
            WatermarkStrategy.noWatermarks(),
            topic)
        .filter(
            value -> {
              pace.handle();
              return true;
            })
        .sinkTo(new DiscardingSink<>());
    return env.executeAsync(group);
  }
}
