package io.hexskew.lag;

import io.hexskew.model.GroupMembers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * What reaches each member of a group over all of its topics, and what the member handles. Rates
 * are in records a second, over the time in which every member that is behind had work.
 *
 * @param inRates by partition; empty after a single sample
 */
record GroupLoad(List<Member> members, Map<TopicPartition, Double> inRates) {

  /**
   * @param who null in a group without members. There the partitions that are behind count as one
   *     member's, since any of them may hold up the others, and the rest as another's
   * @param out its capacity while it is behind, and otherwise a lower bound of that
   */
  record Member(
      GroupMembers.@Nullable Member who,
      List<PartitionLag> partitions,
      @Nullable Double in,
      @Nullable Double out) {
    static final Comparator<Member> BY_LAG =
        Comparator.comparing(Member::worst, PartitionLag.BY_LAG);

    boolean isBehind() {
      return partitions.stream().anyMatch(PartitionLag::behind);
    }

    /** Until then its rate tells nothing of its capacity: it may be stuck there, and idle. */
    boolean worksOnBacklog() {
      return partitions.stream().anyMatch(p -> p.behind() && p.sinceCommit() != null);
    }

    PartitionLag worst() {
      return partitions.stream().max(PartitionLag.BY_LAG).orElseThrow();
    }

    long backlog() {
      return partitions.stream().mapToLong(PartitionLag::records).sum();
    }
  }

  /** Leaves out members with no partition, and commits on what the group no longer reads. */
  static GroupLoad of(GroupHistory history) {
    List<PartitionLag> lags = history.partitions();
    List<Holding> holdings = holdings(lags, history.members().stable());
    OffsetSeries series = history.offsets();
    int since =
        holdings.stream()
            .filter(holding -> holding.held().stream().anyMatch(i -> lags.get(i).behind()))
            .mapToInt(holding -> series.busySince(holding.held()))
            .max()
            .orElse(0);
    List<Member> members = new ArrayList<>();
    Map<TopicPartition, Double> inRates = new HashMap<>();
    for (Holding holding : holdings) {
      List<Integer> held = holding.held();
      members.add(
          new Member(
              holding.who(),
              held.stream().map(lags::get).toList(),
              series.inRate(held, since),
              series.outRate(held, since)));
      for (int i : held) {
        Double rate = series.inRate(List.of(i), since);
        if (rate != null) {
          inRates.put(lags.get(i).id(), rate);
        }
      }
    }
    return new GroupLoad(members, inRates);
  }

  Stream<PartitionLag> partitions() {
    return members.stream().flatMap(member -> member.partitions().stream());
  }

  List<Member> behind() {
    return members.stream().filter(Member::isBehind).toList();
  }

  double in(PartitionLag partition) {
    return inRates.getOrDefault(partition.id(), 0.0);
  }

  double total() {
    return inRates.values().stream().mapToDouble(Double::doubleValue).sum();
  }

  /** What the median member handles, of those that are behind; null where none was measured. */
  @Nullable Double capacity() {
    return median(behind().stream().map(Member::out));
  }

  /** The upper of two middle values. */
  static @Nullable Double median(Stream<@Nullable Double> values) {
    List<Double> sorted = values.filter(Objects::nonNull).sorted().toList();
    return sorted.isEmpty() ? null : sorted.get(sorted.size() / 2);
  }

  private record Holding(GroupMembers.@Nullable Member who, List<Integer> held) {}

  private static List<Holding> holdings(List<PartitionLag> lags, @Nullable GroupMembers group) {
    List<Holding> holdings = new ArrayList<>();
    if (group == null || group.members().isEmpty()) {
      Set<String> committedTo =
          lags.stream()
              .filter(lag -> lag.sinceCommit() != null)
              .map(lag -> lag.id().topic())
              .collect(Collectors.toSet());
      Predicate<PartitionLag> read =
          lag -> committedTo.isEmpty() || committedTo.contains(lag.id().topic());
      holdings.add(new Holding(null, indices(lags, read.and(PartitionLag::behind))));
      holdings.add(new Holding(null, indices(lags, read.and(lag -> !lag.behind()))));
    } else {
      Map<TopicPartition, Integer> index = new HashMap<>();
      IntStream.range(0, lags.size()).forEach(i -> index.put(lags.get(i).id(), i));
      for (GroupMembers.Member member : group.members()) {
        List<Integer> held = new ArrayList<>();
        member
            .partitions()
            .forEach(
                (topic, numbers) ->
                    numbers.stream()
                        .flatMap(p -> Stream.ofNullable(index.get(new TopicPartition(topic, p))))
                        .forEach(held::add));
        holdings.add(new Holding(member, held));
      }
    }
    return holdings.stream().filter(holding -> !holding.held().isEmpty()).toList();
  }

  private static List<Integer> indices(List<PartitionLag> lags, Predicate<PartitionLag> wanted) {
    return IntStream.range(0, lags.size()).filter(i -> wanted.test(lags.get(i))).boxed().toList();
  }
}
