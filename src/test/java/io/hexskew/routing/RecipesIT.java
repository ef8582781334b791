package io.hexskew.routing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hexskew.testing.Cli;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.KeyOrder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.ConcurrentMessageListenerContainer;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.MessageListener;

/** The manual's recipes for Spring Kafka and Flink, through a rollout. */
class RecipesIT {
  private final KeyOrder order = new KeyOrder();

  /** Each as a producer's number and a partition. */
  private final Set<String> routesOfMovedKey = ConcurrentHashMap.newKeySet();

  @Test
  void theManualShowsTheCodeThatIsTested() throws IOException {
    String source = Files.readString(Path.of("src/test/java/io/hexskew/routing/RecipesIT.java"));
    List<String> recipes =
        Stream.of(Files.readString(Path.of("docs", "plug-ins.md")).split("```java"))
            .skip(1)
            .map(block -> block.split("```", 2)[0].replaceAll("\\s", ""))
            .toList();

    assertThat(recipes).hasSize(2).allMatch(source.replaceAll("\\s", "")::contains);
  }

  @Test
  void theLibraryAndItsManualHaveTheVersionOfTheRest() {
    String version = "<version>" + System.getProperty("hexskew.version") + "</version>";

    assertThat(Path.of("client", "pom.xml")).content().contains(version);
    assertThat(Path.of("docs", "plug-ins.md")).content().contains(version);
  }

  @Test
  @Tag("long")
  void springAndFlinkTakePartInARollout(@TempDir Path folder) throws Exception {
    Kafka kafka = Kafka.shared();
    String topic = kafka.topic("recipes", 4);
    String routing = Kafka.name("routing");
    Map<String, Object> settings = new HashMap<>(kafka.config());
    settings.put("partitioner.class", "io.hexskew.routing.CellPartitioner");
    settings.put("interceptor.classes", "io.hexskew.routing.RoutingInterceptor");
    settings.put("hexskew.routing.follow", routing);
    DefaultKafkaProducerFactory<String, String> producers =
        new DefaultKafkaProducerFactory<>(settings, new StringSerializer(), new StringSerializer());
    KafkaTemplate<String, String> template = new KafkaTemplate<>(producers);
    ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
    ConcurrentMessageListenerContainer<String, String> listeners = listen(settings, topic);
    JobClient flink = sink(kafka.servers(), topic, routing);
    try {
      Future<?> unused =
          clock.scheduleAtFixedRate(
              () ->
                  IntStream.range(0, 20)
                      .mapToObj(i -> "key-" + i)
                      .forEach(key -> template.send(topic, key, order.next(0, key)).isDone()),
              0,
              100,
              TimeUnit.MILLISECONDS);
      await()
          .atMost(Kafka.PATIENCE)
          .until(() -> routesOfMovedKey.size() == 2 && kafka.written(topic) > 3_000);

      Cli.Result result = Rollouts.moveAKey(kafka, topic, 4, routing, folder).ok();

      assertThat(result.err()).contains("Ready: 2 producers", "Ready: group spring-");
      await().atMost(Kafka.PATIENCE).until(() -> routesOfMovedKey.size() == 4);
      assertThat(order.overtaken()).isZero();
    } finally {
      clock.shutdown();
      flink.cancel().get();
      listeners.stop();
      producers.destroy();
    }
  }

  private ConcurrentMessageListenerContainer<String, String> listen(
      Map<String, Object> shared, String topic) {
    Map<String, Object> settings = new HashMap<>(shared);
    settings.remove("interceptor.classes");
    settings.put("group.id", Kafka.name("spring"));
    settings.put("auto.offset.reset", "earliest");
    settings.put("key.deserializer", StringDeserializer.class);
    settings.put("value.deserializer", StringDeserializer.class);
    ConsumerFactory<String, String> consumers =
        new DefaultKafkaConsumerFactory<>(settings) {
          @Override
          protected Consumer<String, String> createRawConsumer(Map<String, Object> configs) {
            return OrderedConsumer.create(configs, getKeyDeserializer(), getValueDeserializer());
          }
        };
    MessageListener<String, String> listener =
        record -> {
          order.process(record.key(), record.value());
          if (record.key().equals("key-0")) {
            routesOfMovedKey.add(record.value().charAt(0) + " " + record.partition());
          }
        };
    ContainerProperties properties = new ContainerProperties(topic);
    properties.setMessageListener(listener);
    ConcurrentMessageListenerContainer<String, String> container =
        new ConcurrentMessageListenerContainer<>(consumers, properties);
    container.setConcurrency(2);
    container.start();
    return container;
  }

  private static JobClient sink(String servers, String topic, String routingTopic)
      throws Exception {
    KafkaRecordSerializationSchema<String> schema =
        KafkaRecordSerializationSchema.<String>builder()
            .setTopic(topic)
            .<String>setKeySerializationSchema(
                value -> ("key-" + Long.parseLong(value.substring(2)) % 20).getBytes(UTF_8))
            .setValueSerializationSchema(new SimpleStringSchema())
            .build();
    KafkaSink<String> sink =
        KafkaSink.<String>builder()
            .setBootstrapServers(servers)
            .setRecordSerializer(schema)
            .setProperty("partitioner.class", "io.hexskew.routing.CellPartitioner")
            .setProperty("interceptor.classes", "io.hexskew.routing.RoutingInterceptor")
            .setProperty("hexskew.routing.follow", routingTopic)
            .build();
    StreamExecutionEnvironment job = StreamExecutionEnvironment.createLocalEnvironment(1);
    job.fromSequence(0, 1_000_000)
        .map(
            number -> {
              Thread.sleep(5);
              return "1 " + number;
            },
            Types.STRING)
        .sinkTo(sink);
    return job.executeAsync();
  }
}
