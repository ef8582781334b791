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
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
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

  @Test
  void isForJava11AndHasThreePublicTypes() throws Exception {
    List<String> api = new ArrayList<>();
    try (JarFile classes = new JarFile(jar.toFile())) {
      for (JarEntry entry : Collections.list(classes.entries())) {
        if (entry.getName().endsWith(".class")) {
          ClassReader type = new ClassReader(classes.getInputStream(entry));
          assertThat(type.readUnsignedShort(6))
              .as(entry.getName())
              .isLessThanOrEqualTo(Opcodes.V11);
          if (Modifier.isPublic(type.getAccess())
              && !entry.getName().startsWith("io/hexskew/routing/internal/")) {
            api.add(type.getClassName().replace('/', '.'));
          }
        }
      }
    }
    assertThat(api)
        .containsExactlyInAnyOrder(
            CellPartitioner.class.getName(),
            RoutingInterceptor.class.getName(),
            OrderedConsumer.class.getName());
  }

  /** One application for each release, all on one topic, which a rollout then changes. */
  @Test
  @Tag("long")
  void keepsOrderInBothRolesOnEveryClient() throws Exception {
    String topic = kafka.topic("versions", 4);
    String routing = Kafka.name("routing");
    Map<Path, Process> applications = new LinkedHashMap<>();
    try {
      for (Path client : List.of(older("3.0.2"), older("3.9.1"), home(KafkaProducer.class))) {
        Path own = Files.createDirectory(folder.resolve(client.getFileName().toString()));
        applications.put(
            own,
            start(
                own,
                client,
                OrderedApplication.class,
                List.of(
                    kafka.servers(),
                    topic,
                    routing,
                    Kafka.name("versions"),
                    kafka.topic("keyless", 4))));
      }
      for (Map.Entry<Path, Process> application : applications.entrySet()) {
        Path own = application.getKey();
        await()
            .atMost(Kafka.PATIENCE)
            .until(
                () ->
                    !application.getValue().isAlive()
                        || Files.readString(own.resolve("out")).contains("running"));
        assertThat(own.resolve("out"))
            .as(Files.readString(own.resolve("err")))
            .content()
            .contains("without a key [10, 10, 10, 10]", "running");
      }

      Cli.Result result = Rollouts.moveAKey(kafka, topic, 4, routing, folder).ok();

      assertThat(result.err()).contains("Ready: 3 producers");
      for (Process application : applications.values()) {
        application.getOutputStream().close();
      }
      for (Map.Entry<Path, Process> application : applications.entrySet()) {
        await().atMost(Kafka.PATIENCE).until(() -> !application.getValue().isAlive());
        assertThat(application.getKey().resolve("out"))
            .content()
            .contains("0 out of order, on 2 partitions");
      }
    } finally {
      applications.values().forEach(Process::destroyForcibly);
    }
  }

  private static Path older(String version) {
    return Needs.file(Path.of("target", "older-clients", "kafka-clients-" + version + ".jar"));
  }

  private int produce(String table, String... records) throws Exception {
    Path file = Files.writeString(folder.resolve("routing.json"), table);
    Process process =
        start(
            folder,
            home(KafkaProducer.class),
            PlainProducer.class,
            Cli.words(kafka.servers(), file, List.of(records)));
    try {
      await().atMost(Kafka.PATIENCE).until(() -> !process.isAlive());
      return process.exitValue();
    } finally {
      process.destroyForcibly();
    }
  }

  private Process start(Path own, Path client, Class<?> main, List<String> arguments)
      throws Exception {
    String file = main.getName().replace('.', '/') + ".class";
    Path application = own.resolve("application");
    Files.createDirectories(application.resolve(file).getParent());
    Files.copy(home(main).resolve(file), application.resolve(file));
    List<String> command =
        Cli.words(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp"),
            Stream.of(jar, client, home(Logger.class), application)
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator)),
            main.getName(),
            arguments);
    return new ProcessBuilder(command)
        .redirectOutput(own.resolve("out").toFile())
        .redirectError(own.resolve("err").toFile())
        .start();
  }

  private static Path home(Class<?> type) throws Exception {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }
}
