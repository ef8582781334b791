package io.hexskew.routing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hexskew.key.grid.Cells;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Needs;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;

/** The built jar, in a process that has nothing else but kafka-clients and its logging API. */
class PartitionerJarIT {
  private final Path jar = Needs.file(Path.of("target", "hexskew-partitioner.jar"));
  private final Kafka kafka = Kafka.shared();

  @TempDir Path folder;

  @Test
  void routesByTheTableAndFallsBackOnAnotherPartitionCount() throws Exception {
    String fits = kafka.topic("fits", 12);
    String grown = kafka.topic("grown", 13);

    int status =
        produce(
            RoutingTableTest.BY_HAND,
            fits + "=87489e346ffffff",
            fits + "=87489e342ffffff#vehicle-19",
            fits + "=85283473fffffff",
            grown + "=87489e346ffffff");

    assertThat(status).as(Files.readString(folder.resolve("err"))).isZero();
    int hashed =
        KnownPartitioner.MURMUR2.partition("87489e346ffffff".getBytes(UTF_8), Cells.NONE, 13);
    assertThat(Files.readAllLines(folder.resolve("out")))
        .containsExactly("3", "9", "11", "" + hashed);
    assertThat(kafka.written(fits) + kafka.written(grown)).isEqualTo(4);
  }

  @Test
  void aDamagedTableStopsTheProducerAtItsStart() throws Exception {
    assertThat(produce(RoutingTableTest.BY_HAND.substring(0, 140))).isNotZero();
    assertThat(folder.resolve("err"))
        .content()
        .contains("ConfigException", "routing.json cannot be used");
  }

  private int produce(String table, String... records) throws Exception {
    String main = PlainProducer.class.getName().replace('.', '/') + ".class";
    Path application = folder.resolve("application");
    Files.createDirectories(application.resolve(main).getParent());
    Files.copy(home(PlainProducer.class).resolve(main), application.resolve(main));
    List<String> command =
        Cli.words(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            Stream.of(jar, home(KafkaProducer.class), home(Logger.class), application)
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator)),
            PlainProducer.class.getName(),
            kafka.servers(),
            Files.writeString(folder.resolve("routing.json"), table),
            List.of(records));
    Process process =
        new ProcessBuilder(command)
            .redirectOutput(folder.resolve("out").toFile())
            .redirectError(folder.resolve("err").toFile())
            .start();
    try {
      await().atMost(Kafka.PATIENCE).until(() -> !process.isAlive());
      return process.exitValue();
    } finally {
      process.destroyForcibly();
    }
  }

  private static Path home(Class<?> type) throws Exception {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }
}
