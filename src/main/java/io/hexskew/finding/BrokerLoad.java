package io.hexskew.finding;

import io.hexskew.model.ClusterView;
import io.hexskew.skew.PartitionLoads;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What was written in a run's range to the partitions that one broker leads.
 *
 * @param ratio its records, as a multiple of an even split between the brokers
 * @param bytesRatio likewise of the bytes; null where none were counted
 * @param busiest the partition with most of its bytes, or else records; null where it has no load
 */
public record BrokerLoad(
    int id,
    String address,
    int partitions,
    long records,
    long bytes,
    double ratio,
    @Nullable Double bytesRatio,
    @Nullable Led busiest) {

  /** A partition and its load. */
  public record Led(String topic, int partition, long records, long bytes) {}

  private static final Comparator<Led> BY_LOAD =
      Comparator.comparingLong(Led::bytes).thenComparingLong(Led::records);

  /** The busiest first; none where no record was counted. */
  static List<BrokerLoad> of(List<Finding> topics, ClusterView cluster) {
    Map<Integer, List<Led>> led = new TreeMap<>();
    cluster.brokers().keySet().forEach(id -> led.put(id, new ArrayList<>()));
    for (Finding topic : topics) {
      List<Integer> leaders = cluster.leaders().getOrDefault(topic.topic(), List.of());
      for (int p = 0; p < leaders.size(); p++) {
        List<Led> partitions = led.get(leaders.get(p));
        if (partitions != null) {
          partitions.add(
              new Led(
                  topic.topic(),
                  p,
                  PartitionLoads.at(topic.range().records(), p),
                  PartitionLoads.at(topic.range().bytes(), p)));
        }
      }
    }
    List<Led> all = led.values().stream().flatMap(List::stream).toList();
    if (totalRecords(all) == 0) {
      return List.of();
    }
    double fairRecords = (double) totalRecords(all) / led.size();
    double fairBytes = (double) totalBytes(all) / led.size();
    return led.entrySet().stream()
        .map(
            broker -> {
              List<Led> own = broker.getValue();
              return new BrokerLoad(
                  broker.getKey(),
                  cluster.brokers().getOrDefault(broker.getKey(), ""),
                  own.size(),
                  totalRecords(own),
                  totalBytes(own),
                  totalRecords(own) / fairRecords,
                  fairBytes == 0 ? null : totalBytes(own) / fairBytes,
                  own.stream().filter(each -> each.records > 0).max(BY_LOAD).orElse(null));
            })
        .sorted(
            Comparator.comparingLong(BrokerLoad::bytes)
                .thenComparingLong(BrokerLoad::records)
                .reversed())
        .toList();
  }

  private static long totalRecords(List<Led> partitions) {
    return partitions.stream().mapToLong(Led::records).sum();
  }

  private static long totalBytes(List<Led> partitions) {
    return partitions.stream().mapToLong(Led::bytes).sum();
  }
}
