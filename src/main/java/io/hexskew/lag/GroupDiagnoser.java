package io.hexskew.lag;

import io.hexskew.model.GroupDiagnosis;
import io.hexskew.model.GroupDiagnosis.Trend;
import io.hexskew.model.GroupFinding;
import io.hexskew.model.GroupMembers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A group's diagnosis as a plain function of its samples, however many there are. {@link
 * GroupRules} decides, and {@link GroupSummary} words it.
 */
final class GroupDiagnoser {
  private GroupDiagnoser() {}

  static Diagnosed diagnose(String group, GroupHistory history) {
    GroupLoad load = GroupLoad.of(history);
    GroupRules rules = new GroupRules(history, load);
    GroupEvidence evidence = rules.evidence();
    GroupFinding finding = evidence.finding();
    PartitionLag partition = evidence.partition();
    GroupLoad.Member member = evidence.member();
    GroupMembers described = history.members().latest();
    SortedMap<String, List<Integer>> behind = behind(load, finding);
    Set<String> left = left(history, load);
    Double catchUp = finding == GroupFinding.CATCHING_UP ? catchUpSeconds(load) : null;
    GroupSize size = size(finding, load, history.members().stable());
    Trend trend = trend(finding, member);
    GroupDiagnosis diagnosis =
        new GroupDiagnosis(
            group,
            finding,
            new GroupSummary(group, rules, evidence, trend, catchUp, size, left).text(),
            partition == null || partition.age() == null ? null : partition.age() / 1000.0,
            partition == null ? null : partition.id().topic(),
            partition == null ? null : partition.id().partition(),
            partition == null ? null : partition.position(),
            member == null || member.who() == null ? null : member.who().name(),
            member == null ? null : member.in(),
            member == null
                ? null
                : finding == GroupFinding.STUCK ? stuckRate(member) : member.out(),
            catchUp,
            described == null ? null : described.members().size(),
            size == null ? null : size.members(),
            null,
            null,
            null,
            null,
            trend);
    boolean measured =
        finding != GroupFinding.STUCK && finding != GroupFinding.SLOW_MEMBER && finding.isRunning();
    boolean hasMembers = described != null && !described.members().isEmpty();
    return new Diagnosed(
        diagnosis, behind, holders(load), left, measured && hasMembers ? load.capacity() : null);
  }

  /** A stuck member may still handle its other partitions. */
  private static Double stuckRate(GroupLoad.Member member) {
    return member.out() == null ? 0.0 : member.out();
  }

  private static @Nullable Trend trend(GroupFinding finding, GroupLoad.@Nullable Member member) {
    if (finding == GroupFinding.STUCK) {
      return Trend.RISING;
    }
    return member == null || !member.isBehind() || !finding.isRunning()
        ? null
        : GroupRules.trend(member);
  }

  /** Until the last member is through its backlog. */
  private static double catchUpSeconds(GroupLoad load) {
    double longest = 0;
    for (GroupLoad.Member member : load.behind()) {
      if (member.in() != null && member.out() != null) {
        longest = Math.max(longest, member.backlog() / (member.out() - member.in()));
      }
    }
    return longest;
  }

  private static @Nullable GroupSize size(
      GroupFinding finding, GroupLoad load, @Nullable GroupMembers group) {
    Double capacity = load.capacity();
    boolean helps = finding == GroupFinding.TOO_SLOW || finding == GroupFinding.UNEVEN_ASSIGNMENT;
    return helps && capacity != null && group != null && !group.members().isEmpty()
        ? GroupSize.of(load, group, capacity)
        : null;
  }

  private static SortedMap<String, List<Integer>> behind(GroupLoad load, GroupFinding finding) {
    SortedMap<String, List<Integer>> behind = new TreeMap<>();
    load.partitions()
        .filter(partition -> finding.isRunning() ? partition.behind() : partition.isOverdue())
        .map(PartitionLag::id)
        .forEach(
            id -> behind.computeIfAbsent(id.topic(), t -> new ArrayList<>()).add(id.partition()));
    behind.values().forEach(partitions -> partitions.sort(null));
    return behind;
  }

  private static Set<String> left(GroupHistory history, GroupLoad load) {
    Set<String> read = load.partitions().map(p -> p.id().topic()).collect(Collectors.toSet());
    return history.partitions().stream()
        .filter(partition -> partition.isOverdue() && !read.contains(partition.id().topic()))
        .map(partition -> partition.id().topic())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static Map<String, String> holders(GroupLoad load) {
    Map<String, PartitionLag> worst = new HashMap<>();
    Map<String, String> holders = new HashMap<>();
    for (GroupLoad.Member member : load.members()) {
      for (PartitionLag partition : member.partitions()) {
        String topic = partition.id().topic();
        PartitionLag soFar = worst.get(topic);
        if (member.who() != null
            && (soFar == null || PartitionLag.BY_LAG.compare(partition, soFar) > 0)) {
          worst.put(topic, partition);
          holders.put(topic, member.who().name());
        }
      }
    }
    return holders;
  }
}
