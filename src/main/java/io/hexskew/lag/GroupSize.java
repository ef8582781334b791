package io.hexskew.lag;

import io.hexskew.model.GroupMembers;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;

/**
 * The fewest members with which a group would drain its lag, and no fewer than it has.
 *
 * @param otherAssignor it takes a stock assignor that spreads the partitions of all topics
 * @param fits false where no number of members would do with today's partitions
 * @param usable the members that can be given a partition
 */
record GroupSize(int members, boolean otherAssignor, boolean fits, int usable) {
  /** A member that is any busier would take too long over its backlog. */
  static final double UTILISATION = 0.9;

  /** How the stock assignors place partitions on members that subscribe alike. */
  private enum Layout {
    /** Each topic by itself, in runs that start at the first member. */
    RANGE,
    /** All partitions in order, each to the next member. */
    ROUND_ROBIN,
    /** Equally many each, but any of them: one member may get the busiest. */
    BALANCED
  }

  static GroupSize of(GroupLoad load, GroupMembers group, double capacity) {
    List<double[]> topics = byTopic(load.inRates());
    int partitions = load.inRates().size();
    Layout today = layout(group);
    Layout other =
        group.protocol() == GroupMembers.Protocol.CLASSIC ? Layout.ROUND_ROBIN : Layout.BALANCED;
    double most = UTILISATION * capacity;
    int size = group.members().size();
    int least = Math.max(size, (int) Math.ceil(load.total() / most));
    for (int members = least; members <= Math.max(size, partitions); members++) {
      if (members > size && busiest(today, topics, members) <= most) {
        return new GroupSize(members, false, true, partitions);
      }
      if (today == Layout.RANGE && !group.isStreams() && busiest(other, topics, members) <= most) {
        return new GroupSize(members, true, true, partitions);
      }
    }
    return new GroupSize(Math.max(least, size + 1), false, false, partitions);
  }

  private static Layout layout(GroupMembers group) {
    return switch (group.assignor()) {
      case "range" -> Layout.RANGE;
      case "roundrobin" -> Layout.ROUND_ROBIN;
      default -> Layout.BALANCED;
    };
  }

  private static double busiest(Layout layout, List<double[]> topics, int members) {
    double[] all = topics.stream().flatMapToDouble(Arrays::stream).toArray();
    double[] loads = new double[members];
    switch (layout) {
      case RANGE -> {
        for (double[] topic : topics) {
          for (int member = 0, p = 0; p < topic.length; member++) {
            int end = p + topic.length / members + (member < topic.length % members ? 1 : 0);
            loads[member] += Arrays.stream(topic, p, end).sum();
            p = end;
          }
        }
      }
      case ROUND_ROBIN -> {
        for (int i = 0; i < all.length; i++) {
          loads[i % members] += all[i];
        }
      }
      case BALANCED -> {
        Arrays.sort(all);
        int each = (all.length + members - 1) / members;
        loads[0] = Arrays.stream(all, all.length - each, all.length).sum();
      }
    }
    return Arrays.stream(loads).max().orElse(0);
  }

  private static List<double[]> byTopic(Map<TopicPartition, Double> rates) {
    return rates.entrySet().stream()
        .sorted(Comparator.comparingInt(rate -> rate.getKey().partition()))
        .collect(
            Collectors.groupingBy(rate -> rate.getKey().topic(), TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(topic -> topic.stream().mapToDouble(Map.Entry::getValue).toArray())
        .toList();
  }
}
