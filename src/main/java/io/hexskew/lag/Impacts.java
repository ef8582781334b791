package io.hexskew.lag;

import io.hexskew.model.GroupFinding;
import io.hexskew.model.GroupLag;
import io.hexskew.model.Impact;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the watched groups' lag says about a hot partition. The worst group decides. One that is
 * stopped, or is as far behind on the cool partitions, says nothing about the skew.
 */
public final class Impacts {
  private static final double STRAINING_SHARE = 0.2;

  /** A partition is as far behind as another from this part of the other's lag on. */
  private static final double AS_FAR = 0.5;

  private Impacts() {}

  /** Skew is absorbed only where every group that counts is known to keep up with the partition. */
  public static Impact on(int partition, Collection<GroupLag> groups) {
    List<@Nullable Boolean> straggling = new ArrayList<>();
    for (GroupLag group : groups) {
      if (counts(group, partition)) {
        straggling.add(at(partition, group.straggling()));
      }
    }
    if (straggling.contains(true)) {
      return Impact.LAGGING;
    }
    return straggling.isEmpty() || straggling.contains(null) ? Impact.UNKNOWN : Impact.ABSORBED;
  }

  /** Whether a group that counts straggled on the partition for over a fifth of the window. */
  public static boolean straining(int partition, Collection<GroupLag> groups) {
    for (GroupLag group : groups) {
      Double share = counts(group, partition) ? at(partition, group.straggled()) : null;
      if (share != null && share > STRAINING_SHARE) {
        return true;
      }
    }
    return false;
  }

  /** Whether nothing is known of some group: it is refused, or is named and does not exist. */
  public static boolean unreadable(Collection<GroupLag> groups) {
    return groups.stream().anyMatch(group -> group.records().stream().allMatch(Objects::isNull));
  }

  private static boolean counts(GroupLag group, int partition) {
    // A member that a hot partition overloads falls behind on all that it holds.
    return !group.stopped()
        && (group.finding() == GroupFinding.HOT_PARTITION
            || !isAsFarBehindElsewhere(group, partition));
  }

  private static boolean isAsFarBehindElsewhere(GroupLag group, int hot) {
    Double seconds = at(hot, group.seconds());
    List<Integer> cool =
        IntStream.range(0, group.seconds().size())
            .filter(p -> p != hot && group.seconds().get(p) != null)
            .boxed()
            .toList();
    long asFar =
        cool.stream()
            .filter(p -> Boolean.TRUE.equals(at(p, group.straggling())))
            .map(p -> group.seconds().get(p))
            .filter(other -> seconds != null && other != null && other >= AS_FAR * seconds)
            .count();
    return 2 * asFar > cool.size();
  }

  private static <T> @Nullable T at(int partition, List<@Nullable T> values) {
    return partition < values.size() ? values.get(partition) : null;
  }
}
