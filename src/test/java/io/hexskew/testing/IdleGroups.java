package io.hexskew.testing;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Many groups without members, on topics with an hour of records. Every other one is behind. */
public record IdleGroups(List<String> topics, List<String> groups) {
  private static final int PARTITIONS = 6;
  private static final int RECORDS = 600;

  /** Their names all start with the stem. */
  public static IdleGroups create(Kafka kafka, String stem, int topicCount, int groupCount) {
    List<String> topics =
        IntStream.range(0, topicCount)
            .mapToObj(t -> kafka.create(stem + "-topic-" + t, PARTITIONS, Map.of()))
            .toList();
    long now = System.currentTimeMillis();
    kafka.produce(
        topics.stream()
            .flatMap(
                topic ->
                    IntStream.range(0, PARTITIONS * RECORDS)
                        .mapToObj(
                            i ->
                                Kafka.record(
                                    topic,
                                    i % PARTITIONS,
                                    now - (PARTITIONS * RECORDS - i) * 1000L,
                                    "key-" + i % 100))));
    List<String> groups =
        IntStream.range(0, groupCount).mapToObj(g -> stem + "-group-" + g).toList();
    for (int from = 0; from < groupCount; from += 100) {
      IntStream.range(from, Math.min(groupCount, from + 100))
          .mapToObj(
              g ->
                  kafka
                      .admin()
                      .alterConsumerGroupOffsets(
                          groups.get(g), commits(topics.get(g / 2 % topicCount), g))
                      .all())
          .toList()
          .forEach(Kafka::done);
    }
    return new IdleGroups(topics, groups);
  }

  /** Those that are behind are so by between a quarter of an hour and an hour. */
  private static Map<TopicPartition, OffsetAndMetadata> commits(String topic, int group) {
    long offset = group % 2 == 0 ? RECORDS : group * 37L % (RECORDS * 3 / 4);
    Map<TopicPartition, OffsetAndMetadata> commits = new HashMap<>();
    IntStream.range(0, PARTITIONS)
        .forEach(p -> commits.put(new TopicPartition(topic, p), new OffsetAndMetadata(offset)));
    return commits;
  }
}
